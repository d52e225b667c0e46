#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.globals = R"(%k3 = OpConstant %uint 3
                                              %k5 = OpConstant %uint 5
                                              %minus_1 = OpConstant %uint 0xFFFFFFFF
                                              %two_thirds = OpConstant %uint 0x55555556)",
                                .body = "OpStore %out %uint_2"};

std::string Split(std::string_view form, std::string_view part) {
  return absl::Substitute("split_constant { use @OpStore:1 form: $0 part_id: $1 fresh_id: %new }",
                          form, part);
}

TEST(SplitConstant, WorksOutTheRest) {
  const std::string_view cases[][2] = {{"SUM", "OpIAdd %uint %minus_1 %k3"},
                                       {"DIFFERENCE", "OpISub %uint %k5 %k3"},
                                       {"XOR", "OpBitwiseXor %uint %uint_1 %k3"},
                                       {"PRODUCT", "OpIMul %uint %two_thirds %k3"}};
  for (const auto& [form, instruction] : cases) {
    EXPECT_THAT(Fixture(kShader).Apply(Split(form, "%k3")),
                testing::HasSubstr(std::string(instruction)));
  }
}

TEST(SplitConstant, NeedsAConstantPartAndAnOddFactor) {
  EXPECT_THAT(Fixture(kShader).Check(Split("SUM", "%x")), IsInapplicable("does not suit"));
  EXPECT_THAT(Fixture(kShader).Check(Split("PRODUCT", "%uint_2")), IsInapplicable("does not suit"));
}

}  // namespace
}  // namespace morph
