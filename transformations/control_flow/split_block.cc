// + OpBranch %fresh
// + %fresh = OpLabel
//   the described instruction

#include "core/plugin.h"
#include "proto/control_flow.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationSplitBlock;

Verdict Check(const Context& context, const Message& step) {
  const Inst first = Find(context.module(), step.instruction_to_split_before());
  const Inst phi = PhiOrVariableAt(first);
  return Verdict()
      .Require(first && !first.Is(Op::OpLabel), "the instruction is missing, or a label")
      .Require(!first.block().is_loop_header(), "the block is a loop header")
      .Require(!first.previous().IsMerge(), "a merge instruction must stay with its branch")
      .Require(!phi.Is(Op::OpPhi) || phi.word_count() == 2, "a phi has several parents")
      .Require(!IsTiedToItsBlock(first),
               "a variable, a function's debug definition or a sampled image's use would leave its "
               "block");
}

void Apply(Context& context, const Message& step) {
  context.Edit().SplitBlock(Find(context.module(), step.instruction_to_split_before()),
                            step.fresh_id());
}

const RegisterTransformation kKind("Splits a block in two.", Check, Apply, StepRole::kSupporting);

}  // namespace
}  // namespace morph
