// Swaps a block with the next in the layout. No edge changes.

#include "core/plugin.h"
#include "proto/control_flow.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationMoveBlockDown;

Verdict Check(const Context& context, const Message& step) {
  const Block block = context.module().block(step.block_id());
  const Block next = block.next();
  return Verdict()
      .Require(block, "the block is missing")
      .Require(block != block.function().entry(), "the block is its function's entry")
      .Require(next, "the block is its function's last")
      .Require(!context.flow().Dominates(block, next), "the block dominates the next")
      .Vouch(context.flow().IsReachable(next), "an unreachable block would precede what it uses");
}

void Apply(Context& context, const Message& step) {
  const Block block = context.module().block(step.block_id());
  context.Edit().MoveBlockAfter(block.next(), block);
}

const RegisterTransformation kKind("Swaps a block with the next in the layout.", Check, Apply);

}  // namespace
}  // namespace morph
