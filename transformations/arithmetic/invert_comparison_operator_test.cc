#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "core/analysis/comparisons.h"
#include "testing/fixture.h"

namespace morph {
namespace {

std::string Invert(std::string_view id) {
  return absl::StrCat("invert_comparison_operator { operator_id: ", id, " fresh_id: %new }");
}

constexpr ShaderText kShader = {.annotations = "OpDecorate %precise NoContraction",
                                .globals = "%nan = OpConstant %float 0x1.8p+128",
                                .body = R"(%less = OpFOrdLessThan %bool %nan %nan
                                           %precise = OpFOrdEqual %bool %nan %nan)"};

TEST(InvertComparisonOperator, TurnsOrderedIntoUnorderedAndKeepsFacts) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.GivenSynonyms("%less", "%false").Apply(Invert("%less")), Changes(R"(
        %out = OpAccessChain %buffer_uint %buffer %uint_2
      - %less = OpFOrdLessThan %bool %nan %nan
      + %new = OpFUnordGreaterThanEqual %bool %nan %nan
      + %less = OpLogicalNot %bool %new)"));
  EXPECT_TRUE(shader.AreSynonyms("%less", "%false"));
}

TEST(InvertComparisonOperator, KeepsTheResultOfEveryComparison) {
  for (const Comparison& comparison : Comparison::All()) {
    const std::string body = absl::Substitute(
        R"(%a = OpConvertUToF %float %x
           %b = OpConvertUToF %float %y
           %differ = $0 %bool $1 $2
           %same = $0 %bool $1 $1
           %low = OpSelect %uint %differ %uint_1 %uint_0
           %high = OpSelect %uint %same %uint_2 %uint_0
           %both = OpIAdd %uint %low %high
           OpStore %out %both)",
        spv::OpToString(comparison.opcode),
        comparison.domain == Comparison::Domain::kFloat ? "%a" : "%x",
        comparison.domain == Comparison::Domain::kFloat ? "%b" : "%y");
    for (std::string_view id : {"%differ", "%same"}) {
      EXPECT_THAT(Fixture({.body = body}).Apply(Invert(id)), testing::HasSubstr("OpLogicalNot"));
    }
  }
}

TEST(InvertComparisonOperator, NeedsAPlainComparison) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Invert("%x")), IsInapplicable("not a comparison"));
  EXPECT_THAT(shader.Check(Invert("%precise")), IsUnproven("a decoration governs"));
}

}  // namespace
}  // namespace morph
