// Between places in a module and the stored descriptors that still find them after other steps have
// been dropped.

#ifndef CORE_DESCRIPTORS_H_
#define CORE_DESCRIPTORS_H_

#include "core/ir/module.h"
#include "proto/descriptors.pb.h"

namespace morph {

// Null if there is no such instruction.
Inst Find(const Module& module, const proto::InstructionDescriptor& descriptor);
// Null if there is no such operand, or it holds another id.
Use Find(const Module& module, const proto::IdUseDescriptor& descriptor);

// The instruction, or the use's, must be in a block.
proto::InstructionDescriptor Describe(Inst inst);
proto::IdUseDescriptor Describe(Use use);

}  // namespace morph

#endif  // CORE_DESCRIPTORS_H_
