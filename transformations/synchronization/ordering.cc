#include "transformations/synchronization/ordering.h"

#include <cstdint>

namespace morph {

Ordering::Ordering(Inst inst) : scope(inst.module(), 0), semantics(scope) {
  const bool is_atomic =
      ClassOf(inst.opcode()) == OpcodeClass::kAtomic && IsCoreOpcode(inst.opcode());
  if (!inst.module().Has(spv::Capability::Shader) ||
      !(is_atomic || inst.Is(Op::OpControlBarrier, Op::OpMemoryBarrier)))
    return;
  const uint32_t position =
      inst.Is(Op::OpMemoryBarrier) ? at::OpMemoryBarrier::kMemory : at::OpControlBarrier::kMemory;
  if (!inst.operand(position).Is(Op::OpConstant) ||
      !inst.operand(position + 1).Is(Op::OpConstant) ||
      inst.operand(position).ConstantBits() == BitsOf(spv::Scope::Invocation)) {
    return;
  }
  scope = inst.use(position);
  semantics = inst.use(position + 1);
}

spv::Scope WidestScope(const Module& module) {
  return module.Has(spv::Capability::VulkanMemoryModel) ? spv::Scope::QueueFamily
                                                        : spv::Scope::Device;
}

uint32_t BarrierSemantics(bool orders_shared_memory) {
  using Mask = spv::MemorySemanticsMask;
  return BitsOf(Mask::AcquireRelease,
                orders_shared_memory ? Mask::WorkgroupMemory : Mask::UniformMemory);
}

}  // namespace morph
