#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.globals = R"(%v3uint = OpTypeVector %uint 3
                                              %v2int = OpTypeVector %int 2
                                              %signed = OpConstantNull %v2int)",
                                .body = R"(%two = OpCompositeConstruct %v2uint %x %y
                                           %three = OpCompositeConstruct %v3uint %y %x %uint_1)"};

std::string Shuffle(std::string_view second, std::string_view components,
                    std::string_view before = "@OpReturn") {
  return absl::Substitute(
      "vector_shuffle { fresh_id: %new vector1: %two vector2: $0 component: [$1] "
      "instruction_to_insert_before $2 }",
      second, components, before);
}

TEST(VectorShuffle, RecordsWhereEachComponentCameFrom) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Apply(Shuffle("%three", "4, 1, 2")),
              Changes(R"(  %three = OpCompositeConstruct %v3uint %y %x %uint_1
                         + %new = OpVectorShuffle %v3uint %two %three 4 1 2)"));
  EXPECT_TRUE(shader.AreSynonyms("%new[0]", "%three[2]"));
  EXPECT_TRUE(shader.AreSynonyms("%new[1]", "%two[1]"));
  EXPECT_TRUE(shader.AreSynonyms("%new[2]", "%three[0]"));
}

TEST(VectorShuffle, RecordsNothingOfAnIrrelevantOrUndefinedComponent) {
  Fixture shader(kShader);
  shader.GivenIrrelevant("%three").Apply(Shuffle("%three", "0, 2, 0xFFFFFFFF"));
  EXPECT_TRUE(shader.AreSynonyms("%new[0]", "%two[0]"));
  EXPECT_FALSE(shader.AreSynonyms("%new[1]", "%three[0]"));
  EXPECT_FALSE(shader.context().definedness().IsDefined(shader["%new"]));
}

TEST(VectorShuffle, NeedsAvailableVectorsOfOneScalar) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Shuffle("%x", "0, 1")), IsInapplicable("not a vector"));
  EXPECT_THAT(shader.Check(Shuffle("%signed", "0, 1")),
              IsInapplicable("different component types"));
  EXPECT_THAT(shader.Check(Shuffle("%three", "0, 1", "@%three")), IsInapplicable("not available"));
}

TEST(VectorShuffle, NeedsComponentsThatMakeAKnownType) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Shuffle("%three", "0, 5")), IsInapplicable("out of range"));
  EXPECT_THAT(shader.Check(Shuffle("%three", "0, 1, 2, 3")), IsInapplicable("type is missing"));
}

}  // namespace
}  // namespace morph
