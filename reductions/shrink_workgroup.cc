// Makes a workgroup one invocation, which can then race with no other. Later choices also make that
// invocation take itself for another, in case the fault does not show in the first.
//
//   OpExecutionMode %main LocalSize 8 1 1       OpExecutionMode %main LocalSize 1 1 1
//   %id = OpLoad %uint %local_index         =>  (%id is %uint_3)

#include "core/analysis/pointers.h"
#include "core/ir/decorations.h"
#include "reducer/reduction.h"

namespace morph {
namespace {

bool IsBuiltIn(Inst inst, spv::BuiltIn built_in) {
  return FindDecoration(inst, spv::Decoration::BuiltIn) == static_cast<uint32_t>(built_in);
}

void PoseAs(Draft& draft, Inst load, uint64_t invocation) {
  const Inst pointer = load.operand(at::OpLoad::kPointer);
  const Inst variable = RootOf(pointer);
  if (!IsBuiltIn(variable, spv::BuiltIn::GlobalInvocationId) &&
      !IsBuiltIn(variable, spv::BuiltIn::LocalInvocationId) &&
      !IsBuiltIn(variable, spv::BuiltIn::LocalInvocationIndex)) {
    return;
  }
  const bool is_x = !pointer.IsAccessChain() || pointer.operand(1).ConstantBits() == 0;
  draft.Forward(load, draft.Constant(load.type(), {is_x ? invocation : 0, 0, 0}));
}

void Find(Opportunities& found) {
  const Module& module = found.module();
  const uint32_t invocation = found.choice();
  for (Inst mode : module.instructions()) {
    if (!mode.Is(Op::OpExecutionMode, Op::OpExecutionModeId)) continue;
    const auto kind = static_cast<spv::ExecutionMode>(mode.word(at::OpExecutionMode::kMode));
    if (kind != spv::ExecutionMode::LocalSize && kind != spv::ExecutionMode::LocalSizeId) continue;
    const NewInst single = {
        Op::OpExecutionMode,
        0,
        0,
        {mode.word(0), Literal(spv::ExecutionMode::LocalSize), Literal(1), Literal(1), Literal(1)}};
    if (ContentsKey(single) == ContentsKey(mode.Copy())) continue;
    found.Add(mode, [=, &module](Draft& draft) {
      draft.Change(mode) = single;
      for (Inst inst : module.instructions()) {
        if (inst.Is(Op::OpLoad) && invocation != 0) PoseAs(draft, inst, invocation);
        // This constant overrides the mode, and is an ordinary one without its decoration.
        if (inst.Is(Op::OpDecorate) && IsBuiltIn(inst.operand(0), spv::BuiltIn::WorkgroupSize)) {
          draft.Remove(inst);
          draft.Release(inst.operand(0));
        }
      }
    });
  }
}

const RegisterReduction kRegistered({
    .name = "shrink_workgroup",
    .summary = "Makes a workgroup one invocation",
    .turns = {10, 11, 12, 13},
    .find = Find,
});

}  // namespace
}  // namespace morph
