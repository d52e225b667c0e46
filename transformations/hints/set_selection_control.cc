// - OpSelectionMerge %merge None
// + OpSelectionMerge %merge Flatten

#include <cstdint>

#include "core/plugin.h"
#include "proto/hints.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationSetSelectionControl;

Verdict Check(const Context& context, const Message& step) {
  return Verdict()
      .Require(context.module().block(step.block_id()).merge().Is(Op::OpSelectionMerge),
               "the block is missing, or does not head a selection")
      .Require(
          step.selection_control() <= static_cast<uint32_t>(spv::SelectionControlMask::DontFlatten),
          "the hint is not None, Flatten or DontFlatten");
}

void Apply(Context& context, const Message& step) {
  const Inst merge = context.module().block(step.block_id()).merge();
  context.Edit().SetOperands(
      merge, {merge.word(at::OpSelectionMerge::kMergeBlock), Literal(step.selection_control())});
}

const RegisterTransformation kKind("Sets a selection's hint.", Check, Apply);

}  // namespace
}  // namespace morph
