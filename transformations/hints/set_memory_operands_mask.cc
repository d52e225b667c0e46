// - %value = OpLoad %type %pointer
// + %value = OpLoad %type %pointer Volatile|Nontemporal
//
// Mask 1 is that of a copy's source.

#include <cstdint>

#include "core/analysis/memory_operands.h"
#include "core/plugin.h"
#include "proto/hints.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationSetMemoryOperandsMask;

constexpr uint32_t kFree = MemoryOperands::kVolatile | MemoryOperands::kNontemporal;
constexpr uint32_t kWithArguments = ~(kFree | MemoryOperands::kNonPrivate);

Verdict Check(const Context& context, const Message& step) {
  const Inst access = Find(context.module(), step.memory_access_instruction());
  const uint32_t index = step.memory_operands_mask_index();
  const MemoryOperands before = MemoryOperandsFor(access, index);
  const uint32_t after = step.memory_operands_mask();
  const uint32_t changed = before.mask ^ after;
  const bool has_two = access.Is(Op::OpCopyMemory, Op::OpCopyMemorySized) &&
                       context.module().version() >= Version(1, 4);
  const bool splits = index == 1 && ListMemoryOperands(access).size() == 1;
  return Verdict()
      .Require(PositionOfMemoryOperands(access) != 0,
               "the described instruction is not a load, a store or a copy")
      .Require(index < (has_two ? 2 : 1), "only a copy has a second mask, from SPIR-V 1.4")
      .Require(!(changed & kWithArguments) || !(after & kWithArguments),
               "the flags with arguments must all stay or all go")
      .Vouch((changed & ~kFree) == 0, "the access may not have that mask")
      .Vouch(!splits || before.HasOnly(MemoryOperands::kOfAnyAccess),
             "a flag does not suit both the source and the target")
      .Prove((changed & ~kFree) == 0, "it changes a flag that is not a hint")
      .Prove(!(changed & before.mask & MemoryOperands::kVolatile), "it drops Volatile");
}

void Apply(Context& context, const Message& step) {
  const Inst access = Find(context.module(), step.memory_access_instruction());
  const uint32_t index = step.memory_operands_mask_index();
  SmallVector<MemoryOperands> list = ListMemoryOperands(access);
  while (list.size() <= index) list.push_back(MemoryOperandsFor(access, index));
  list[index].mask = step.memory_operands_mask();
  if (!(list[index].mask & kWithArguments)) list[index].arguments.clear();

  SmallVector<Operand> operands = access.Copy().operands;
  operands.resize(PositionOfMemoryOperands(access), 0);
  for (const MemoryOperands& one : list) one.AppendTo(operands);
  context.Edit().SetOperands(access, operands);
}

const RegisterTransformation kKind("Makes an access volatile, or changes its Nontemporal hint.",
                                   Check, Apply);

}  // namespace
}  // namespace morph
