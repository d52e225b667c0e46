#include "passes/operations/known_operations.h"

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/base/no_destructor.h"
#include "passes/operations/sources.h"
#include "spirv/unified1/GLSL.std.450.h"

namespace morph {
namespace {

bool Ints(Type type) { return type.scalar().is_int(); }
bool UnsignedInts(Type type) { return Ints(type) && !type.scalar().is_signed(); }
bool Words(Type type) {
  return Ints(type) && type.scalar().width() == 32 && type.module().Has(spv::Capability::Shader);
}
bool Floats(Type type) { return type.scalar().is_float(); }
bool Bools(Type type) { return type.scalar().is_bool(); }
bool Numbers(Type type) { return !Bools(type); }
bool Vectors(Type type) { return type.is_vector(); }
bool FloatVectors(Type type) { return Floats(type) && Vectors(type); }
bool BoolVectors(Type type) { return Bools(type) && Vectors(type); }

// One that the module may compute with, or 0.
uint32_t PickWidth(PassRun& run, Op kind, uint32_t other_than = 0) {
  std::array widths = {8u, 16u, 32u, 64u};
  run.random().Shuffle(widths);
  for (uint32_t width : widths) {
    if (width != other_than && CanComputeWith(run.module(), kind, width)) return width;
  }
  return 0;
}

bool PickSign(PassRun& run) {
  return !run.module().Has(spv::Capability::Kernel) && run.random().Coin();
}

Type Same(PassRun&, Type type) { return type; }
Type ItsScalar(PassRun&, Type type) { return type.scalar(); }
Type ItsBools(PassRun& run, Type type) { return ShapedLike(run, type, BoolType(run)); }

template <bool MayBeSigned>
Type OtherInts(PassRun& run, Type type) {
  const uint32_t width = PickWidth(run, Op::OpTypeInt, Ints(type) ? type.scalar().width() : 0);
  return ShapedLike(run, type, IntType(run, width, MayBeSigned && PickSign(run)));
}

Type OtherFloats(PassRun& run, Type type) {
  const uint32_t width = PickWidth(run, Op::OpTypeFloat, Floats(type) ? type.scalar().width() : 0);
  return ShapedLike(run, type, FloatType(run, width));
}

// As many bits in all, perhaps in another number of lanes.
Type SameSize(PassRun& run, Type type) {
  const Op kind = run.random().Percent(70) ? Op::OpTypeInt : Op::OpTypeFloat;
  const uint32_t width = PickWidth(run, kind);
  const uint32_t size = LaneCount(type) * type.scalar().width();
  if (width == 0 || size % width != 0 || size / width > 4) return run.module().type(0);
  Type other = kind == Op::OpTypeInt ? IntType(run, width, PickSign(run)) : FloatType(run, width);
  if (size > width) other = VectorType(run, other, size / width);
  return other == type ? run.module().type(0) : other;
}

}  // namespace

// Float division, roots and the elementary functions are left out: Vulkan never makes them exact.
absl::Span<const OperationGroup> OperationGroups() {
  using enum Op;
  // clang-format off
  static const absl::NoDestructor<std::vector<OperationGroup>> groups({
      {12, Ints, "TT", Same, {OpIAdd, OpISub, OpIMul}},
      {9, Ints, "TT", Same, {OpSDiv, OpSDiv, OpSRem, OpSMod}},
      {6, UnsignedInts, "TT", Same, {OpUDiv, OpUMod}},
      {8, Ints, "TT", Same, {OpBitwiseAnd, OpBitwiseOr, OpBitwiseXor}},
      {9, Ints, "Tn", Same, {OpShiftLeftLogical, OpShiftRightLogical, OpShiftRightArithmetic}},
      {6, Ints, "T", Same, {OpSNegate, OpSNegate, OpNot, OpNot, GLSLstd450SAbs, GLSLstd450SSign}},
      {4, Ints, "TT", Same, {GLSLstd450UMin, GLSLstd450UMax, GLSLstd450SMin, GLSLstd450SMax}},
      {2, Ints, "TTT", Same, {GLSLstd450UClamp, GLSLstd450SClamp}},
      {4, Words, "T", Same,
       {OpBitCount, OpBitReverse, GLSLstd450FindILsb, GLSLstd450FindSMsb, GLSLstd450FindUMsb}},
      {3, Words, "Tff", Same, {OpBitFieldSExtract, OpBitFieldUExtract}},
      {1, Words, "TTff", Same, {OpBitFieldInsert}},
      {7, Ints, "TT", ItsBools,
       {OpIEqual, OpINotEqual, OpULessThan, OpULessThanEqual, OpUGreaterThan, OpUGreaterThanEqual,
        OpSLessThan, OpSLessThanEqual, OpSGreaterThan, OpSGreaterThanEqual}},
      {3, Ints, "T", OtherInts<true>, {OpSConvert}},
      {3, Ints, "T", OtherInts<false>, {OpUConvert}},
      {4, Ints, "T", OtherFloats, {OpConvertSToF, OpConvertUToF}},

      {24, Floats, "TT", Same, {OpFAdd, OpFSub, OpFMul}},
      {6, Floats, "TT", Same, {OpFRem, OpFMod}},
      {4, Floats, "T", Same, {OpFNegate}},
      {10, Floats, "T", Same,
       {GLSLstd450FAbs, GLSLstd450FSign, GLSLstd450Floor, GLSLstd450Ceil, GLSLstd450Trunc,
        GLSLstd450Round, GLSLstd450RoundEven, GLSLstd450Fract}},
      {5, Floats, "TT", Same,
       {GLSLstd450FMin, GLSLstd450FMax, GLSLstd450NMin, GLSLstd450NMax, GLSLstd450Step}},
      {6, Floats, "TTT", Same, {GLSLstd450FClamp, GLSLstd450NClamp, GLSLstd450FMix, GLSLstd450Fma}},
      {10, Floats, "TT", ItsBools,
       {OpFOrdEqual, OpFOrdNotEqual, OpFOrdLessThan, OpFOrdLessThanEqual, OpFOrdGreaterThan,
        OpFOrdGreaterThanEqual, OpFUnordEqual, OpFUnordNotEqual, OpFUnordLessThan,
        OpFUnordLessThanEqual, OpFUnordGreaterThan, OpFUnordGreaterThanEqual}},
      {4, Floats, "T", OtherFloats, {OpFConvert}},
      {3, Floats, "T", OtherInts<true>, {OpConvertFToS}},
      {3, Floats, "T", OtherInts<false>, {OpConvertFToU}},
      {5, FloatVectors, "TT", ItsScalar, {OpDot}},
      {5, FloatVectors, "Ts", Same, {OpVectorTimesScalar}},

      {10, Bools, "TT", Same, {OpLogicalAnd, OpLogicalOr, OpLogicalEqual, OpLogicalNotEqual}},
      {4, Bools, "T", Same, {OpLogicalNot}},
      {4, BoolVectors, "T", ItsScalar, {OpAny, OpAll}},

      {4, Numbers, "T", SameSize, {OpBitcast}},
      {2, [](Type) { return true; }, "bTT", Same, {OpSelect}},
      {2, Vectors, "Ti", ItsScalar, {OpVectorExtractDynamic}},
      {2, Vectors, "Tsi", Same, {OpVectorInsertDynamic}},
  });
  // clang-format on
  return *groups;
}

SmallVector<semantics::Opcode> InversesOf(semantics::Opcode opcode) {
  using enum Op;
  static constexpr std::pair<semantics::Opcode, semantics::Opcode> kPairs[] = {
      {OpIAdd, OpISub},
      {OpIMul, OpSDiv},
      {OpIMul, OpUDiv},
      {OpIMul, OpSRem},
      {OpIMul, OpUMod},
      {OpShiftLeftLogical, OpShiftRightLogical},
      {OpShiftLeftLogical, OpShiftRightArithmetic},
      {OpBitwiseAnd, OpBitwiseOr},
      {OpBitwiseXor, OpBitwiseXor},
      {OpSNegate, OpSNegate},
      {OpNot, OpNot},
      {OpBitReverse, OpBitReverse},
      {GLSLstd450SMin, GLSLstd450SMax},
      {GLSLstd450UMin, GLSLstd450UMax},
      {OpFAdd, OpFSub},
      {OpFNegate, OpFNegate},
      {GLSLstd450FMin, GLSLstd450FMax},
      {OpLogicalAnd, OpLogicalOr},
      {OpLogicalNot, OpLogicalNot},
      {OpSConvert, OpSConvert},
      {OpUConvert, OpUConvert},
      {OpSConvert, OpUConvert},
      {OpFConvert, OpFConvert},
      {OpConvertSToF, OpConvertFToS},
      {OpConvertUToF, OpConvertFToU},
      {OpBitcast, OpBitcast},
  };
  SmallVector<semantics::Opcode> inverses;
  for (const auto& [one, other] : kPairs) {
    if (one == opcode || other == opcode) inverses.push_back(one == opcode ? other : one);
  }
  return inverses;
}

}  // namespace morph
