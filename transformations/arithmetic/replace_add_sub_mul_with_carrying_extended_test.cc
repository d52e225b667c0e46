#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.annotations = R"(OpDecorate %relaxed RelaxedPrecision
                                                  OpDecorate %exact NoSignedWrap
                                                  OpMemberDecorate %Rough 0 RelaxedPrecision)",
                                .globals = R"(%Pair = OpTypeStruct %uint %uint
                                              %Rough = OpTypeStruct %uint %uint
                                              %Signed = OpTypeStruct %int %int
                                              %int_3 = OpConstant %int -3)",
                                .body = R"(%sum = OpIAdd %uint %x %y
                                           %difference = OpISub %uint %sum %uint_2
                                           %product = OpIMul %uint %difference %y
                                           %signed_sum = OpIAdd %int %int_3 %int_3
                                           %signed_product = OpIMul %int %int_3 %int_3
                                           %mixed = OpIMul %uint %x %int_3
                                           %relaxed = OpIAdd %uint %uint_1 %uint_2
                                           %exact = OpIAdd %uint %uint_1 %uint_2
                                           OpStore %out %product)",
                                .version = Version(1, 4)};

std::string Widen(std::string_view id, std::string_view more = "") {
  return absl::Substitute(
      "replace_add_sub_mul_with_carrying_extended { result_id: $0 struct_fresh_id: %new $1 }", id,
      more);
}

TEST(ReplaceAddSubMulWithCarryingExtended, TakesTheLowHalf) {
  EXPECT_THAT(Fixture(kShader).Apply(Widen("%sum")), Changes(R"(
        %out = OpAccessChain %buffer_uint %buffer %uint_2
      - %sum = OpIAdd %uint %x %y
      + %new = OpIAddCarry %Pair %x %y
      + %sum = OpCompositeExtract %uint %new 0)"));
  EXPECT_THAT(Fixture(kShader).Apply(Widen("%difference")), testing::HasSubstr("OpISubBorrow"));
  EXPECT_THAT(Fixture(kShader).Apply(Widen("%product")), testing::HasSubstr("OpUMulExtended"));
  EXPECT_THAT(Fixture(kShader).Apply(Widen("%signed_product")), testing::HasSubstr("OpSMulExt"));
}

TEST(ReplaceAddSubMulWithCarryingExtended, DropsDecorationsUnlessToldToKeepThem) {
  EXPECT_THAT(Fixture(kShader).ApplyUnproven(Widen("%relaxed")),
              testing::HasSubstr("- OpDecorate"));
  EXPECT_THAT(Fixture(kShader).Apply(Widen("%relaxed", "keep_annotations: true")),
              testing::Not(testing::HasSubstr("- OpDecorate")));
  EXPECT_FALSE(Fixture(kShader).IsCertain(Widen("%exact", "keep_annotations: true")));
}

TEST(ReplaceAddSubMulWithCarryingExtended, ChecksTheTypes) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Widen("%x")), IsInapplicable("not OpIAdd"));
  EXPECT_THAT(shader.Check(Widen("%signed_sum")), IsInapplicable("signed integers"));
  EXPECT_THAT(shader.Check(Widen("%mixed")), IsInapplicable("types differ"));
  EXPECT_THAT(shader.Check(Widen("%sum", "struct_type_id: %Signed")),
              IsInapplicable("struct type"));
  EXPECT_THAT(shader.Check(Widen("%sum", "struct_type_id: %Rough")), IsUnproven("relaxed"));
}

}  // namespace
}  // namespace morph
