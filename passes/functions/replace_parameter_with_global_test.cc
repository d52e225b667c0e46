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

TEST(ReplaceParameterWithGlobal, DeclaresWhatItNeeds) {
  const PassRuns runs = RunPass("replace_parameter_with_global", Fixture(kShader));
  EXPECT_GT(runs.Count("replace_parameter_with_global"), 0);
  EXPECT_EQ(runs.Count("replace_parameter_with_global"), runs.Count("add_type_pointer"));
}

TEST(ReplaceParameterWithGlobal, NeedsAParameter) {
  EXPECT_THAT(RunPass("replace_parameter_with_global", Fixture({})).kinds, testing::IsEmpty());
}

}  // namespace
}  // namespace morph
