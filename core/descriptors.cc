#include "core/descriptors.h"

#include <cstdint>

#include "core/ir/module.h"
#include "proto/descriptors.pb.h"

namespace morph {

Inst Find(const Module& module, const proto::InstructionDescriptor& descriptor) {
  const Inst base = module.def(descriptor.base_instruction_result_id());
  uint32_t to_ignore = descriptor.num_opcodes_to_ignore();
  for (Inst inst = base; inst.block() && inst.block() == base.block(); inst = inst.next()) {
    if (static_cast<uint32_t>(inst.opcode()) != descriptor.target_instruction_opcode()) continue;
    if (to_ignore-- == 0) return inst;
  }
  return module.none();
}

Use Find(const Module& module, const proto::IdUseDescriptor& descriptor) {
  const Inst user = Find(module, descriptor.enclosing_instruction());
  uint32_t to_pass = descriptor.in_operand_index();
  for (uint32_t position = 0; position < user.word_count(); ++position) {
    if (user.KindOfWord(position) == WordKind::kContinuation || to_pass-- > 0) continue;
    const Inst value = user.operand(position);
    if (value && value.id() == descriptor.id_of_interest()) return user.use(position);
    break;
  }
  return {module, 0};
}

proto::InstructionDescriptor Describe(Inst inst) {
  Inst base = inst;
  uint32_t to_ignore = 0;
  while (base && !base.id()) {
    base = base.previous();
    to_ignore += base.Is(inst.opcode());
  }
  proto::InstructionDescriptor descriptor;
  descriptor.set_base_instruction_result_id(base.id());
  descriptor.set_target_instruction_opcode(static_cast<uint32_t>(inst.opcode()));
  descriptor.set_num_opcodes_to_ignore(to_ignore);
  return descriptor;
}

proto::IdUseDescriptor Describe(Use use) {
  uint32_t index = 0;
  for (uint32_t position = 0; position < use.position(); ++position) {
    index += use.user().KindOfWord(position) != WordKind::kContinuation;
  }
  proto::IdUseDescriptor descriptor;
  descriptor.set_id_of_interest(use.value().id());
  *descriptor.mutable_enclosing_instruction() = Describe(use.user());
  descriptor.set_in_operand_index(index);
  return descriptor;
}

}  // namespace morph
