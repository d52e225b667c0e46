#include "core/rules/instruction_types.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "core/context.h"
#include "core/ir/decorations.h"
#include "core/ir/module.h"
#include "core/rules/calls.h"
#include "core/rules/glsl_functions.h"
#include "core/rules/memory.h"

namespace morph {
namespace {

using spv::Capability;

uint32_t Lanes(Type type) { return type.is_vector() ? type.component_count() : 1; }
uint32_t Width(Type type) { return type.scalar().width(); }
bool IsInt(Type type) { return type.scalar().is_int(); }
bool IsUnsigned(Type type) { return IsInt(type) && !type.scalar().is_signed(); }
bool IsFloat(Type type) { return type.scalar().is_float(); }
bool IsBool(Type type) { return type.scalar().is_bool(); }
bool IsMatrix(Type type) { return type.Is(Op::OpTypeMatrix); }
bool AreAlikeInts(Type a, Type b) {
  return IsInt(a) && IsInt(b) && Lanes(a) == Lanes(b) && Width(a) == Width(b);
}

// An instruction, taken apart.
struct Parts {
  Type type(uint32_t position) const { return context.module().type(values[position].type_id()); }
  // The first operands are of these kinds, and all others are of the last kind.
  bool IsLike(std::string_view first, char rest) const {
    return kinds.starts_with(first) &&
           kinds.find_first_not_of(rest, first.size()) == std::string::npos;
  }
  SmallVector<uint32_t> WordsFrom(uint32_t position) const {
    SmallVector<uint32_t> words;
    for (; position < kinds.size(); ++position) words.push_back(inst.operands[position].value);
    return words;
  }

  const Context& context;
  const NewInst& inst;
  Type result;
  // For each operand: 'v' for plain data, 'p' for a plain pointer, 'l' for a literal, or '?'.
  std::string kinds = {};
  SmallVector<Inst> values = {};
};

bool FitsUnary(const Module& module, Op opcode, Type result, Type a) {
  const bool has_same_lanes = Lanes(result) == Lanes(a);
  const bool resizes = has_same_lanes && Width(result) != Width(a);
  switch (opcode) {
    case Op::OpCopyObject:
      return a == result;
    case Op::OpFNegate:
      return a == result && IsFloat(a);
    case Op::OpLogicalNot:
      return a == result && IsBool(a);
    case Op::OpSNegate:
    case Op::OpNot:
      return AreAlikeInts(result, a);
    // Vulkan has the bit instructions for 32 bits only.
    case Op::OpBitCount:
      return AreAlikeInts(result, a) && Width(a) == 32;
    case Op::OpBitReverse:
      return a == result && IsInt(a) && Width(a) == 32 && module.Has(Capability::Shader);
    case Op::OpAny:
    case Op::OpAll:
      return result.is_bool() && a.is_vector() && IsBool(a);
    case Op::OpIsNan:
    case Op::OpIsInf:
      return IsBool(result) && IsFloat(a) && has_same_lanes;
    case Op::OpConvertFToU:
      return IsUnsigned(result) && IsFloat(a) && has_same_lanes;
    case Op::OpConvertFToS:
      return IsInt(result) && IsFloat(a) && has_same_lanes;
    case Op::OpConvertSToF:
    case Op::OpConvertUToF:
      return IsFloat(result) && IsInt(a) && has_same_lanes;
    case Op::OpUConvert:
      return IsUnsigned(result) && IsInt(a) && resizes;
    case Op::OpSConvert:
      return IsInt(result) && IsInt(a) && resizes;
    case Op::OpFConvert:
      return IsFloat(result) && IsFloat(a) && resizes;
    case Op::OpBitcast:
      return a != result && Width(a) > 0 && Lanes(a) * Width(a) == Lanes(result) * Width(result);
    case Op::OpTranspose:
      return IsMatrix(result) && IsMatrix(a) && Lanes(a.component(0)) == result.component_count() &&
             Lanes(result.component(0)) == a.component_count() &&
             result.component(0).scalar() == a.component(0).scalar();
    default:
      return ClassOf(opcode) == OpcodeClass::kDerivative && a == result && IsFloat(a) &&
             Width(a) == 32 &&
             module.Has(opcode <= Op::OpFwidth ? Capability::Shader
                                               : Capability::DerivativeControl);
  }
}

// Whether `vector` has an element for each column of the matrix.
bool IsRowOf(Type matrix, Type vector) {
  return IsMatrix(matrix) && Lanes(vector) == matrix.component_count() &&
         vector.scalar() == matrix.component(0).scalar();
}

bool FitsBinary(Op opcode, Type result, Type a, Type b) {
  const bool all_equal = a == result && b == result;
  const bool compares = IsBool(result) && Lanes(result) == Lanes(a);
  if (opcode >= Op::OpIEqual && opcode <= Op::OpSLessThanEqual) {
    return compares && AreAlikeInts(a, b);
  }
  if (opcode >= Op::OpFOrdEqual && opcode <= Op::OpFUnordGreaterThanEqual) {
    return compares && a == b && IsFloat(a);
  }
  switch (opcode) {
    case Op::OpFAdd:
    case Op::OpFSub:
    case Op::OpFMul:
    case Op::OpFDiv:
    case Op::OpFRem:
    case Op::OpFMod:
      return all_equal && IsFloat(a);
    case Op::OpLogicalEqual:
    case Op::OpLogicalNotEqual:
    case Op::OpLogicalOr:
    case Op::OpLogicalAnd:
      return all_equal && IsBool(a);
    case Op::OpUDiv:
    case Op::OpUMod:
      return all_equal && IsUnsigned(a);
    case Op::OpIAdd:
    case Op::OpISub:
    case Op::OpIMul:
    case Op::OpSDiv:
    case Op::OpSRem:
    case Op::OpSMod:
    case Op::OpBitwiseOr:
    case Op::OpBitwiseXor:
    case Op::OpBitwiseAnd:
      return AreAlikeInts(result, a) && AreAlikeInts(result, b);
    case Op::OpShiftLeftLogical:
    case Op::OpShiftRightLogical:
    case Op::OpShiftRightArithmetic:
      return AreAlikeInts(result, a) && IsInt(b) && Lanes(b) == Lanes(a);
    case Op::OpIAddCarry:
    case Op::OpISubBorrow:
    case Op::OpUMulExtended:
    case Op::OpSMulExtended:
      return result.is_struct() && result.component_count() == 2 && a == b &&
             result.component(0) == a && result.component(1) == a &&
             (opcode == Op::OpSMulExtended ? IsInt(a) : IsUnsigned(a));
    case Op::OpVectorExtractDynamic:
      return a.is_vector() && result == a.scalar() && b.is_int();
    case Op::OpDot:
      return a == b && a.is_vector() && result == a.scalar() && result.is_float();
    case Op::OpVectorTimesScalar:
      return a == result && a.is_vector() && b == a.scalar() && b.is_float();
    case Op::OpMatrixTimesScalar:
      return a == result && IsMatrix(a) && b == a.component(0).scalar();
    case Op::OpVectorTimesMatrix:
      return IsRowOf(b, result) && a == b.component(0);
    case Op::OpMatrixTimesVector:
      return IsRowOf(a, b) && result == a.component(0);
    case Op::OpOuterProduct:
      return IsRowOf(result, b) && a == result.component(0);
    case Op::OpMatrixTimesMatrix:
      return IsMatrix(result) && IsMatrix(b) && IsRowOf(a, b.component(0)) &&
             result.component(0) == a.component(0) &&
             result.component_count() == b.component_count();
    default:
      return false;
  }
}

bool FitsSelect(const Parts& parts) {
  if (parts.kinds != "vvv") return false;
  const Type condition = parts.type(at::OpSelect::kCondition);
  const Type result = parts.result;
  const bool goes_by_lane = result.scalar().is_scalar() && Lanes(condition) == Lanes(result);
  return IsBool(condition) && parts.type(at::OpSelect::kObject1) == result &&
         parts.type(at::OpSelect::kObject2) == result &&
         (goes_by_lane ||
          (condition.is_bool() && parts.context.module().version() >= Version(1, 4)));
}

// The bases come before the offset and the count.
bool FitsBitField(const Parts& parts, uint32_t bases) {
  return parts.kinds == std::string(bases + 2, 'v') && IsInt(parts.result) &&
         Width(parts.result) == 32 && parts.type(0) == parts.result &&
         parts.type(bases - 1) == parts.result && parts.type(bases).is_int() &&
         parts.type(bases + 1).is_int() && parts.context.module().Has(Capability::Shader);
}

bool FitsConstruct(const Parts& parts) {
  const Type result = parts.result;
  if (!parts.IsLike(result.is_vector() ? "vv" : "v", 'v')) return false;
  uint32_t filled = 0;
  for (uint32_t i = 0; i < parts.kinds.size(); ++i) {
    const Type part = parts.type(i);
    if ((result.is_vector() ? part.scalar() : part) != result.component(filled)) return false;
    filled += result.is_vector() ? Lanes(part) : 1;
  }
  return filled == result.component_count();
}

bool FitsShuffle(const Parts& parts) {
  if (!parts.IsLike("vv", 'l')) return false;
  const Type a = parts.type(at::OpVectorShuffle::kVector1);
  const Type b = parts.type(at::OpVectorShuffle::kVector2);
  const SmallVector<uint32_t> lanes = parts.WordsFrom(at::OpVectorShuffle::kComponents);
  const auto is_alike = [&](Type type) {
    return type.is_vector() && type.scalar() == parts.result.scalar();
  };
  return is_alike(a) && is_alike(b) && is_alike(parts.result) &&
         lanes.size() == Lanes(parts.result) && std::ranges::max(lanes) < Lanes(a) + Lanes(b);
}

bool FitsAccessChain(const Parts& parts) {
  if (!parts.IsLike("p", 'v') || parts.kinds.size() > kMaxIndices) return false;
  const Type base = parts.type(at::OpAccessChain::kBase);
  Type type = base.pointee();
  for (uint32_t i = at::OpAccessChain::kIndexes; i < parts.kinds.size(); ++i) {
    const Inst index = parts.values[i];
    const uint32_t width = parts.type(i).width();
    // Indices are signed, so the last must fit in one bit less.
    if (!parts.type(i).is_int() || uint64_t{type.component_count() - 1} >> (width - 1) != 0 ||
        index.ConstantBits() >= type.component_count() ||
        (type.is_struct() && !(index.Is(Op::OpConstant) && width == 32))) {
      return false;
    }
    type = type.component(index.ConstantBits());
  }
  return IsPlainPointer(parts.context, parts.result) && parts.result.pointee() == type &&
         parts.result.storage_class() == base.storage_class();
}

bool FitsVariable(const Parts& parts) {
  const Inst initializer = parts.values.back();
  return (parts.kinds == "l" ||
          (parts.kinds == "lv" && CheckInitializer(initializer, parts.result).is_certain())) &&
         IsPlainPointer(parts.context, parts.result) &&
         parts.result.storage_class() == spv::StorageClass::Function &&
         parts.inst.operands.front().value == static_cast<uint32_t>(spv::StorageClass::Function);
}

bool FitsGlslFunction(const Parts& parts) {
  if (!parts.IsLike("?lv", 'v') || !IsGlslImport(parts.values.front())) return false;
  SmallVector<Type> arguments;
  for (uint32_t i = at::OpExtInst::kInstruction + 1; i < parts.kinds.size(); ++i) {
    arguments.push_back(parts.type(i));
  }
  return FitsGlslSignature(parts.inst.operands[at::OpExtInst::kInstruction].value, parts.result,
                           arguments);
}

bool FitsCall(const Parts& parts) {
  const Inst callee = parts.values.front();
  return parts.kinds.find_first_of("l?", 1) == std::string::npos && callee.Is(Op::OpFunction) &&
         callee.type_id() == parts.inst.type &&
         CheckArguments(parts.context, callee.function(), absl::MakeSpan(parts.values).subspan(1))
             .is_certain();
}

// Only GLSL's barrier(), which every memory model allows.
bool FitsBarrier(const Parts& parts) {
  constexpr auto kScope = static_cast<uint32_t>(spv::Scope::Workgroup);
  constexpr auto kSemantics = static_cast<uint32_t>(spv::MemorySemanticsMask::AcquireRelease |
                                                    spv::MemorySemanticsMask::WorkgroupMemory);
  const auto is = [&](uint32_t position, uint32_t value) {
    return parts.type(position).is_int() && parts.type(position).width() == 32 &&
           parts.values[position].ConstantBits() == value;
  };
  return parts.kinds == "vvv" && is(at::OpControlBarrier::kExecution, kScope) &&
         is(at::OpControlBarrier::kMemory, kScope) &&
         is(at::OpControlBarrier::kSemantics, kSemantics);
}

bool FitsOperation(const Parts& parts) {
  const Op opcode = parts.inst.opcode;
  const Type result = parts.result;
  const auto has_part = [&](uint32_t composite, Type part) {
    return parts.kinds.size() <= kMaxIndices &&
           parts.type(composite).ComponentAt(parts.WordsFrom(composite + 1)) == part;
  };
  switch (opcode) {
    case Op::OpLoad:
      return parts.kinds == "p" && parts.type(at::OpLoad::kPointer).pointee() == result;
    case Op::OpSelect:
      return FitsSelect(parts);
    case Op::OpBitFieldInsert:
      return FitsBitField(parts, at::OpBitFieldInsert::kOffset);
    case Op::OpBitFieldSExtract:
    case Op::OpBitFieldUExtract:
      return FitsBitField(parts, at::OpBitFieldUExtract::kOffset);
    case Op::OpVectorInsertDynamic:
      return parts.kinds == "vvv" && result.is_vector() &&
             parts.type(at::OpVectorInsertDynamic::kVector) == result &&
             parts.type(at::OpVectorInsertDynamic::kComponent) == result.scalar() &&
             parts.type(at::OpVectorInsertDynamic::kIndex).is_int();
    case Op::OpVectorShuffle:
      return FitsShuffle(parts);
    case Op::OpCompositeConstruct:
      return FitsConstruct(parts);
    case Op::OpCompositeExtract:
      return parts.IsLike("vl", 'l') && has_part(at::OpCompositeExtract::kComposite, result);
    case Op::OpCompositeInsert:
      return parts.IsLike("vvl", 'l') && parts.type(at::OpCompositeInsert::kComposite) == result &&
             has_part(at::OpCompositeInsert::kComposite,
                      parts.type(at::OpCompositeInsert::kObject));
    case Op::OpExtInst:
      return FitsGlslFunction(parts);
    default:
      if (parts.kinds == "vv") return FitsBinary(opcode, result, parts.type(0), parts.type(1));
      return parts.kinds == "v" && FitsUnary(parts.context.module(), opcode, result, parts.type(0));
  }
}

char KindOf(const Context& context, Operand word, Inst value) {
  if (word.kind == WordKind::kLiteral) return 'l';
  const Type type = context.module().type(value.Is(Op::OpFunction) ? 0 : value.type_id());
  if (IsPlain(context, type)) return 'v';
  return IsPlainPointer(context, type) && !value.Is(Op::OpUndef, Op::OpConstantNull) ? 'p' : '?';
}

}  // namespace

bool IsPlain(const Context& context, Type type) { return context.TraitsOf(type).flags == 0; }

bool IsPlainPointer(const Context& context, Type type) {
  return (type.storage_class() == spv::StorageClass::Function ||
          type.storage_class() == spv::StorageClass::Private) &&
         IsPlain(context, type.pointee()) && !IsDecorated(type);
}

bool IsWellTyped(const Context& context, const NewInst& inst, DefinitionOf def) {
  Parts parts = {context, inst, context.module().type(inst.type)};
  for (Operand word : inst.operands) {
    parts.values.push_back(def(word.kind == WordKind::kId ? word.value : 0));
    parts.kinds += KindOf(context, word, parts.values.back());
  }
  const bool has_result = inst.opcode != Op::OpStore && inst.opcode != Op::OpControlBarrier;
  if (inst.operands.empty() || (inst.result != 0) != has_result || (inst.type != 0) != has_result) {
    return false;
  }
  switch (inst.opcode) {
    case Op::OpStore:
      return parts.kinds == "pv" &&
             parts.type(at::OpStore::kPointer).pointee() == parts.type(at::OpStore::kObject);
    case Op::OpControlBarrier:
      return FitsBarrier(parts);
    case Op::OpVariable:
      return FitsVariable(parts);
    case Op::OpAccessChain:
    case Op::OpInBoundsAccessChain:
      return FitsAccessChain(parts);
    case Op::OpFunctionCall:
      return FitsCall(parts);
    default:
      return IsPlain(context, parts.result) && FitsOperation(parts);
  }
}

}  // namespace morph
