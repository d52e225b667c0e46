// - OpCopyMemory %target %source
// + %fresh = OpLoad %pointee %source
// + OpStore %target %fresh

#include <cstdint>

#include "core/analysis/memory_operands.h"
#include "core/analysis/pointers.h"
#include "core/plugin.h"
#include "proto/memory.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationReplaceCopyMemoryWithLoadStore;

bool LosesNothing(Inst copy, bool keeps_operands) {
  if (keeps_operands && ListMemoryOperands(copy).size() == 2) return true;
  const uint32_t flags =
      keeps_operands ? MemoryOperands::kOfAnyAccess : MemoryOperands::kNontemporal;
  return MemoryOperandsFor(copy, at::OpCopyMemory::kTarget).HasOnly(flags) &&
         MemoryOperandsFor(copy, at::OpCopyMemory::kSource).HasOnly(flags);
}

Verdict Check(const Context& context, const Message& step) {
  const Inst copy = Find(context.module(), step.copy_memory_instruction_descriptor());
  const Inst target = copy.operand(at::OpCopyMemory::kTarget);
  const Inst source = copy.operand(at::OpCopyMemory::kSource);
  const Type type = source.type().pointee();
  const bool loses_nothing = LosesNothing(copy, step.keep_memory_operands());
  return Verdict()
      .Require(copy.Is(Op::OpCopyMemory), "the described instruction is not an OpCopyMemory")
      .Require(type && type == target.type().pointee(), "the pointers are not to one type")
      .Vouch(context.TraitsOf(type).is_data(), "that type may not be loaded")
      .Vouch(HasCommonStorageClass(source) && HasCommonStorageClass(target) && !IsReadOnly(target),
             "the storage class has rules of its own")
      .Vouch(loses_nothing, "the memory operands do not suit a load and a store")
      .Prove(loses_nothing || context.IsDead(copy), "the memory operands do not carry over");
}

void Apply(Context& context, const Message& step) {
  const Inst copy = Find(context.module(), step.copy_memory_instruction_descriptor());
  Editor editor = context.Edit();
  const auto add = [&](NewInst access, uint32_t pointer) {
    const MemoryOperands operands = MemoryOperandsFor(copy, pointer);
    if (step.keep_memory_operands() && operands.mask != 0) operands.AppendTo(access.operands);
    editor.InsertBefore(copy, access);
  };
  const Inst source = copy.operand(at::OpCopyMemory::kSource);
  add({Op::OpLoad, source.type().pointee().id(), step.fresh_id(), {source.id()}},
      at::OpCopyMemory::kSource);
  add({Op::OpStore, 0, 0, {copy.word(at::OpCopyMemory::kTarget), step.fresh_id()}},
      at::OpCopyMemory::kTarget);
  editor.Remove(copy);
}

const RegisterTransformation kKind("Turns a copy of memory into a load and a store.", Check, Apply);

}  // namespace
}  // namespace morph
