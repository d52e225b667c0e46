#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.capabilities =
                                    "OpCapability Int8\nOpCapability Int64\nOpCapability "
                                    "Float16\nOpCapability StorageBuffer16BitAccess",
                                .globals = R"(%char = OpTypeInt 8 1
                  %uchar = OpTypeInt 8 0
                  %ushort = OpTypeInt 16 0
                  %ulong = OpTypeInt 64 0
                  %half = OpTypeFloat 16)"};

std::string Scalar(std::string_view type, std::string_view words) {
  return absl::Substitute(
      "add_constant_scalar { fresh_id: %new type_id: $0 word: [$1] is_irrelevant: true }", type,
      words);
}

TEST(AddConstantScalar, DeclaresConstantsAtEveryWidth) {
  EXPECT_THAT(Fixture(kShader).Apply(Scalar("%char", "0xFFFFFFFE")),
              testing::HasSubstr("OpConstant %char -2"));
  EXPECT_THAT(Fixture(kShader).Apply(Scalar("%half", "0x3C00")),
              testing::HasSubstr("OpConstant %half 0x1p+0"));
  Fixture shader(kShader);
  EXPECT_THAT(shader.Apply(Scalar("%ulong", "1, 1")),
              testing::HasSubstr("OpConstant %ulong 4294967297"));
  EXPECT_TRUE(shader.facts().IsIrrelevant(shader["%new"]));
}

TEST(AddConstantScalar, NeedsWordsThatFitTheWidth) {
  Fixture shader(kShader);
  for (const std::string& step :
       {Scalar("%ulong", "1"), Scalar("%uint", "1, 0"), Scalar("%uint", ""),
        Scalar("%uchar", "256"), Scalar("%char", "0xFE")}) {
    EXPECT_THAT(shader.Check(step), IsInapplicable("do not fit")) << step;
  }
}

TEST(AddConstantScalar, NeedsANumberThatTheModuleComputesWith) {
  EXPECT_THAT(Fixture(kShader).Check(Scalar("%bool", "1")),
              IsInapplicable("not an integer or float"));
  EXPECT_THAT(Fixture(kShader).Check(Scalar("%ushort", "1")), IsInapplicable("capabilities"));
}

}  // namespace
}  // namespace morph
