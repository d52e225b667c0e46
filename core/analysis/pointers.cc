#include "core/analysis/pointers.h"

#include <cstdint>

#include "core/analysis/control_flow.h"
#include "core/ir/decorations.h"
#include "core/ir/module.h"

namespace morph {
namespace {

using spv::StorageClass;

bool IsArray(Type type) { return type.Is(Op::OpTypeArray, Op::OpTypeRuntimeArray); }

bool IsConstantBelow(Inst index, uint32_t count) {
  // Indices are signed, whatever their type says.
  return index.Is(Op::OpConstant) && index.ConstantBits() < count &&
         index.ConstantBits() >> (index.type().width() - 1) == 0;
}

// index = x <= last ? x : last
bool IsClampedBelow(Inst index, uint32_t count) {
  const Inst test = index.operand(at::OpSelect::kCondition);
  const Inst last = index.operand(at::OpSelect::kObject2);
  return index.Is(Op::OpSelect) && test.Is(Op::OpULessThanEqual) && IsConstantBelow(last, count) &&
         test.operand(at::OpULessThanEqual::kOperand1) == index.operand(at::OpSelect::kObject1) &&
         test.operand(at::OpULessThanEqual::kOperand2) == last;
}

bool HasIndicesInBounds(Inst chain) {
  Type type = BaseOf(chain).type().pointee();
  for (uint32_t i = at::OpAccessChain::kIndexes; i < chain.word_count(); ++i) {
    const Inst index = chain.operand(i);
    const uint32_t count = type.component_count();
    if (!IsConstantBelow(index, count) && !IsClampedBelow(index, count)) return false;
    type = type.component(index.ConstantBits());
  }
  return true;
}

}  // namespace

Inst BaseOf(Inst pointer) {
  if (!pointer.IsAccessChain() && !pointer.Is(Op::OpCopyObject)) return pointer.module().none();
  return pointer.operand(at::OpAccessChain::kBase);
}

Inst RootOf(Inst pointer) {
  while (const Inst base = BaseOf(pointer)) pointer = base;
  return pointer;
}

bool IsInvocationPrivate(Inst pointer) {
  const StorageClass storage = pointer.type().storage_class();
  return storage == StorageClass::Function || storage == StorageClass::Private;
}

bool IsReadOnly(Inst pointer) {
  switch (pointer.type().storage_class()) {
    case StorageClass::Input:
    case StorageClass::PushConstant:
    case StorageClass::UniformConstant:
      return true;
    case StorageClass::Uniform: {
      Type block = RootOf(pointer).type().pointee();
      while (IsArray(block)) block = block.component(0);
      return HasDecoration(block, spv::Decoration::Block);
    }
    default:
      return false;
  }
}

bool HasCommonStorageClass(Inst pointer) {
  switch (pointer.type().storage_class()) {
    case StorageClass::Function:
    case StorageClass::Private:
    case StorageClass::Workgroup:
    case StorageClass::CrossWorkgroup:
    case StorageClass::Uniform:
    case StorageClass::UniformConstant:
    case StorageClass::StorageBuffer:
    case StorageClass::PushConstant:
    case StorageClass::Input:
    case StorageClass::Output:
      return true;
    default:
      return false;
  }
}

bool PointsToInterfaceArray(Inst pointer) {
  if (!IsArray(pointer.type().pointee())) return false;
  switch (pointer.type().storage_class()) {
    case StorageClass::Function:
    case StorageClass::Private:
    case StorageClass::Workgroup:
    case StorageClass::CrossWorkgroup:
    case StorageClass::PushConstant:
      return false;
    case StorageClass::Uniform:
    case StorageClass::StorageBuffer: {
      Type element = pointer.type().pointee();
      while (IsArray(element)) element = element.component(0);
      return HasDecoration(element, spv::Decoration::Block) ||
             HasDecoration(element, spv::Decoration::BufferBlock);
    }
    default:
      return true;
  }
}

bool IsAlwaysInBounds(Inst pointer) {
  for (; BaseOf(pointer); pointer = BaseOf(pointer)) {
    if (pointer.IsAccessChain() && !HasIndicesInBounds(pointer)) return false;
  }
  if (!pointer.Is(Op::OpFunctionParameter)) return pointer.Is(Op::OpVariable);
  // Without these, a pointer argument is the address of an object.
  const Module& module = pointer.module();
  return !module.Has(spv::Capability::Addresses) &&
         !module.Has(spv::Capability::VariablePointers) && IsInvocationPrivate(pointer);
}

bool IsAccessedBefore(const ControlFlow& flow, Op access, Inst pointer, Inst point) {
  int remaining = 64;
  for (Use use : pointer.uses()) {
    // A copy stores to its target and loads from its source.
    const uint32_t side =
        access == Op::OpStore ? at::OpCopyMemory::kTarget : at::OpCopyMemory::kSource;
    const bool accesses = use.user().Is(Op::OpCopyMemory)
                              ? use.position() == side
                              : use.user().Is(access) && use.position() == at::OpLoad::kPointer;
    if (accesses && flow.StrictlyDominates(use.user(), point)) return true;
    if (--remaining == 0) break;
  }
  return false;
}

}  // namespace morph
