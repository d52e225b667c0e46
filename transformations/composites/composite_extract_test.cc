#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {
    .globals = "%Pair = OpTypeStruct %uint %v2uint\n%undefined = OpUndef %Pair",
    .body = "%v = OpCompositeConstruct %v2uint %x %y\n%pair = OpCompositeConstruct %Pair %x %v"};

std::string Extract(std::string_view composite, std::string_view indices,
                    std::string_view before = "@OpReturn") {
  return absl::Substitute(
      "composite_extract { fresh_id: %new composite_id: $0 index: [$1] "
      "instruction_to_insert_before $2 }",
      composite, indices, before);
}

TEST(CompositeExtract, GivesASynonymOfThePart) {
  Fixture shader(kShader);
  EXPECT_THAT(
      shader.Apply(Extract("%pair", "1, 1")),
      Changes(
          "%pair = OpCompositeConstruct %Pair %x %v\n+ %new = OpCompositeExtract %uint %pair 1 1"));
  EXPECT_TRUE(shader.AreSynonyms("%new", "%pair[1][1]"));
}

TEST(CompositeExtract, GivesNoSynonymOfAnUndefinedPart) {
  Fixture shader(kShader);
  shader.Apply(Extract("%undefined", "0"));
  EXPECT_FALSE(shader.AreSynonyms("%new", "%undefined[0]"));
}

TEST(CompositeExtract, NeedsAPartOfAnAvailableComposite) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Extract("%x", "0")), IsInapplicable("not of a composite type"));
  EXPECT_THAT(shader.Check(Extract("%pair", "2")), IsInapplicable("do not fit"));
  EXPECT_THAT(shader.Check(Extract("%pair", "0", "@%v")), IsInapplicable("not available"));
}

}  // namespace
}  // namespace morph
