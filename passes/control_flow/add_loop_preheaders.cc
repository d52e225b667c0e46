#include <cstddef>

#include "passes/services.h"
#include "proto/control_flow.pb.h"

namespace morph {
namespace {

void Run(PassRun& run) {
  AtSomeBlocks(run, [&](Block header) {
    if (!header.is_loop_header()) return;
    proto::TransformationAddLoopPreheader step;
    step.set_loop_header_block(header.id());
    step.set_fresh_id(run.FreshId());
    for (size_t phis = header.Phis().size(); phis > 0; --phis) step.add_phi_id(run.FreshId());
    run.Try(step);
  });
}

const RegisterPass kPass({
    .name = "add_loop_preheaders",
    .summary = "Gives loops new blocks through which they are entered.",
    .chance = {10, 50},
    .then = {"duplicate_regions_with_selections", "outline_functions", "propagate_instructions_up",
             "wrap_regions_in_selections"},
    .run = Run,
});

}  // namespace
}  // namespace morph
