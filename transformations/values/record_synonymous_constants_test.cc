#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.globals = R"(
    %Pair = OpTypeStruct %bool %v2uint
    %int_1 = OpConstant %int 1
    %float_0 = OpConstant %float 0
    %minus_0 = OpConstant %float -0.0
    %no_float = OpConstantNull %float
    %no_uint = OpConstantNull %uint
    %special = OpSpecConstant %uint 1
    %zeros = OpConstantComposite %v2uint %uint_0 %no_uint
    %unknown = OpUndef %uint
    %partly = OpConstantComposite %v2uint %uint_0 %unknown
    %low = OpConstantComposite %Pair %false %zeros
    %high = OpConstantComposite %Pair %true %zeros
    %no_pair = OpConstantNull %Pair)"};

std::string Record(std::string_view a, std::string_view b) {
  return absl::Substitute("record_synonymous_constants { constant1_id: $0 constant2_id: $1 }", a,
                          b);
}

TEST(RecordSynonymousConstants, SeesThroughSignsAndNulls) {
  for (const auto& [a, b] : {std::pair("%int_1", "%uint_1"), std::pair("%float_0", "%no_float"),
                             std::pair("%no_pair", "%low")}) {
    Fixture shader(kShader);
    EXPECT_THAT(shader.Apply(Record(a, b)), Changes(""));
    EXPECT_TRUE(shader.AreSynonyms(a, b));
  }
}

TEST(RecordSynonymousConstants, NeedsTwoEqualConstants) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Record("%uint_1", "%special")), IsInapplicable("missing"));
  EXPECT_THAT(shader.Check(Record("%uint_1", "%uint_1")), IsInapplicable("one constant"));
  EXPECT_THAT(shader.Check(Record("%uint_0", "%float_0")), IsInapplicable("types differ"));
  EXPECT_THAT(shader.Check(Record("%minus_0", "%no_float")), IsInapplicable("values differ"));
  EXPECT_THAT(shader.Check(Record("%high", "%no_pair")), IsInapplicable("values differ"));
  EXPECT_THAT(shader.Check(Record("%high", "%low")), IsInapplicable("values differ"));
  EXPECT_THAT(shader.Check(Record("%partly", "%zeros")), IsInapplicable("values differ"));
  EXPECT_THAT(shader.GivenIrrelevant("%int_1").Check(Record("%int_1", "%uint_1")),
              IsUnproven("cannot have synonyms"));
}

}  // namespace
}  // namespace morph
