#include "core/analysis/type_traits.h"

#include <algorithm>
#include <cstdint>
#include <limits>

#include "core/ir/decorations.h"
#include "core/ir/module.h"

namespace morph {
namespace {

using spv::Capability;

uint32_t NumberFlags(Type type) {
  if (!type.is_number()) return Traits::kExotic;
  if (CanComputeWith(type.module(), type.opcode(), type.width())) return 0;
  return type.width() == 8 || type.width() == 16 ? Traits::kStorageOnly : Traits::kExotic;
}

uint32_t OwnFlags(Type type) {
  const uint32_t count = type.component_count();
  switch (type.opcode()) {
    case Op::OpTypeVoid:
    case Op::OpTypeFunction:
      return Traits::kNotData;
    case Op::OpTypeBool:
    case Op::OpTypeMatrix:
      return 0;
    case Op::OpTypeInt:
    case Op::OpTypeFloat:
      return NumberFlags(type);
    case Op::OpTypeVector:
      return IsVectorSize(type.module(), count) ? 0 : Traits::kExotic;
    case Op::OpTypeArray:
      return count == 0 ? Traits::kUnknownLength : 0;
    case Op::OpTypeRuntimeArray:
      return Traits::kRuntimeArray;
    case Op::OpTypeStruct:
      return count == 0 ? Traits::kEmptyStruct : 0;
    case Op::OpTypePointer:
      return Traits::kPointer;
    case Op::OpTypeImage:
    case Op::OpTypeSampler:
    case Op::OpTypeSampledImage:
    case Op::OpTypeAccelerationStructureKHR:
      return Traits::kOpaque;
    default:
      return Traits::kExotic;
  }
}

uint32_t FlagOf(spv::Decoration decoration) {
  switch (decoration) {
    case spv::Decoration::Offset:
    case spv::Decoration::ArrayStride:
    case spv::Decoration::MatrixStride:
    case spv::Decoration::RowMajor:
    case spv::Decoration::ColMajor:
      return Traits::kExplicitLayout;
    case spv::Decoration::Block:
    case spv::Decoration::BufferBlock:
      return Traits::kBlock;
    case spv::Decoration::BuiltIn:
      return Traits::kBuiltIn;
    case spv::Decoration::Volatile:
      return Traits::kVolatile;
    case spv::Decoration::NonWritable:
      return Traits::kNonWritable;
    case spv::Decoration::NonReadable:
      return Traits::kNonReadable;
    case spv::Decoration::RelaxedPrecision:
      return Traits::kRelaxedPrecision;
    default:
      return Traits::kOtherDecoration;
  }
}

}  // namespace

bool CanComputeWith(const Module& module, Op kind, uint32_t width) {
  const bool is_int = kind == Op::OpTypeInt;
  switch (width) {
    case 8:
      return is_int && module.Has(Capability::Int8);
    case 16:
      return module.Has(is_int ? Capability::Int16 : Capability::Float16);
    case 64:
      return module.Has(is_int ? Capability::Int64 : Capability::Float64);
    default:
      return width == 32;
  }
}

bool IsVectorSize(const Module& module, uint32_t count) {
  return (count >= 2 && count <= 4) ||
         ((count == 8 || count == 16) && module.Has(Capability::Vector16));
}

TypeTraits::TypeTraits(const Module& module) {
  for (Inst inst : module.globals()) {
    if (const Type type = inst.AsType()) Analyse(type);
  }
}

void TypeTraits::OnAdded(Inst inst) {
  if (inst.function()) return;
  if (const Type type = inst.AsType()) Analyse(type);
  // A decoration reaches every type that holds its target. Steps seldom add one.
  if (ClassOf(inst.opcode()) == OpcodeClass::kAnnotation &&
      inst.operand(at::OpDecorate::kTarget).AsType()) {
    *this = TypeTraits(inst.module());
  }
}

void TypeTraits::OnChanged(Inst inst) { OnAdded(inst); }

void TypeTraits::Analyse(Type type) {
  Traits traits = {.flags = OwnFlags(type)};
  for (const Decoration& decoration : DecorationsOf(type)) traits.flags |= FlagOf(decoration.kind);
  uint64_t size = 1;
  if (type.is_composite() || type.Is(Op::OpTypeRuntimeArray)) {
    size = 0;
    for (uint32_t i = 0; i < (type.is_struct() ? type.component_count() : 1); ++i) {
      const Traits part = Of(type.component(i));
      // A member may be a pointer that is declared further down.
      traits.flags |= type.component(i).is_pointer() ? Traits::kPointer : part.flags;
      if (type.component(i).is_pointer()) continue;
      traits.depth = std::max(traits.depth, part.depth + 1);
      size += uint64_t{part.size} * (type.is_struct() ? 1 : type.component_count());
    }
  }
  traits.size = std::min<uint64_t>(size, std::numeric_limits<uint32_t>::max());
  if (type.index() >= traits_.size()) traits_.resize(type.index() + 1);
  traits_[type.index()] = traits;
}

}  // namespace morph
