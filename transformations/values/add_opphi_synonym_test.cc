#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.globals = "%undefined = OpUndef %uint", .body = R"(
    %less = OpULessThan %bool %x %y
    OpSelectionMerge %end None
    OpBranchConditional %less %then %else
    %then = OpLabel
    %copy = OpCopyObject %uint %x
    OpBranch %end
    %else = OpLabel
    OpBranch %end
    %end = OpLabel
    OpStore %out %x)"};

std::string Phi(std::string_view from_then, std::string_view from_else,
                std::string_view other = "%else") {
  return absl::Substitute(
      "add_opphi_synonym { block_id: %end fresh_id: %new "
      "pred_to_id { first: %then second: $0 } pred_to_id { first: $2 second: $1 } }",
      from_then, from_else, other);
}

TEST(AddOpPhiSynonym, AddsAPhiThatEqualsItsValues) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.GivenSynonyms("%copy", "%x").Apply(Phi("%copy", "%x")), Changes(R"(
        %end = OpLabel
      + %new = OpPhi %uint %copy %then %x %else)"));
  EXPECT_TRUE(shader.AreSynonyms("%new", "%x"));
}

TEST(AddOpPhiSynonym, RecordsNothingOfAnIrrelevantValue) {
  Fixture shader(kShader);
  shader.GivenIrrelevant("%uint_1").Apply(Phi("%uint_1", "%x"));
  EXPECT_FALSE(shader.AreSynonyms("%new", "%x"));
}

TEST(AddOpPhiSynonym, NeedsOneAvailableValueForEachPredecessor) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check("add_opphi_synonym { fresh_id: %new }"),
              IsInapplicable("block is missing"));
  EXPECT_THAT(shader.Check("add_opphi_synonym { block_id: %entry fresh_id: %new }"),
              IsInapplicable("empty"));
  EXPECT_THAT(shader.Check(Phi("%x", "%x", "%then")), IsInapplicable("each predecessor once"));
  EXPECT_THAT(shader.Check(Phi("%x", "%copy")), IsInapplicable("not available"));
  EXPECT_THAT(shader.Check(Phi("%x", "%true")), IsInapplicable("differ in type"));
  EXPECT_THAT(shader.Check(Phi("%out", "%out")), IsInapplicable("may not have that type"));
}

TEST(AddOpPhiSynonym, NeedsTheValuesToBeEqual) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Phi("%x", "%y")), IsUnproven("not known to be synonyms"));
  EXPECT_THAT(shader.Check(Phi("%undefined", "%undefined")), IsUnproven("cannot have synonyms"));
}

}  // namespace
}  // namespace morph
