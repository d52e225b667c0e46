//   %value = OpLoad %pointee %source
//   ...
// - OpStore %target %value
// + OpCopyMemory %target %source
//
// The copy reads %source again, so nothing may change it in between, now or after later steps.

#include <algorithm>

#include "core/analysis/effects.h"
#include "core/analysis/memory_operands.h"
#include "core/analysis/pointers.h"
#include "core/ir/decorations.h"
#include "core/plugin.h"
#include "proto/memory.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationReplaceLoadStoreWithCopyMemory;

constexpr int kLongestGap = 64;

bool AreApart(Inst a, Inst b) {
  if (!IsInvocationPrivate(a) && !IsInvocationPrivate(b)) return false;
  if (!HasCommonStorageClass(a) || !HasCommonStorageClass(b)) return false;
  return a.type().storage_class() != b.type().storage_class() ||
         (RootOf(a).IsVariable() && RootOf(b).IsVariable() && RootOf(a) != RootOf(b));
}

bool IsUntouchedBetween(Inst source, Inst load, Inst store) {
  Inst inst = load.next();
  for (int i = 0; i < kLongestGap && inst != store && inst.block() == load.block(); ++i) {
    const bool writes_elsewhere = inst.Is(Op::OpStore, Op::OpCopyMemory) &&
                                  AreApart(inst.operand(at::OpStore::kPointer), source);
    if (EffectsOf(inst).writes && !writes_elsewhere) return false;
    inst = inst.next();
  }
  return inst == store;
}

// Shaders poll such memory while other invocations write it.
bool IsCoherent(Inst pointer) {
  Type block = RootOf(pointer).type().pointee();
  while (block.Is(Op::OpTypeArray, Op::OpTypeRuntimeArray)) block = block.component(0);
  return HasDecoration(RootOf(pointer), spv::Decoration::Coherent) ||
         std::ranges::count(DecorationsOf(block), spv::Decoration::Coherent, &Decoration::kind) > 0;
}

bool LeadsToIrrelevantMemory(const Context& context, Inst pointer) {
  while (pointer && !context.facts().HasIrrelevantPointee(pointer)) pointer = BaseOf(pointer);
  return !!pointer;
}

bool ShareMemoryOperands(Inst load, Inst store) {
  return load.WordsFrom(at::OpLoad::kMemoryAccess) == store.WordsFrom(at::OpStore::kMemoryAccess);
}

Verdict Check(const Context& context, const Message& step) {
  const Module& module = context.module();
  const Inst load = Find(module, step.load_instruction_descriptor());
  const Inst store = Find(module, step.store_instruction_descriptor());
  const Inst source = load.operand(at::OpLoad::kPointer);
  const Inst target = store.operand(at::OpStore::kPointer);
  const bool keeps = step.keep_memory_operands();
  const auto have_only = [&](uint32_t flags) {
    return MemoryOperandsFor(load, 0).HasOnly(flags) && MemoryOperandsFor(store, 0).HasOnly(flags);
  };
  const Verdict anywhere =
      Verdict()
          .Require(load.Is(Op::OpLoad) && store.Is(Op::OpStore), "they are not a load and a store")
          .Require(store.operand(at::OpStore::kObject) == load, "the store is of another value")
          .Require(load.type() == source.type().pointee() && load.type() == target.type().pointee(),
                   "the pointers are not to one type")
          .Require(!keeps || ShareMemoryOperands(load, store) || module.version() >= Version(1, 4),
                   "a copy takes two sets of memory operands only from SPIR-V 1.4")
          .Vouch(context.TraitsOf(load.type()).is_data(), "that type may not be copied")
          .Vouch(HasCommonStorageClass(source) && HasCommonStorageClass(target),
                 "the storage class has rules of its own")
          .Vouch(have_only(MemoryOperands::kOfAnyAccess), "the memory operands do not suit a copy");
  if (anywhere.is_inapplicable() || context.IsDead(store)) return anywhere;
  return anywhere.Prove(IsUntouchedBetween(source, load, store), "the source may change in between")
      .Prove(!EffectsOf(load).writes && !IsCoherent(source), "a second read may see another value")
      .Prove(!LeadsToIrrelevantMemory(context, source) || LeadsToIrrelevantMemory(context, target),
             "a later step may store to the irrelevant source")
      .Prove(!IsDecorated(load), "the load is decorated")
      .Prove(keeps || have_only(MemoryOperands::kNontemporal), "the memory operands are dropped");
}

void Apply(Context& context, const Message& step) {
  const Inst load = Find(context.module(), step.load_instruction_descriptor());
  const Inst store = Find(context.module(), step.store_instruction_descriptor());
  NewInst copy = {
      Op::OpCopyMemory, 0, 0, {store.word(at::OpStore::kPointer), load.word(at::OpLoad::kPointer)}};
  if (step.keep_memory_operands()) {
    const MemoryOperands of_target = MemoryOperandsFor(store, 0);
    const bool needs_two = !ShareMemoryOperands(load, store);
    if (of_target.mask != 0 || needs_two) of_target.AppendTo(copy.operands);
    if (needs_two) MemoryOperandsFor(load, 0).AppendTo(copy.operands);
  }
  context.Edit().InsertBefore(store, copy);
  context.Edit().Remove(store);
}

const RegisterTransformation kKind("Turns the store of a loaded value into a copy of memory.",
                                   Check, Apply);

}  // namespace
}  // namespace morph
