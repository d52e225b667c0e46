#include "core/analysis/operand_roles.h"

#include <cstdint>

#include "core/analysis/pointers.h"
#include "core/analysis/type_traits.h"
#include "core/ir/decorations.h"
#include "core/ir/module.h"

namespace morph {
namespace {

Role RoleOfIndex(Inst chain, uint32_t position) {
  const Inst base = BaseOf(chain);
  Type type = base.type().pointee();
  for (uint32_t i = at::OpAccessChain::kIndexes; i < position; ++i) {
    type = type.component(chain.operand(i).ConstantBits());
  }
  if (type.is_struct()) return Role::kFixed;
  const spv::StorageClass storage = base.type().storage_class();
  const bool is_between_stages =
      storage == spv::StorageClass::Input || storage == spv::StorageClass::Output;
  if (!HasCommonStorageClass(base) || PointsToInterfaceArray(base) ||
      (is_between_stages && !type.is_vector())) {
    return Role::kUnknown;
  }
  return type.component(0) ? Role::kConstrained : Role::kUnknown;
}

Role RoleOfPointer(Use use) {
  const Inst user = use.user();
  // An argument must be a variable or a parameter, unless capabilities say otherwise.
  const bool takes_any = user.Is(Op::OpLoad, Op::OpStore, Op::OpCopyObject) || user.IsAccessChain();
  return takes_any && use.position() == at::OpLoad::kPointer && HasCommonStorageClass(use.value())
             ? Role::kConstrained
             : Role::kUnknown;
}

Role RoleInImageAccess(Inst user, uint32_t position) {
  if (position == at::OpImageRead::kCoordinate) {
    // Vulkan reads an input attachment only at a constant (0, 0).
    const Type image = user.operand(at::OpImageRead::kImage).type();
    const bool is_attachment =
        image.Is(Op::OpTypeImage) &&
        image.word(at::OpTypeImage::kDim) == static_cast<uint32_t>(spv::Dim::SubpassData);
    return is_attachment ? Role::kUnknown : Role::kConstrained;
  }
  // A gather's component must be constant, and so must a kernel's level of detail.
  if (user.Is(Op::OpImageGather, Op::OpImageSparseGather) ||
      !user.module().Has(spv::Capability::Shader)) {
    return Role::kUnknown;
  }
  // A texel or a depth reference comes before the mask. Of what follows it, offsets and scopes have
  // rules of their own.
  using Mask = spv::ImageOperandsMask;
  constexpr auto kComputable =
      static_cast<uint32_t>(Mask::Bias | Mask::Lod | Mask::Grad | Mask::Sample | Mask::MinLod);
  for (uint32_t i = 0; i < position; ++i) {
    if (!user.IsIdWord(i) && (user.word(i) & ~kComputable) != 0) return Role::kUnknown;
  }
  return Role::kConstrained;
}

Role RoleOfData(Inst user, uint32_t position) {
  const auto free_below = [position](uint32_t first_constrained) {
    return position < first_constrained ? Role::kFree : Role::kConstrained;
  };
  switch (user.opcode()) {
    case Op::OpStore:
    case Op::OpPhi:
    case Op::OpReturnValue:
    case Op::OpFunctionCall:
      return Role::kFree;
    case Op::OpBranchConditional:
    case Op::OpSwitch:
    case Op::OpSDiv:
    case Op::OpSRem:
    case Op::OpSMod:
    case Op::OpConvertFToS:
    case Op::OpConvertFToU:
      return Role::kConstrained;
    case Op::OpUDiv:
    case Op::OpUMod:
    case Op::OpFDiv:
    case Op::OpFRem:
    case Op::OpFMod:
      return free_below(at::OpUDiv::kOperand2);
    case Op::OpShiftLeftLogical:
    case Op::OpShiftRightLogical:
    case Op::OpShiftRightArithmetic:
      return free_below(at::OpShiftLeftLogical::kShift);
    case Op::OpBitFieldInsert:
      return free_below(at::OpBitFieldInsert::kOffset);
    case Op::OpBitFieldSExtract:
    case Op::OpBitFieldUExtract:
      return free_below(at::OpBitFieldSExtract::kOffset);
    case Op::OpVectorExtractDynamic:
      return free_below(at::OpVectorExtractDynamic::kIndex);
    case Op::OpVectorInsertDynamic:
      return free_below(at::OpVectorInsertDynamic::kIndex);
    case Op::OpAccessChain:
    case Op::OpInBoundsAccessChain:
      return RoleOfIndex(user, position);
    case Op::OpExtInst: {
      const bool is_glsl = user.operand(at::OpExtInst::kSet).StringAt(0) == "GLSL.std.450";
      return is_glsl ? Role::kConstrained : Role::kUnknown;
    }
    default:
      break;
  }
  if (!IsCoreOpcode(user.opcode())) return Role::kUnknown;
  switch (ClassOf(user.opcode())) {
    case OpcodeClass::kArithmetic:
    case OpcodeClass::kBit:
    case OpcodeClass::kComposite:
    case OpcodeClass::kConversion:
    case OpcodeClass::kDerivative:
    case OpcodeClass::kRelationalAndLogical:
      return Role::kFree;
    case OpcodeClass::kAtomic:
      return Role::kConstrained;
    case OpcodeClass::kImage:
      return RoleInImageAccess(user, position);
    default:
      return Role::kUnknown;
  }
}

}  // namespace

bool PromisesSomethingOfItsOperands(Inst inst) {
  if (inst.annotations().empty()) return false;
  return HasDecoration(inst, spv::Decoration::NoSignedWrap) ||
         HasDecoration(inst, spv::Decoration::NoUnsignedWrap) ||
         HasDecoration(inst, spv::Decoration::FPFastMathMode);
}

Role RoleOf(const TypeTraits& types, Use use) {
  const Inst user = use.user();
  const uint32_t position = use.position();
  if (!use.value().IsValue() || !user.block() || user.IsVariable() || user.IsMerge() ||
      (position < 32 && (ScopeAndSemanticsOperands(user.opcode()) >> position & 1))) {
    return Role::kFixed;
  }
  const Type type = use.value().type();
  if (type.is_pointer()) return RoleOfPointer(use);
  if (!types.Of(type).is_data() || types.Of(user.type()).Has(Traits::kExotic))
    return Role::kUnknown;
  if (user.Is(Op::OpStore) && position != at::OpStore::kObject) return Role::kFixed;
  const Role role = RoleOfData(user, position);
  const bool makes_an_address = types.Of(user.type()).Has(Traits::kPointer | Traits::kOpaque);
  return role == Role::kFree && (makes_an_address || PromisesSomethingOfItsOperands(user))
             ? Role::kConstrained
             : role;
}

bool IgnoresSignedness(Use use) {
  const Inst user = use.user();
  return user.IsAccessChain() ||
         user.Is(Op::OpSNegate, Op::OpNot, Op::OpIAdd, Op::OpISub, Op::OpIMul, Op::OpSDiv,
                 Op::OpSRem, Op::OpSMod, Op::OpShiftLeftLogical, Op::OpShiftRightLogical,
                 Op::OpShiftRightArithmetic, Op::OpBitwiseOr, Op::OpBitwiseXor, Op::OpBitwiseAnd,
                 Op::OpIEqual, Op::OpINotEqual, Op::OpULessThan, Op::OpSLessThan,
                 Op::OpUGreaterThan, Op::OpSGreaterThan, Op::OpULessThanEqual, Op::OpSLessThanEqual,
                 Op::OpUGreaterThanEqual, Op::OpSGreaterThanEqual);
}

}  // namespace morph
