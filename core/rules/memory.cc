#include "core/rules/memory.h"

#include "core/analysis/pointers.h"
#include "core/context.h"
#include "core/ir/decorations.h"
#include "core/ir/module.h"
#include "core/rules/values.h"
#include "core/verdict.h"

namespace morph {
namespace {

using spv::StorageClass;

// Whether the variable has the decoration, or any member of its type has.
bool IsMarked(const Context& context, Inst pointer, spv::Decoration decoration, Traits::Flag flag) {
  const Inst root = RootOf(pointer);
  return HasDecoration(root, decoration) || context.TraitsOf(root.type().pointee()).Has(flag);
}

// Even a dead access to such an output changes the pipeline, or is barred in some stages.
bool IsSpecialOutput(const Context& context, Inst pointer) {
  return pointer.type().storage_class() == StorageClass::Output &&
         (IsMarked(context, pointer, spv::Decoration::BuiltIn, Traits::kBuiltIn) ||
          PointsToInterfaceArray(RootOf(pointer)));
}

Verdict CheckAccess(const Context& context, Inst pointer, Inst point) {
  const Traits pointee = context.TraitsOf(pointer.type().pointee());
  const bool is_special = IsSpecialOutput(context, pointer) || pointee.Has(Traits::kBuiltIn);
  return CheckPointer(context, pointer, point)
      .Require(!pointee.Has(Traits::kNotData | Traits::kRuntimeArray),
               "the pointee is a runtime array, or not data")
      .Prove(!is_special, "it reaches a built-in block, a built-in output or an arrayed output")
      .Vouch(!is_special, "the stage may not reach that part of its interface");
}

// A buffer may be bound only as far as the module reads it, and a descriptor not at all if the
// module does not reach it. So for those, an earlier load must show that the memory is there.
bool IsThereToRead(const Context& context, Inst pointer, Inst point) {
  const bool is_whole =
      IsInvocationPrivate(pointer) || (pointer.type().storage_class() == StorageClass::Input &&
                                       !PointsToInterfaceArray(RootOf(pointer)));
  return (is_whole && IsAlwaysInBounds(pointer)) ||
         IsAccessedBefore(context.flow(), Op::OpLoad, pointer, point);
}

}  // namespace

Verdict CheckVariableType(const Context& context, Type pointer) {
  const Traits pointee = context.TraitsOf(pointer.pointee());
  const bool allows_layout = context.module().version() <= Version(1, 4);
  return Verdict()
      .Require(!pointee.Has(Traits::kNotData | Traits::kRuntimeArray),
               "the pointee is a runtime array, or not data")
      .Vouch(pointee.is_data() && !pointee.Has(Traits::kBlock | Traits::kBuiltIn),
             "such a variable may not hold that type")
      .Vouch((allows_layout || !pointee.Has(Traits::kExplicitLayout)) && !IsDecorated(pointer),
             "such a variable may not have an explicit layout");
}

Verdict CheckInitializer(Inst initializer, Type pointer) {
  return Verdict()
      .Require(initializer.IsConstant(), "the initialiser is not a constant")
      .Require(initializer.type() == pointer.pointee(),
               "the initialiser is not of the pointee type")
      .And(CheckNewUse(initializer));
}

Verdict CheckPointer(const Context& context, Inst pointer, Inst point) {
  return CheckInsertionPoint(point)
      .Require(pointer.type().is_pointer(), "the pointer is missing, or not a pointer")
      .Require(!RootOf(pointer).Is(Op::OpConstantNull, Op::OpUndef),
               "the pointer is null or undefined")
      .Require(context.IsAvailable(pointer, point), "the pointer is not available there")
      .Vouch(HasCommonStorageClass(pointer), "the storage class has rules of its own")
      .And(CheckNewUse(context, pointer, point));
}

Verdict CheckLoad(const Context& context, Inst pointer, Inst point) {
  const Type type = pointer.type().pointee();
  const bool is_handle = context.TraitsOf(type).flags == Traits::kOpaque && !type.is_composite();
  const Verdict anywhere =
      CheckAccess(context, pointer, point)
          .Vouch(context.TraitsOf(type).is_data() || is_handle, "that type may not be loaded")
          .Prove(is_handle || !IsMarked(context, pointer, spv::Decoration::NonReadable,
                                        Traits::kNonReadable),
                 "the memory is not readable");
  if (anywhere.is_inapplicable() || context.IsDead(point)) return anywhere;
  return anywhere.Prove(IsInvocationPrivate(pointer) || IsReadOnly(pointer), "the load may race")
      .Prove(!IsMarked(context, pointer, spv::Decoration::Volatile, Traits::kVolatile),
             "the memory is volatile")
      .Prove(IsThereToRead(context, pointer, point), "the load may be out of bounds");
}

Verdict CheckWritable(const Context& context, Inst pointer, Inst point) {
  const bool is_writable =
      !IsMarked(context, pointer, spv::Decoration::NonWritable, Traits::kNonWritable);
  return CheckAccess(context, pointer, point)
      .Require(!IsReadOnly(pointer), "the memory is read-only")
      .Vouch(is_writable, "the memory is not writable")
      .Prove(is_writable, "the memory is not writable");
}

Verdict CheckStore(const Context& context, Inst pointer, Inst value, Inst point) {
  const Verdict anywhere =
      CheckWritable(context, pointer, point)
          .Require(value && value.type() == pointer.type().pointee(),
                   "the value is missing, or not of the pointee type")
          .Require(context.IsAvailable(value, point), "the value is not available there")
          .Vouch(context.TraitsOf(value.type()).is_data(), "that type may not be stored")
          .And(CheckNewUse(context, value, point));
  if (anywhere.is_inapplicable() || context.IsDead(point)) return anywhere;
  return anywhere
      .Prove(context.facts().HasIrrelevantPointee(pointer),
             "the block is not known to be dead, nor the pointee to be irrelevant")
      .Prove(IsInvocationPrivate(pointer), "the store may race")
      .Prove(IsAlwaysInBounds(pointer), "the store may be out of bounds")
      .Prove(context.definedness().IsDefined(value), "the value may be undefined");
}

Verdict CheckAtomic(const Context& context, Inst pointer, Inst scope, Inst semantics, Inst point) {
  const auto is_word = [](Inst constant) {
    return constant.Is(Op::OpConstant) && constant.type().is_int() && constant.type().width() == 32;
  };
  return Verdict()
      .Require(pointer.type().pointee().is_number(), "an atomic access takes a number")
      .Require(is_word(scope) && is_word(semantics),
               "the scope or the semantics is not a 32-bit integer constant")
      .Vouch(false, "the environment does not allow that atomic access")
      .Prove(context.IsDead(point), "a live atomic access may order other accesses");
}

}  // namespace morph
