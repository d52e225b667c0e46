#include <cstdint>
#include <string>

#include "absl/strings/substitute.h"
#include "core/engine/pass.h"
#include "testing/pass_fixture.h"

namespace morph {
namespace {

constexpr char kGlobals[] = "%fn_f = OpTypeFunction %void %uint %ptr_uint";
constexpr char kFunction[] = R"(%f = OpFunction %void None %fn_f
                                %n = OpFunctionParameter %uint
                                %p = OpFunctionParameter %ptr_uint
                                %f_entry = OpLabel
                                OpStore %p %n
                                OpReturn
                                OpFunctionEnd)";
constexpr char kLivesafe[] = "function_is_livesafe_fact { function_id: %f }";

uint64_t InlinedSize(Function function) {
  uint64_t size = 0;
  for (Block block : function.blocks()) {
    for (Inst inst : block.instructions()) {
      ++size;
      if (inst.Is(Op::OpFunctionCall)) size += InlinedSize(inst.operand(0).function());
    }
  }
  return size;
}

TEST(AddFunctionCalls, CallsAnOrdinaryFunctionOnlyFromDeadCode) {
  Fixture shader({.globals = kGlobals,
                  .body = R"(OpSelectionMerge %merge None
                             OpBranchConditional %false %never %merge
                             %never = OpLabel
                             OpBranch %merge
                             %merge = OpLabel)",
                  .functions = kFunction});
  EXPECT_EQ(RunPass("add_function_calls", shader).Count("function_call"), 0);
  const PassRuns runs = RunPass("add_function_calls", shader.GivenDead("%never"));
  EXPECT_GT(runs.Count("function_call"), 12);
  for (Inst call : runs.Added(Op::OpFunctionCall))
    EXPECT_EQ(call.block().id(), shader.id("%never"));
}

TEST(AddFunctionCalls, MakesVariablesToPassToALivesafeFunction) {
  Fixture shader({.globals = kGlobals, .body = "OpStore %out %x", .functions = kFunction});
  const PassRuns runs = RunPass("add_function_calls", shader.Given(kLivesafe));
  EXPECT_GT(runs.Count("function_call"), 12);
  EXPECT_GT(runs.Count("add_local_variable"), 0);
}

TEST(AddFunctionCalls, BoundsTheSizeAfterInlining) {
  constexpr int kCount = 12;
  std::string functions;
  for (int i = 0; i < kCount; ++i) {
    functions += absl::Substitute(
        "%f$0 = OpFunction %void None %fn\n %entry$0 = OpLabel\n OpReturn\n OpFunctionEnd\n", i);
  }
  Fixture shader({.functions = functions});
  for (int i = 0; i < kCount; ++i) {
    shader.Given(absl::Substitute("function_is_livesafe_fact { function_id: %f$0 }", i));
  }
  const PassRuns runs = RunPass("add_function_calls", shader, 400);
  EXPECT_GT(runs.Count("function_call"), 100);
  for (const Context& variant : runs.variants) {
    EXPECT_LT(InlinedSize(variant.module().function(shader.id("%main"))), CodeAllowance().inlined);
  }
}

TEST(AddFunctionCalls, StaysOutOfDeeplyNestedLoops) {
  std::string body = "%inmost = OpCopyObject %uint %x\n";
  for (int i = 0; i < 4; ++i) {
    body = absl::Substitute(R"(OpBranch %header$0
                               %header$0 = OpLabel
                               OpLoopMerge %after$0 %last$0 None
                               OpBranch %body$0
                               %body$0 = OpLabel
                               $1
                               OpBranch %last$0
                               %last$0 = OpLabel
                               OpBranchConditional %false %header$0 %after$0
                               %after$0 = OpLabel)",
                            i, body);
  }
  Fixture shader({.globals = kGlobals, .body = body, .functions = kFunction});
  const PassRuns runs = RunPass("add_function_calls", shader.Given(kLivesafe));
  EXPECT_GT(runs.Count("function_call"), 12);
  for (Inst call : runs.Added(Op::OpFunctionCall))
    EXPECT_NE(call.block().id(), shader.id("%body0"));
}

}  // namespace
}  // namespace morph
