#include "passes/dead_points.h"

#include "passes/carve.h"
#include "passes/unknowns.h"
#include "proto/dead_code.pb.h"

namespace morph {

Block AddDeadBlockAfter(PassRun& run, Block block) {
  proto::TransformationAddDeadBlock step;
  step.set_existing_block(block.id());
  step.set_condition_value(run.random().Coin());
  BoolConstant(run, step.condition_value());
  step.set_fresh_id(run.FreshId());
  if (run.Try(step)) MakeBranchOpaque(run, block);
  return run.module().block(step.fresh_id());
}

Inst MakeDeadPoint(PassRun& run, Inst point) {
  const Block head = point.block();
  return SplitBefore(run, point) ? AddDeadBlockAfter(run, head).terminator() : run.module().none();
}

}  // namespace morph
