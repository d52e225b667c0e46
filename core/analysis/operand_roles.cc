#include "core/analysis/operand_roles.h"

#include <cstdint>

#include "core/analysis/pointers.h"
#include "core/analysis/type_traits.h"
#include "core/ir/decorations.h"
#include "core/ir/module.h"
#include "core/semantics/table.h"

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
  if (const semantics::Row* row = RowOf(semantics::Opcode::Of(user))) {
    const uint32_t operand = position - semantics::FirstOperand(user.opcode());
    return row->domain.Restricts(operand) ? Role::kConstrained : Role::kFree;
  }
  switch (user.opcode()) {
    case Op::OpStore:
    case Op::OpPhi:
    case Op::OpReturnValue:
    case Op::OpFunctionCall:
      return Role::kFree;
    case Op::OpBranchConditional:
    case Op::OpSwitch:
      return Role::kConstrained;
    case Op::OpAccessChain:
    case Op::OpInBoundsAccessChain:
      return RoleOfIndex(user, position);
    case Op::OpExtInst:
      return semantics::Opcode::Of(user).function != GLSLstd450Bad ? Role::kConstrained
                                                                   : Role::kUnknown;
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
  const semantics::Row* row = semantics::RowOf(user.opcode());
  return user.IsAccessChain() || (row != nullptr && (row->traits & semantics::Row::kAnySign));
}

}  // namespace morph
