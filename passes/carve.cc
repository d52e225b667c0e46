#include "passes/carve.h"

#include <cstdint>

#include "core/analysis/regions.h"
#include "core/descriptors.h"
#include "proto/control_flow.pb.h"

namespace morph {

Block SplitBefore(PassRun& run, Inst first) {
  if (!first.block()) return first.block();
  proto::TransformationSplitBlock step;
  *step.mutable_instruction_to_split_before() = Describe(first);
  step.set_fresh_id(run.FreshId());
  return run.module().block(run.Try(step) ? step.fresh_id() : 0);
}

Block PickExit(PassRun& run, Block entry, uint32_t max_blocks) {
  Block exit = entry;
  for (Block next = entry; run.random().Percent(70);) {
    next = NextInSequence(next);
    if (next == entry) break;
    if (Region(run.context().flow(), entry, next, max_blocks).RespectsConstructs()) {
      exit = next;
    } else if (!next.is_loop_header()) {
      // A region cannot end at a loop's header, but may go on to take the whole loop.
      break;
    }
  }
  return exit;
}

}  // namespace morph
