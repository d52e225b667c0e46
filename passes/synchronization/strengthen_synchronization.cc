#include <array>
#include <cstdint>

#include "passes/matches.h"
#include "passes/services.h"
#include "proto/synchronization.pb.h"
#include "transformations/synchronization/ordering.h"

namespace morph {
namespace {

void Strengthen(PassRun& run, Inst inst) {
  using Mask = spv::MemorySemanticsMask;
  const Inst old = Ordering(inst).semantics.value();
  const Mask order = inst.Is(Op::OpAtomicLoad)    ? Mask::Acquire
                     : inst.Is(Op::OpAtomicStore) ? Mask::Release
                                                  : Mask::AcquireRelease;
  const Mask memory =
      run.random().Pick(std::array{Mask::UniformMemory, Mask::WorkgroupMemory, Mask::ImageMemory});
  const uint64_t kept = old.ConstantBits() & ~uint64_t{BitsOf(Mask::Acquire, Mask::Release)};
  proto::TransformationStrengthenMemorySemantics step;
  *step.mutable_instruction() = Describe(inst);
  step.set_semantics_id(Splat(run, old.type(), kept | BitsOf(order, memory)).id());
  run.Try(step);
}

void Run(PassRun& run) {
  AtSomeMatches(
      run, [](Inst inst) { return !!Ordering(inst).scope; },
      [&](Inst inst) {
        if (run.random().Coin()) return Strengthen(run, inst);
        UintConstant(run, BitsOf(WidestScope(run.module())));
        proto::TransformationWidenMemoryScope step;
        *step.mutable_instruction() = Describe(inst);
        run.Try(step);
      });
}

const RegisterPass kPass({
    .name = "strengthen_synchronization",
    .summary = "Gives barriers and atomics stronger semantics and wider scopes.",
    .chance = {30, 90},
    .run = Run,
});

}  // namespace
}  // namespace morph
