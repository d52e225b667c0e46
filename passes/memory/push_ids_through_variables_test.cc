#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(PushIdsThroughVariables, MakesASynonymEachTime) {
  const Fixture shader({});
  const PassRuns runs = RunPass("push_ids_through_variables", shader);
  EXPECT_GT(runs.Count("push_id_through_variable"), 100);
  for (const Context& variant : runs.variants) {
    for (Inst inst : variant.module().instructions()) {
      if (!inst.Is(Op::OpLoad) || inst.id() < runs.first_new_id) continue;
      EXPECT_GT(variant.facts().synonyms().ClassOf(inst).size(), 1u);
    }
  }
}

TEST(PushIdsThroughVariables, UsesOnlyFunctionVariablesInAKernel) {
  const Fixture kernel({.whole = R"(OpCapability Addresses
                                    OpCapability Kernel
                                    OpMemoryModel Physical64 OpenCL
                                    OpEntryPoint Kernel %main "main"
                                    %void = OpTypeVoid
                                    %fn = OpTypeFunction %void
                                    %float = OpTypeFloat 32
                                    %f = OpConstant %float 1.5
                                    %main = OpFunction %void None %fn
                                    %entry = OpLabel
                                    OpReturn
                                    OpFunctionEnd)",
                        .why_not_run = "Kernel"});
  const PassRuns runs = RunPass("push_ids_through_variables", kernel);
  EXPECT_GT(runs.Count("push_id_through_variable"), 100);
  for (Inst variable : runs.Added(Op::OpVariable)) EXPECT_TRUE(variable.block());
}

}  // namespace
}  // namespace morph
