#include <algorithm>
#include <cstdint>
#include <numeric>

#include "passes/services.h"
#include "proto/control_flow.pb.h"

namespace morph {
namespace {

void Run(PassRun& run) {
  AtSomeBlocks(run, [&](Block block) {
    const SmallVector<Inst> phis = block.Phis();
    if (phis.empty()) return;
    const Inst phi = run.random().Pick(phis);
    SmallVector<uint32_t> order(phi.word_count() / 2);
    if (order.size() < 2) return;
    std::iota(order.begin(), order.end(), 0);
    run.random().Shuffle(order);
    if (std::ranges::is_sorted(order)) std::ranges::reverse(order);
    proto::TransformationPermutePhiOperands step;
    step.set_result_id(phi.id());
    step.mutable_permutation()->Assign(order.begin(), order.end());
    run.Try(step);
  });
}

const RegisterPass kPass({
    .name = "permute_phi_operands",
    .summary = "Reorders the operands of phis.",
    .chance = {10, 60},
    .run = Run,
});

}  // namespace
}  // namespace morph
