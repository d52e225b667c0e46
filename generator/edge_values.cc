#include "generator/edge_values.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

#include "core/semantics/cell.h"
#include "core/semantics/float_format.h"
#include "core/semantics/real.h"

namespace morph::generator {
namespace {

using semantics::Mask;

const semantics::FloatFormat& FormatOf(uint32_t width) {
  return semantics::StoredFormat({.width = static_cast<uint8_t>(width)});
}

uint64_t EdgeInteger(Random& random, uint32_t width) {
  const uint64_t top = uint64_t{1} << (width - 1);
  const uint64_t power = uint64_t{1} << random.Below(random.Coin() ? 6 : width);
  // Where a narrower type ends, since a compiler may keep too few bits of a constant.
  const uint64_t border =
      uint64_t{1} << std::min(random.Pick(std::array{7u, 8u, 15u, 16u, 24u, 31u, 32u}), width / 2);
  const uint64_t small = random.Between(2, 12);
  const uint64_t any = random.Bits();
  return random.Pick(std::to_array<uint64_t>({0,
                                              0,
                                              1,
                                              1,
                                              ~uint64_t{0},
                                              ~uint64_t{0},
                                              2,
                                              top,
                                              top,
                                              top - 1,
                                              top + 1,
                                              power,
                                              power,
                                              power,
                                              -power,
                                              -power,
                                              power - 1,
                                              power + 1,
                                              border,
                                              border - 1,
                                              ~(border - 1),
                                              small,
                                              small,
                                              small,
                                              -small,
                                              -small,
                                              width - 1,
                                              width,
                                              any,
                                              any,
                                              any << (width / 2),
                                              small * power}));
}

double EdgeFloat(Random& random, uint32_t width) {
  const double sign = random.Percent(40) ? -1 : 1;
  const double whole = random.Between(2, 12);
  const double power = std::ldexp(1, static_cast<int>(random.Below(9)) - 4);
  const double eighths = random.Between(1, 40) / 8.0;
  // Where integer types end, and where floats stop holding every integer.
  const double border = std::ldexp(1, random.Pick(width == 16 ? std::array{7, 8, 8, 10, 11, 15}
                                                              : std::array{8, 16, 24, 31, 32, 63}));
  return sign * random.Pick(std::array{0.0,         0.0,    1.0,           1.0,        1.0,
                                       2.0,         0.5,    whole,         whole,      whole,
                                       power,       power,  eighths,       eighths,    eighths / 8,
                                       whole + 0.5, border, border * 0.75, whole / 10, 255.0});
}

}  // namespace

uint64_t FloatBits(double value, uint32_t width) {
  const semantics::FloatFormat& format = FormatOf(width);
  if (std::isfinite(value)) {
    if (std::fabs(value) < format.smallest_normal) value *= 0;
    value = std::clamp(value, -format.largest, format.largest);
    const uint64_t lost = (uint64_t{1} << (52 - format.fraction_bits)) - 1;
    value = std::bit_cast<double>(std::bit_cast<uint64_t>(value) & ~lost);
  }
  return semantics::FloatToBits(value, width);
}

uint64_t DrawEdge(Random& random, Type scalar) {
  if (scalar.is_bool()) return random.Coin();
  const uint32_t width = scalar.width();
  if (scalar.is_int()) return EdgeInteger(random, width) & Mask(width);
  const double value = EdgeFloat(random, width);
  return FloatBits(value == 0 && random.Percent(70) ? 0.0 : value, width);
}

uint64_t DrawInput(Random& random, Type scalar) {
  if (scalar.is_bool() || random.Percent(35)) return DrawEdge(random, scalar);
  const uint32_t width = scalar.width();
  if (scalar.is_float()) {
    const double units = static_cast<int>(random.Below(65)) - 32;
    return FloatBits(units / random.Pick(std::array{1, 2, 4, 32}), width);
  }
  const uint64_t bits = random.Bits() & Mask(random.Coin() ? width : random.Between(2, width));
  return (random.Coin() ? bits : ~bits) & Mask(width);
}

uint64_t DrawRelative(Random& random, Type scalar, uint64_t bits) {
  if (scalar.is_bool()) return random.Coin();
  const uint32_t width = scalar.width();
  if (scalar.is_float()) {
    const double x = semantics::FloatFromBits(bits, width);
    if (!std::isfinite(x)) return bits;
    return FloatBits(random.Pick(std::array{x, x, x, -x, x + 1, x - 1, x == 0 ? 1 : 1 / x, 2 * x}),
                     width);
  }
  const uint64_t power = uint64_t{1} << bits % width;
  const uint64_t ones = Mask(width);
  return ones &
         random.Pick(std::to_array<uint64_t>(
             {bits, bits, bits, bits, bits, bits + 1, bits - 1, bits + 1, bits - 1, -bits, -bits,
              ~bits, width - bits, power, power - 1, -power, ones >> bits % width, 2 * bits}));
}

uint64_t DrawSpecialFloat(Random& random, uint32_t width) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
  const semantics::FloatFormat& format = FormatOf(width);
  return FloatBits(random.Pick(std::array{kNan, kNan, kNan, kInfinity, -kInfinity, -0.0, -0.0,
                                          format.largest, format.smallest_normal}),
                   width);
}

}  // namespace morph::generator
