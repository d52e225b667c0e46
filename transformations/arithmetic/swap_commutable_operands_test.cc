#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.body = R"(%sum = OpIAdd %uint %x %y
                                           %difference = OpISub %uint %sum %y
                                           OpStore %out %difference)"};

std::string Swap(std::string_view place) {
  return absl::StrCat("swap_commutable_operands { instruction_descriptor ", place, " }");
}

TEST(SwapCommutableOperands, Swaps) {
  EXPECT_THAT(Fixture(kShader).Apply(Swap("@%sum")), Changes(R"(
        %out = OpAccessChain %buffer_uint %buffer %uint_2
      - %sum = OpIAdd %uint %x %y
      + %sum = OpIAdd %uint %y %x)"));
}

TEST(SwapCommutableOperands, NeedsACommutativeInstruction) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Swap("{}")), IsInapplicable("missing"));
  EXPECT_THAT(shader.Check(Swap("@%difference")), IsInapplicable("not commutative"));
}

}  // namespace
}  // namespace morph
