#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.variables = R"(%a = OpVariable %ptr_uint Function
                                                %b = OpVariable %ptr_uint Function
                                                %c = OpVariable %ptr_uint Function)",
                                .functions = R"(%f = OpFunction %void None %fn
                                                %f_entry = OpLabel
                                                %elsewhere = OpVariable %ptr_uint Function
                                                OpReturn
                                                OpFunctionEnd)"};

std::string Swap(std::string_view first, std::string_view second) {
  return absl::Substitute("swap_function_variables { result_id1: $0 result_id2: $1 }", first,
                          second);
}

TEST(SwapFunctionVariables, SwapsNeighboursAndOthersInEitherOrder) {
  Fixture shader(kShader);
  const auto first_three = [&] {
    const Inst first = shader["%entry"].next();
    return std::vector{first.id(), first.next().id(), first.next().next().id()};
  };
  shader.Apply(Swap("%c", "%a"));
  EXPECT_THAT(first_three(),
              testing::ElementsAre(shader.id("%c"), shader.id("%b"), shader.id("%a")));
  shader.Apply(Swap("%c", "%b"));
  EXPECT_THAT(first_three(),
              testing::ElementsAre(shader.id("%b"), shader.id("%c"), shader.id("%a")));
}

TEST(SwapFunctionVariables, NeedsTwoVariablesOfOneFunction) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Swap("%a", "%x")), IsInapplicable("not variables"));
  EXPECT_THAT(shader.Check(Swap("%a", "%elsewhere")), IsInapplicable("not of one function"));
  EXPECT_THAT(shader.Check(Swap("%buffer", "%a")), IsInapplicable("not of one function"));
  EXPECT_THAT(shader.Check(Swap("%a", "%a")), IsInapplicable("the same variable"));
}

TEST(SwapFunctionVariables, KeepsAVariableBeforeWhatDescribesIt) {
  Fixture shader({.capabilities = "%debug = OpExtInstImport \"DebugInfo\"",
                  .globals = "%none = OpExtInst %void %debug DebugInfoNone",
                  .variables = R"(%a = OpVariable %ptr_uint Function
                                  %note = OpExtInst %void %debug DebugDeclare %none %a %none
                                  %b = OpVariable %ptr_uint Function)"});
  EXPECT_THAT(shader.Check(Swap("%a", "%b")), IsInapplicable("after a use"));
}

}  // namespace
}  // namespace morph
