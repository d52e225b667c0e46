#include "testing/pass_fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.globals = "%type = OpTypeFunction %uint %uint %bool",
                                .body = R"(%call = OpFunctionCall %uint %f %x %true
                                           OpStore %out %call)",
                                .functions = R"(%f = OpFunction %uint None %type
                                                %p = OpFunctionParameter %uint
                                                %b = OpFunctionParameter %bool
                                                %start = OpLabel
                                                %chosen = OpSelect %uint %b %p %uint_2
                                                OpReturnValue %chosen
                                                OpFunctionEnd)"};

TEST(InlineFunctions, SplitsTheBlockAfterTheCall) {
  const PassRuns runs = RunPass("inline_functions", Fixture(kShader));
  EXPECT_GT(runs.Count("inline_function"), 0);
  EXPECT_EQ(runs.Count("inline_function"), runs.Count("split_block"));
}

}  // namespace
}  // namespace morph
