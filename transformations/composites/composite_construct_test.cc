#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {
    .globals = "%v3uint = OpTypeVector %uint 3\n%Pair = OpTypeStruct %uint %v2uint",
    .body = "%v = OpCompositeConstruct %v2uint %x %y"};

std::string Construct(std::string_view type, std::string_view parts,
                      std::string_view before = "@OpReturn") {
  return absl::Substitute(
      "composite_construct { fresh_id: %new composite_type_id: $0 component: [$1] "
      "instruction_to_insert_before $2 }",
      type, parts, before);
}

TEST(CompositeConstruct, RecordsEachPartButIrrelevantOnes) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.GivenIrrelevant("%uint_1").Apply(Construct("%Pair", "%uint_1, %v")),
              Changes("%v = OpCompositeConstruct %v2uint %x %y\n+ %new = OpCompositeConstruct "
                      "%Pair %uint_1 %v"));
  EXPECT_FALSE(shader.AreSynonyms("%new[0]", "%uint_1"));
  EXPECT_TRUE(shader.AreSynonyms("%new[1]", "%v"));
}

TEST(CompositeConstruct, SpreadsAShorterVector) {
  Fixture shader(kShader);
  shader.Apply(Construct("%v3uint", "%v, %x"));
  EXPECT_TRUE(shader.AreSynonyms("%new[1]", "%v[1]"));
  EXPECT_TRUE(shader.AreSynonyms("%new[2]", "%x"));
}

TEST(CompositeConstruct, NeedsAvailableComponentsThatMatch) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Construct("%uint", "%x")), IsInapplicable("not a composite"));
  EXPECT_THAT(shader.Check(Construct("%v2uint", "%v")), IsInapplicable("do not match"));
  EXPECT_THAT(shader.Check(Construct("%v3uint", "%v, %v")), IsInapplicable("do not match"));
  EXPECT_THAT(shader.Check(Construct("%Pair", "%v, %x")), IsInapplicable("do not match"));
  EXPECT_THAT(shader.Check(Construct("%Pair", "%x, %v", "@%v")), IsInapplicable("not available"));
}

}  // namespace
}  // namespace morph
