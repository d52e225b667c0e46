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
    EXPECT_TRUE(std::ranges::all_of(parameters, [&](Inst inst) {
      return inst.type().is_pointer() ? variant.facts().HasIrrelevantPointee(inst)
                                      : variant.facts().IsIrrelevant(inst);
    }));
    EXPECT_THAT(variant.module().function(shader.id("%main")).Parameters(), testing::IsEmpty());
  }
}

TEST(AddParameters, SometimesAddsOneWhichMayBeAPointer) {
  const PassRuns runs = RunPass("add_parameters", Fixture(kShader));
  EXPECT_GT(runs.Count("add_parameter"), 0);
  EXPECT_GT(runs.Count("add_parameters"), 0);
  EXPECT_TRUE(std::ranges::any_of(runs.Added(Op::OpFunctionParameter),
                                  [](Inst inst) { return inst.type().is_pointer(); }));
}

}  // namespace
}  // namespace morph
