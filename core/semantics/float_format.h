// The ranges and precisions of floats, and their exponents.

#ifndef CORE_SEMANTICS_FLOAT_FORMAT_H_
#define CORE_SEMANTICS_FLOAT_FORMAT_H_

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>

#include "core/semantics/real.h"

namespace morph::semantics {

struct FloatFormat {
  int fraction_bits;
  // No unit in the last place is more than this part of its number.
  double epsilon;
  double smallest_normal;
  double largest;
};

inline constexpr FloatFormat kHalf = {10, 0x1p-10, 0x1p-14, 65504};
// All that RelaxedPrecision promises.
inline constexpr FloatFormat kRelaxedFormat = {10, 0x1p-10, 0x1p-14, 0x1p14};
inline constexpr FloatFormat kSingle = {23, 0x1p-23, 0x1p-126, std::numeric_limits<float>::max()};
inline constexpr FloatFormat kDouble = {52, 0x1p-52, 0x1p-1022, std::numeric_limits<double>::max()};

inline const FloatFormat& StoredFormat(const FloatRules& rules) {
  return rules.width == 32 ? kSingle : rules.width == 16 ? kHalf : kDouble;
}

inline const FloatFormat& WorkingFormat(const FloatRules& rules) {
  return rules.is_relaxed ? kRelaxedFormat : StoredFormat(rules);
}

// That of zero is -1023.
inline int ExponentOf(double x) {
  return static_cast<int>(std::bit_cast<uint64_t>(x) >> 52 & 0x7FF) - 1023;
}

// For exponents from -1023, which gives 0, to 1024, which gives infinity.
inline double PowerOfTwo(int exponent) {
  return std::bit_cast<double>(static_cast<uint64_t>(exponent + 1023) << 52);
}

// The exponent of the lowest bit that is set. That of zero is above any other.
inline int LowestBitOf(double x) {
  if (x == 0) return 1024;
  return ExponentOf(x) - 52 + std::countr_zero(std::bit_cast<uint64_t>(x) | uint64_t{1} << 52);
}

// The unit in the last place of numbers with that exponent.
inline double Ulp(int exponent, const FloatFormat& format) {
  return std::max(PowerOfTwo(exponent), format.smallest_normal) * format.epsilon;
}

}  // namespace morph::semantics

#endif  // CORE_SEMANTICS_FLOAT_FORMAT_H_
