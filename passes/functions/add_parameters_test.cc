#include <algorithm>

#include "testing/pass_fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.body = "%call = OpFunctionCall %void %f",
                                .functions = R"(%f = OpFunction %void None %fn
                                                %start = OpLabel
                                                OpReturn
                                                OpFunctionEnd)"};

TEST(AddParameters, AddsIrrelevantParametersUpTo128ButNoneToEntryPoints) {
  Fixture shader(kShader);
  for (const Context& variant : RunPass("add_parameters", shader, 1000).variants) {
    const SmallVector<Inst> parameters = variant.module().function(shader.id("%f")).Parameters();
    EXPECT_EQ(parameters.size(), 128u);
    EXPECT_TRUE(std::ranges::all_of(parameters,
                                    [&](Inst inst) { return variant.facts().IsIrrelevant(inst); }));
    EXPECT_THAT(variant.module().function(shader.id("%main")).Parameters(), testing::IsEmpty());
  }
}

}  // namespace
}  // namespace morph
