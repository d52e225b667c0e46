#include <string>
#include <vector>

#include "testing/fixture.h"

namespace morph {
namespace {

constexpr char kFunctions[] = R"(%f = OpFunction %void None %fn
                                 %f_entry = OpLabel
                                 OpReturn
                                 OpFunctionEnd
                                 %g = OpFunction %void None %fn
                                 %g_entry = OpLabel
                                 OpReturn
                                 OpFunctionEnd)";

std::vector<Inst> Order(Fixture& shader) {
  std::vector<Inst> functions;
  for (Inst inst : shader.context().module().instructions()) {
    if (inst.Is(Op::OpFunction)) functions.push_back(inst);
  }
  return functions;
}

TEST(SwapTwoFunctions, SwapsDistantOnesAndNeighbours) {
  Fixture shader({.body = "%call = OpFunctionCall %void %g", .functions = kFunctions});
  shader.Apply("swap_two_functions { function_id1: %g function_id2: %main }");
  EXPECT_EQ(Order(shader), (std::vector{shader["%g"], shader["%f"], shader["%main"]}));
  shader.Apply("swap_two_functions { function_id1: %g function_id2: %f }");
  EXPECT_EQ(Order(shader), (std::vector{shader["%f"], shader["%g"], shader["%main"]}));
}

TEST(SwapTwoFunctions, NeedsTwoFunctions) {
  Fixture shader({.functions = kFunctions});
  EXPECT_THAT(shader.Check("swap_two_functions { function_id1: %f function_id2: %x }"),
              IsInapplicable("missing"));
  EXPECT_THAT(shader.Check("swap_two_functions { function_id1: %f function_id2: %f }"),
              IsInapplicable("the same"));
}

TEST(SwapTwoFunctions, KeepsImportsFirst) {
  const std::string text = std::string(R"(OpCapability Shader
                                          OpCapability Linkage
                                          OpMemoryModel Logical GLSL450
                                          OpDecorate %import LinkageAttributes "import" Import
                                          %void = OpTypeVoid
                                          %fn = OpTypeFunction %void
                                          %import = OpFunction %void None %fn
                                          OpFunctionEnd
                                       )") +
                           kFunctions;
  EXPECT_THAT(Fixture({.whole = text})
                  .Check("swap_two_functions { function_id1: %f function_id2: %import }"),
              IsInapplicable("imported"));
}

TEST(SwapTwoFunctions, KeepsAFunctionBeforeWhatDescribesIt) {
  const std::string functions = std::string("%note = OpExtInst %void %set 1 %main\n") + kFunctions;
  Fixture shader({.capabilities = R"(OpExtension "SPV_KHR_non_semantic_info"
                                     %set = OpExtInstImport "NonSemantic.Notes")",
                  .functions = functions});
  EXPECT_THAT(shader.Check("swap_two_functions { function_id1: %main function_id2: %g }"),
              IsInapplicable("refer forward"));
}

}  // namespace
}  // namespace morph
