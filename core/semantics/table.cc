#include "core/semantics/table.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>
#include <iterator>

#include "core/ir/decorations.h"
#include "core/semantics/conversions.h"
#include "core/semantics/domains.h"
#include "core/semantics/elementary_functions.h"
#include "core/semantics/floats.h"
#include "core/semantics/integers.h"
#include "core/semantics/linear_algebra.h"
#include "core/semantics/selection.h"

namespace morph::semantics {
namespace {

using enum Op;
using enum Row::Trait;

constexpr const char* kOutOfRange = "a conversion out of range";
constexpr const char* kDotOverflow = "overflow before the accumulation";

// clang-format off
constexpr Row kRows[] = {
    {OpSNegate, OnIntegers<[](Int a) { return -a.u; }>, kTotal, kAnySign,
     &kWraps<[](Wide a, Wide) { return -a; }>},
    {OpIAdd, OnIntegers<[](Int a, Int b) { return a.u + b.u; }>, kTotal, kAnySign,
     &kWraps<[](Wide a, Wide b) { return a + b; }>},
    {OpISub, OnIntegers<[](Int a, Int b) { return a.u - b.u; }>, kTotal, kAnySign,
     &kWraps<[](Wide a, Wide b) { return a - b; }>},
    {OpIMul, OnIntegers<Multiply>, kTotal, kAnySign, &kWraps<ExactProduct>},
    {OpUDiv, OnIntegers<UDiv>, kUnsignedDivision},
    {OpUMod, OnIntegers<UMod>, kUnsignedDivision},
    {OpSDiv, OnIntegers<SDiv>, kSignedDivision, kAnySign},
    {OpSRem, OnIntegers<SRem>, kSignedDivision, kAnySign | kSignedRemainder},
    {OpSMod, OnIntegers<SMod>, kSignedDivision, kAnySign | kSignedRemainder},
    {OpIAddCarry, Extended<[](Int a, Int b) { return Wide{a.u} + b.u; }>},
    {OpISubBorrow, Extended<SubtractWithBorrow>},
    {OpUMulExtended, Extended<[](Int a, Int b) { return UnsignedWide{a.u} * b.u; }>},
    {OpSMulExtended, Extended<[](Int a, Int b) { return Wide{a.s()} * b.s(); }>},
    {OpSDot, DotProduct<true, true>},
    {OpUDot, DotProduct<false, false>},
    {OpSUDot, DotProduct<true, false>},
    {OpSDotAccSat, DotProduct<true, true>,
     AsAWhole(PoisonUnless(DotProductFits<true, true>, kFirst | kSecond, kDotOverflow))},
    {OpUDotAccSat, DotProduct<false, false>,
     AsAWhole(PoisonUnless(DotProductFits<false, false>, kFirst | kSecond, kDotOverflow))},
    {OpSUDotAccSat, DotProduct<true, false>,
     AsAWhole(PoisonUnless(DotProductFits<true, false>, kFirst | kSecond, kDotOverflow))},

    {OpShiftLeftLogical, OnIntegers<[](Int a, Int n) { return a.u << n.u % 64; }>, kShift, kAnySign,
     &kWraps<[](Wide a, Wide n) { return ExactProduct(a, Wide{1} << (n & 63)); }>},
    {OpShiftRightLogical, OnIntegers<[](Int a, Int n) { return a.u >> n.u % 64; }>, kShift, kAnySign},
    {OpShiftRightArithmetic, OnIntegers<[](Int a, Int n) { return a.s() >> n.u % 64; }>, kShift,
     kAnySign},
    {OpBitwiseAnd, OnIntegers<And>, kTotal, kAnySign},
    {OpBitwiseOr, OnIntegers<Or>, kTotal, kAnySign},
    {OpBitwiseXor, OnIntegers<[](Int a, Int b) { return a.u ^ b.u; }>, kTotal, kAnySign},
    {OpNot, OnIntegers<[](Int a) { return ~a.u; }>, kTotal, kAnySign},
    {OpBitFieldInsert, BitFieldInsert, kBitField<2>},
    {OpBitFieldSExtract, BitFieldExtract<true>, kBitField<1>},
    {OpBitFieldUExtract, BitFieldExtract<false>, kBitField<1>},
    {OpBitCount, OnIntegers<[](Int a) { return std::popcount(a.u); }>},
    {OpBitReverse, OnIntegers<[](Int a) { return __builtin_bitreverse64(a.u) >> (64 - a.width); }>},

    {OpLogicalAnd, OnIntegers<And>},
    {OpLogicalOr, OnIntegers<Or>},
    {OpLogicalNot, OnIntegers<[](Int a) { return ~a.u; }>},
    {OpLogicalEqual, OnIntegers<[](Int a, Int b) { return a.u == b.u; }>},
    {OpLogicalNotEqual, OnIntegers<[](Int a, Int b) { return a.u != b.u; }>},
    {OpAny, Fold<Or>},
    {OpAll, Fold<And>},
    {OpIEqual, OnIntegers<[](Int a, Int b) { return a.u == b.u; }>, kTotal, kAnySign},
    {OpINotEqual, OnIntegers<[](Int a, Int b) { return a.u != b.u; }>, kTotal, kAnySign},
    {OpULessThan, OnIntegers<[](Int a, Int b) { return a.u < b.u; }>, kTotal, kAnySign},
    {OpULessThanEqual, OnIntegers<[](Int a, Int b) { return a.u <= b.u; }>, kTotal, kAnySign},
    {OpUGreaterThan, OnIntegers<[](Int a, Int b) { return a.u > b.u; }>, kTotal, kAnySign},
    {OpUGreaterThanEqual, OnIntegers<[](Int a, Int b) { return a.u >= b.u; }>, kTotal, kAnySign},
    {OpSLessThan, OnIntegers<[](Int a, Int b) { return a.s() < b.s(); }>, kTotal, kAnySign},
    {OpSLessThanEqual, OnIntegers<[](Int a, Int b) { return a.s() <= b.s(); }>, kTotal, kAnySign},
    {OpSGreaterThan, OnIntegers<[](Int a, Int b) { return a.s() > b.s(); }>, kTotal, kAnySign},
    {OpSGreaterThanEqual, OnIntegers<[](Int a, Int b) { return a.s() >= b.s(); }>, kTotal, kAnySign},

    {OpSelect, Select},
    {OpVectorExtractDynamic, ExtractDynamic, kLane<1>},
    {OpVectorInsertDynamic, InsertDynamic, kLane<2>},

    {OpFNegate, OnFloats<[](Rules, Real x) { return -x; }>},
    {OpFAdd, OnFloats<[](Rules f, Real a, Real b) { return f.Add(a, b); }>},
    {OpFSub, OnFloats<[](Rules f, Real a, Real b) { return f.Subtract(a, b); }>},
    {OpFMul, OnFloats<[](Rules f, Real a, Real b) { return f.Multiply(a, b); }>},
    {OpFDiv, OnFloats<[](Rules f, Real a, Real b) { return f.Divide(a, b); }>,
     NotFiniteFor(kSecond, IfFloats<[](Real, Real b) { return NotZero(b); }>)},
    {OpFRem, OnFloats<FRem>, kFloatRemainder},
    {OpFMod, OnFloats<FMod>, kFloatRemainder},
    {OpFmaKHR, OnFloats<Fma>},
    {OpIsNan, OnFloats<[](Rules, Real x) { return Result(std::isnan(x.value), ValueDoubts(x)); }>},
    {OpIsInf, OnFloats<[](Rules, Real x) { return Result(std::isinf(x.value), ValueDoubts(x)); }>},
    {OpFOrdEqual, OnFloats<Compare<std::equal_to<>, false>>},
    {OpFUnordEqual, OnFloats<Compare<std::equal_to<>, true>>},
    {OpFOrdNotEqual, OnFloats<Compare<std::not_equal_to<>, false>>},
    {OpFUnordNotEqual, OnFloats<Compare<std::not_equal_to<>, true>>},
    {OpFOrdLessThan, OnFloats<Compare<std::less<>, false>>},
    {OpFUnordLessThan, OnFloats<Compare<std::less<>, true>>},
    {OpFOrdGreaterThan, OnFloats<Compare<std::greater<>, false>>},
    {OpFUnordGreaterThan, OnFloats<Compare<std::greater<>, true>>},
    {OpFOrdLessThanEqual, OnFloats<Compare<std::less_equal<>, false>>},
    {OpFUnordLessThanEqual, OnFloats<Compare<std::less_equal<>, true>>},
    {OpFOrdGreaterThanEqual, OnFloats<Compare<std::greater_equal<>, false>>},
    {OpFUnordGreaterThanEqual, OnFloats<Compare<std::greater_equal<>, true>>},

    {OpVectorTimesScalar, OuterProduct},
    {OpMatrixTimesScalar, OuterProduct},
    {OpOuterProduct, OuterProduct},
    {OpDot, TimesVector},
    {OpMatrixTimesVector, TimesVector},
    {OpVectorTimesMatrix, TimesMatrix},
    {OpMatrixTimesMatrix, TimesMatrix},

    {OpConvertFToU, FloatToInteger<false>, UndefinedUnless(FitsInteger<false>, kFirst, kOutOfRange)},
    {OpConvertFToS, FloatToInteger<true>, UndefinedUnless(FitsInteger<true>, kFirst, kOutOfRange)},
    {OpConvertUToF, IntegerToFloat<false>},
    {OpConvertSToF, IntegerToFloat<true>},
    {OpUConvert, OnIntegers<[](Int a) { return a.u; }>},
    {OpSConvert, OnIntegers<[](Int a) { return a.s(); }>},
    {OpFConvert, FConvert},
    {OpQuantizeToF16, OnFloats<QuantizeToF16>},
    {OpBitcast, Bitcast},

    {GLSLstd450SAbs, OnIntegers<[](Int a) { return a.s() < 0 ? -a.u : a.u; }>},
    {GLSLstd450SSign, OnIntegers<[](Int a) { return (a.s() > 0) - (a.s() < 0); }>},
    {GLSLstd450UMin, OnIntegers<[](Int a, Int b) { return std::min(a.u, b.u); }>},
    {GLSLstd450UMax, OnIntegers<[](Int a, Int b) { return std::max(a.u, b.u); }>},
    {GLSLstd450SMin, OnIntegers<[](Int a, Int b) { return std::min(a.s(), b.s()); }>},
    {GLSLstd450SMax, OnIntegers<[](Int a, Int b) { return std::max(a.s(), b.s()); }>},
    {GLSLstd450UClamp,
     OnIntegers<[](Int x, Int a, Int b) { return std::min(std::max(x.u, a.u), b.u); }>,
     kIntegerBounds<false>},
    {GLSLstd450SClamp,
     OnIntegers<[](Int x, Int a, Int b) { return std::min(std::max(x.s(), a.s()), b.s()); }>,
     kIntegerBounds<true>},
    // It takes only 32 bits, which the validator does not check.
    {GLSLstd450FindILsb, OnIntegers<[](Int a) {
       return Result(HighestBit(a.u & -a.u), a.doubts | PoisonIf(a.width != 32)); }>},
    {GLSLstd450FindUMsb, OnIntegers<[](Int a) { return HighestBit(a.u); }>},
    {GLSLstd450FindSMsb, OnIntegers<[](Int a) { return HighestBit(a.s() < 0 ? ~a.s() : a.s()); }>},

    {GLSLstd450Round, OnFloats<Round>},
    {GLSLstd450RoundEven, OnFloats<Stepped<RoundEven>>},
    {GLSLstd450Trunc, OnFloats<Stepped<Trunc>>},
    {GLSLstd450Floor, OnFloats<Stepped<Floor>>},
    {GLSLstd450Ceil, OnFloats<Stepped<Ceil>>},
    {GLSLstd450FSign, OnFloats<FSign>},
    {GLSLstd450FAbs, OnFloats<[](Rules, Real x) { return Abs(x); }>},
    {GLSLstd450Fract, OnFloats<[](Rules f, Real x) { return f.Subtract(x, Stepwise(x, Floor)); }>},
    {GLSLstd450FMin, OnFloats<FMin>},
    {GLSLstd450FMax, OnFloats<FMax>},
    {GLSLstd450FClamp, OnFloats<FClamp>, kFloatBounds},
    {GLSLstd450NMin, OnFloats<[](Rules, Real a, Real b) { return Min(a, b); }>},
    {GLSLstd450NMax, OnFloats<[](Rules, Real a, Real b) { return semantics::Max(a, b); }>},
    {GLSLstd450NClamp, OnFloats<[](Rules, Real x, Real a, Real b) { return Clamp(x, a, b); }>,
     kFloatBounds},
    {GLSLstd450FMix, OnFloats<Mix>},
    {GLSLstd450Step, OnFloats<Step>},
    {GLSLstd450SmoothStep, OnFloats<SmoothStep>,
     PoisonUnless(IfFloats<Below>, kFirst | kSecond, "edges that are not in order")},
    {GLSLstd450Fma, OnFloats<Fma>},
    {GLSLstd450Ldexp, Ldexp, PoisonUnless(LdexpFits, kFirst | kSecond, "a result that overflows")},
    {GLSLstd450ModfStruct, Modf},
    {GLSLstd450FrexpStruct, Frexp,
     PoisonUnless(IfFloats<[](Real x) { return Result(std::isfinite(x.value), x.doubts & kPoison); }>,
                  kFirst, "an infinity or a NaN")},

    {GLSLstd450Radians, OnFloats<Radians>},
    {GLSLstd450Degrees, OnFloats<Degrees>},
    {GLSLstd450Sin, OnFloats<Sin>},
    {GLSLstd450Cos, OnFloats<Cos>},
    {GLSLstd450Tan, OnFloats<Tan>, NotFiniteFor(kFirst)},
    {GLSLstd450Asin, OnFloats<Asin>, kWithinOne},
    {GLSLstd450Acos, OnFloats<Acos>, kWithinOne},
    {GLSLstd450Atan, OnFloats<Atan>},
    {GLSLstd450Atan2, OnFloats<Atan2>,
     PoisonUnless(IfFloats<HasAngle>, kFirst | kSecond, "the angle of the origin")},
    {GLSLstd450Sinh, OnFloats<Sinh>},
    {GLSLstd450Cosh, OnFloats<Cosh>},
    {GLSLstd450Tanh, OnFloats<Tanh>},
    {GLSLstd450Asinh, OnFloats<Asinh>, NotFiniteFor(kFirst)},
    {GLSLstd450Acosh, OnFloats<Acosh>,
     PoisonUnless(IfFloats<[](Real x) { return AtMost({1}, x); }>, kFirst, "an operand below 1")},
    {GLSLstd450Atanh, OnFloats<Atanh>,
     PoisonUnless(IfFloats<[](Real x) { return Below(Abs(x), {1}); }>, kFirst,
                  "an operand that is not between -1 and 1")},
    {GLSLstd450Pow, OnFloats<Pow>,
     PoisonUnless(IfFloats<HasPower>, kFirst | kSecond,
                  "a negative base, or 0 to a power that is not positive")},
    {GLSLstd450Exp, OnFloats<Exp>},
    {GLSLstd450Exp2, OnFloats<Exp2>},
    {GLSLstd450Log, OnFloats<Log>, kPositive},
    {GLSLstd450Log2, OnFloats<Log2>, kPositive},
    {GLSLstd450Sqrt, OnFloats<[](Rules f, Real x) { return f.Sqrt(x); }>,
     PoisonUnless(IfFloats<[](Real x) { return AtMost({0}, x); }>, kFirst, "a negative operand")},
    {GLSLstd450InverseSqrt, OnFloats<InverseSqrt>, kPositive},

    {GLSLstd450Length, OnComposites<Length>},
    {GLSLstd450Distance, OnComposites<Distance>},
    {GLSLstd450Normalize, OnComposites<Normalize>, NotFiniteFor(kFirst)},
    {GLSLstd450Cross, OnComposites<Cross>},
    {GLSLstd450FaceForward, OnComposites<FaceForward>},
    {GLSLstd450Reflect, OnComposites<Reflect>},
    {GLSLstd450Refract, OnComposites<Refract>, NotFiniteFor(kFirst | kSecond | kThird)},
    {GLSLstd450Determinant, OnComposites<Determinant>},
    {GLSLstd450MatrixInverse, OnComposites<Inverse>,
     AsAWhole(PoisonUnless(IsInvertible, kFirst, "a singular matrix"))},

    {GLSLstd450PackSnorm4x8, PackNormalized<true>},
    {GLSLstd450PackSnorm2x16, PackNormalized<true>},
    {GLSLstd450PackUnorm4x8, PackNormalized<false>},
    {GLSLstd450PackUnorm2x16, PackNormalized<false>},
    {GLSLstd450UnpackSnorm4x8, UnpackNormalized<true>},
    {GLSLstd450UnpackSnorm2x16, UnpackNormalized<true>},
    {GLSLstd450UnpackUnorm4x8, UnpackNormalized<false>},
    {GLSLstd450UnpackUnorm2x16, UnpackNormalized<false>},
    {GLSLstd450PackHalf2x16, PackHalf},
    {GLSLstd450UnpackHalf2x16, UnpackHalf},
    {GLSLstd450PackDouble2x32, Bitcast},
    {GLSLstd450UnpackDouble2x32, Bitcast},
};
// clang-format on

// Functions come first, and then opcodes.
constexpr uint32_t KeyOf(Opcode opcode) {
  return opcode.core == OpExtInst ? static_cast<uint32_t>(opcode.function)
                                  : GLSLstd450Count + static_cast<uint32_t>(opcode.core);
}

// By key, one more than the row's index.
constexpr auto kIndex = [] {
  const auto key = [](const Row& row) { return KeyOf(row.opcode); };
  std::array<uint16_t, key(*std::ranges::max_element(kRows, {}, key)) + 1> index = {};
  for (size_t i = 0; i < std::size(kRows); ++i) index[key(kRows[i])] = i + 1;
  return index;
}();

}  // namespace

absl::Span<const Row> Table() { return kRows; }

const Row* RowOf(Opcode opcode) {
  const uint32_t key = KeyOf(opcode);
  return key < kIndex.size() && kIndex[key] != 0 ? &kRows[kIndex[key] - 1] : nullptr;
}

SmallVector<Domain> DomainsOf(const Row& row, const Module& module, Inst decorated,
                              const Freedoms& freedoms) {
  SmallVector<Domain> domains;
  if (row.domain.operands != 0) domains.push_back(row.domain);
  if ((row.traits & kSignedRemainder) && freedoms.poisons_negative_remainders) {
    domains.push_back(kNoNegativeOperand);
  }
  if (row.wraps != nullptr && !decorated.annotations().empty()) {
    if (HasDecoration(decorated, spv::Decoration::NoSignedWrap)) {
      domains.push_back(row.wraps->no_signed_wrap);
    }
    if (HasDecoration(decorated, spv::Decoration::NoUnsignedWrap)) {
      domains.push_back(row.wraps->no_unsigned_wrap);
    }
  }
  // With that capability every entry point is ArithmeticPoisonKHR, which spares only indices.
  for (Domain& domain : domains) {
    if (domain.outside == Outside::kUndefinedBehaviour &&
        ClassOf(row.opcode.core) != OpcodeClass::kComposite &&
        module.Has(spv::Capability::PoisonFreezeKHR)) {
      domain.outside = Outside::kPoison;
    }
  }
  return domains;
}

}  // namespace morph::semantics
