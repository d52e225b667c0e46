// - OpAtomicIAdd %type %pointer %scope %relaxed %value
// + OpAtomicIAdd %type %pointer %scope %acquire_buffers %value
//
// More order, or order for more memory, only rules executions out.

#include <cstdint>

#include "core/plugin.h"
#include "proto/synchronization.pb.h"
#include "transformations/synchronization/ordering.h"

namespace morph {
namespace {

using Message = proto::TransformationStrengthenMemorySemantics;

using Mask = spv::MemorySemanticsMask;

constexpr uint32_t kOrders =
    BitsOf(Mask::Acquire, Mask::Release, Mask::AcquireRelease, Mask::SequentiallyConsistent);
constexpr uint32_t kMemories =
    BitsOf(Mask::UniformMemory, Mask::WorkgroupMemory, Mask::ImageMemory);

Verdict Check(const Context& context, const Message& step) {
  const Inst inst = Find(context.module(), step.instruction());
  const Inst old = Ordering(inst).semantics.value();
  const Inst constant = context.module().value(step.semantics_id());
  const uint64_t before = old.ConstantBits();
  const uint64_t after = constant.ConstantBits();
  const uint64_t order = after & kOrders;
  const bool is_legal =
      (order == BitsOf(Mask::Acquire) && !inst.Is(Op::OpAtomicStore)) ||
      (order == BitsOf(Mask::Release) && !inst.Is(Op::OpAtomicLoad)) ||
      (order == BitsOf(Mask::AcquireRelease) && !inst.Is(Op::OpAtomicLoad, Op::OpAtomicStore));
  const uint64_t old_order = before & kOrders;
  const bool keeps_order = old_order == 0 || old_order == order ||
                           (order == BitsOf(Mask::AcquireRelease) && old_order < order);
  return Verdict()
      .Require(old, "the instruction is not a barrier or an atomic that orders anything")
      .Require(constant.Is(Op::OpConstant) && constant.type() == old.type(),
               "the semantics is not a constant of the same type")
      .Require(is_legal && (after & kMemories) != 0 &&
                   ((before ^ after) & ~uint64_t{kOrders | kMemories}) == 0,
               "the instruction may not have that semantics")
      .Require(after != before && keeps_order && (before & kMemories & ~after) == 0,
               "the semantics is not stronger");
}

void Apply(Context& context, const Message& step) {
  context.Edit().SetOperand(Ordering(Find(context.module(), step.instruction())).semantics,
                            step.semantics_id());
}

const RegisterTransformation kKind("Makes a barrier or an atomic order more.", Check, Apply);

}  // namespace
}  // namespace morph
