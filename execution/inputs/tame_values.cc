#include "execution/inputs/tame_values.h"

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <iterator>

#include "execution/format.h"

namespace morph {

TameValues::TameValues(uint64_t seed, std::initializer_list<uint32_t> key, Purpose purpose)
    : random_(seed), is_wide_(purpose == Purpose::kWideData) {
  for (uint32_t part : key) random_ = Random(random_.Bits() + part);
  // Parameters are counts, indices and scales. Data has more variety, with zeros and negative
  // numbers in only some buffers, since those are what divisions and square roots trip over.
  static constexpr Range kParameters = {1, 5, 0, 2};
  static constexpr Range kTexels = {1, 16, 0, 1};
  static constexpr Range kData[] = {
      {1, 16, 0, 1}, {1, 16, 0, 4}, {1, kTameIntegerLimit, 0, 4}, {-4, 12, -2, 2}};
  range_ = purpose == Purpose::kData || is_wide_ ? kData[Below(std::size(kData))]
           : purpose == Purpose::kParameters     ? kParameters
                                                 : kTexels;
}

uint64_t TameValues::Next(const Format& format) {
  if (IsNormalised(format)) return Below(static_cast<uint32_t>(UnitOf(format)) + 1);
  if (format.kind == Format::Kind::kFloat) {
    // Odd multiples of 1/128 are never whole, and have so few digits that short sums are exact.
    constexpr int32_t kSteps = 64;
    const uint32_t step = Below((range_.float_below - range_.float_above) * kSteps);
    return BitsOf(format, range_.float_above + (step + 0.5L) / kSteps);
  }
  if (is_wide_) {
    // Half use every bit, and the rest are of any length.
    const uint32_t unused = Below(2) * Below(format.component_bits);
    return random_.Bits() >> (64 - format.component_bits + unused);
  }
  const int32_t least = IsSigned(format) ? range_.least_integer : std::max(range_.least_integer, 0);
  return BitsOf(format, least + int64_t{Below(range_.integer_limit - least)});
}

}  // namespace morph
