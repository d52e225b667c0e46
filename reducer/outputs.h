#ifndef REDUCER_OUTPUTS_H_
#define REDUCER_OUTPUTS_H_

#include "core/ir/module.h"

namespace morph {

// The last store or atomic that puts numbers where a run's result shows them, or null. Its first
// operand is the pointer.
inline Inst LastOutputWrite(const Module& module) {
  Inst last = module.none();
  for (Inst inst : module.instructions()) {
    if (!inst.Is(Op::OpStore) && ClassOf(inst.opcode()) != OpcodeClass::kAtomic) continue;
    const Type pointer = inst.operand(0).type();
    const spv::StorageClass storage = pointer.storage_class();
    if (!inst.Is(Op::OpAtomicLoad) && pointer.pointee().scalar().is_number() &&
        (storage == spv::StorageClass::StorageBuffer || storage == spv::StorageClass::Uniform ||
         storage == spv::StorageClass::Output || storage == spv::StorageClass::CrossWorkgroup)) {
      last = inst;
    }
  }
  return last;
}

}  // namespace morph

#endif  // REDUCER_OUTPUTS_H_
