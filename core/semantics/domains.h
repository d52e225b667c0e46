// The domains that the table of operations names, and the means to write one in a row.

#ifndef CORE_SEMANTICS_DOMAINS_H_
#define CORE_SEMANTICS_DOMAINS_H_

#include <cmath>
#include <cstdint>

#include "core/semantics/componentwise.h"
#include "core/semantics/domain.h"
#include "core/semantics/integers.h"

namespace morph::semantics {

inline constexpr uint8_t kFirst = 1;
inline constexpr uint8_t kSecond = 2;
inline constexpr uint8_t kThird = 4;
inline constexpr uint8_t kFourth = 8;

// These make a test of a function on scalars, which returns a bool in a cell.
template <auto Function>
Cell IfIntegers(const Computation& op, const Cell* cells, uint32_t i) {
  return ApplyToIntegers<Function>([&](int n) { return Component(op.in[n], i, cells); });
}

template <auto Function>
Cell IfFloats(const Computation& op, const Cell* cells, uint32_t i) {
  return CallWithOperands<Function>(
      [&](int n) { return op.floats.Load(cells[op.in[n].slot + i]); });
}

inline Cell Below(Real a, Real b) { return Result(!(a.value >= b.value), OrderDoubts(a, b)); }
inline Cell AtMost(Real a, Real b) { return Result(!(a.value > b.value), OrderDoubts(a, b)); }
inline Cell NotZero(Real x) { return Result(x.value != 0, OrderDoubts(x, {0})); }

constexpr Domain PoisonUnless(Domain::Test test, uint8_t operands, const char* violation,
                              Domain::Ranges safe_ranges = nullptr) {
  return {operands, Outside::kPoison, test, violation, safe_ranges};
}

constexpr Domain UndefinedUnless(Domain::Test test, uint8_t operands, const char* violation,
                                 Domain::Ranges safe_ranges = nullptr) {
  return {operands, Outside::kUndefinedBehaviour, test, violation, safe_ranges};
}

constexpr Domain NotFiniteFor(uint8_t operands, Domain::Test unless = nullptr) {
  return {operands, Outside::kNotFinite, unless};
}

constexpr Domain AsAWhole(Domain domain) {
  domain.is_whole = true;
  return domain;
}

inline constexpr Domain kTotal;

using OperandRanges = SmallVector<OperandRange>;

inline uint64_t MostSigned(uint32_t width) { return Mask(width) >> 1; }

inline constexpr Domain kUnsignedDivision = UndefinedUnless(
    IfIntegers<[](Int, Int b) { return Result(b.u != 0, b.doubts); }>, kSecond, "division by zero",
    [](uint32_t, uint32_t) { return OperandRanges{{1, ~uint64_t{0}, true}}; });

inline Cell CanDivideSigned(Int a, Int b) {
  if (b.s() != -1) return Result(b.u != 0, b.doubts);
  return Result(a.u != uint64_t{1} << (a.width - 1), a.doubts | b.doubts);
}

inline constexpr Domain kSignedDivision = UndefinedUnless(
    IfIntegers<CanDivideSigned>, kFirst | kSecond, "division by zero or overflow in division",
    [](uint32_t width, uint32_t) { return OperandRanges{{1, MostSigned(width), true}}; });

// Vulkan adds this one, unless it has maintenance8.
inline constexpr Domain kNoNegativeOperand = PoisonUnless(
    IfIntegers<[](Int a, Int b) { return a.s() >= 0 && b.s() >= 0; }>, kFirst | kSecond,
    "a remainder of a negative number, without maintenance8", [](uint32_t width, uint32_t) {
      return OperandRanges{{0, MostSigned(width)}, {1, MostSigned(width)}};
    });

inline constexpr Domain kShift =
    PoisonUnless(IfIntegers<[](Int a, Int n) { return Result(n.u < a.width, n.doubts); }>, kSecond,
                 "a shift by the operand's width or more",
                 [](uint32_t width, uint32_t) { return OperandRanges{{1, width - 1}}; });

// The offset is operand N, and the count follows it.
template <uint32_t N>
inline constexpr Domain kBitField = AsAWhole(PoisonUnless(
    [](const Computation& op, const Cell* cells, uint32_t) {
      const Int offset = Component(op.in[N], 0, cells);
      const Int count = Component(op.in[N + 1], 0, cells);
      return Result(offset.u <= op.result.width && count.u <= op.result.width - offset.u,
                    offset.doubts | count.doubts);
    },
    3 << N, "a bit field that does not fit its operand",
    [](uint32_t width, uint32_t) { return OperandRanges{{N, width / 2}, {N + 1, width / 2}}; }));

// The index is operand N.
template <uint32_t N>
inline constexpr Domain kLane = AsAWhole(UndefinedUnless(
    [](const Computation& op, const Cell* cells, uint32_t) {
      const Int index = Component(op.in[N], 0, cells);
      return Result(index.u < op.in[0].count, index.doubts);
    },
    1 << N, "an index out of bounds of its vector",
    [](uint32_t, uint32_t lanes) { return OperandRanges{{N, lanes - 1}}; }));

// Whether the exact result of the function fits the width of its first operand.
template <auto Exact, bool IsSigned>
Cell Fits(const Computation& op, const Cell* cells, uint32_t i) {
  const Int a = Component(op.in[0], i, cells);
  const Int b = Component(op.in[op.in[1].count != 0 ? 1 : 0], i, cells);
  const Wide exact = IsSigned ? Exact(a.s(), b.s()) : Exact(a.u, b.u);
  const Wide highest = IsSigned ? MostSigned(a.width) : Mask(a.width);
  return Result(exact <= highest && exact >= (IsSigned ? -highest - 1 : 0), a.doubts | b.doubts);
}

// What NoSignedWrap and NoUnsignedWrap promise of an operation on whole numbers.
struct WrapDomains {
  Domain no_signed_wrap;
  Domain no_unsigned_wrap;
};

template <auto Exact>
inline constexpr WrapDomains kWraps = {
    UndefinedUnless(Fits<Exact, true>, kFirst | kSecond, "overflow despite NoSignedWrap"),
    UndefinedUnless(Fits<Exact, false>, kFirst | kSecond, "overflow despite NoUnsignedWrap")};

// A product beyond 127 bits comes out as one that fits no width.
inline Wide ExactProduct(Wide a, Wide b) {
  Wide product = 0;
  return __builtin_mul_overflow(a, b, &product) ? Wide{1} << 126 : product;
}

inline constexpr Domain kFloatRemainder = PoisonUnless(
    IfFloats<[](Real, Real y) { return NotZero(y); }>, kSecond, "a remainder after division by 0");
inline constexpr Domain kPositive = PoisonUnless(IfFloats<[](Real x) { return Below({0}, x); }>,
                                                 kFirst, "an operand that is not positive");
inline constexpr Domain kWithinOne = PoisonUnless(
    IfFloats<[](Real x) { return AtMost(Abs(x), {1}); }>, kFirst, "an operand beyond 1 or -1");

inline constexpr const char* kReversedBounds = "a lower bound above the upper one";
inline constexpr Domain kFloatBounds =
    PoisonUnless(IfFloats<[](Real, Real low, Real high) { return AtMost(low, high); }>,
                 kSecond | kThird, kReversedBounds);

template <bool IsSigned>
inline constexpr Domain kIntegerBounds = PoisonUnless(
    IfIntegers<[](Int, Int low, Int high) {
      return Result(IsSigned ? low.s() <= high.s() : low.u <= high.u, low.doubts | high.doubts);
    }>,
    kSecond | kThird, kReversedBounds);

inline Cell HasPower(Real x, Real y) {
  if (x.value != 0 || x.error != 0) return Below({0}, x);
  return WithDoubts(Below({0}, y), ValueDoubts(x));
}

inline Cell HasAngle(Real y, Real x) {
  const Cell is_off_axis = NotZero(y);
  if (is_off_axis.bits && is_off_axis.doubts == 0) return is_off_axis;
  return Or({is_off_axis, 1}, {NotZero(x), 1});
}

}  // namespace morph::semantics

#endif  // CORE_SEMANTICS_DOMAINS_H_
