#include "execution/inputs/tame_values.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <optional>

#include "execution/format.h"

namespace morph {
namespace {

constexpr int32_t kFloatSteps = 64;

uint64_t AllBits(const Format& format) { return ~uint64_t{0} >> (64 - format.component_bits); }

// Nothing if one is a float and the other is not.
std::optional<uint64_t> BitsOfConstant(const ComparedConstant& constant, const Format& format) {
  if (constant.is_float != (format.kind == Format::Kind::kFloat)) return std::nullopt;
  return constant.is_float ? BitsOf(format, constant.real) : constant.integer & AllBits(format);
}

uint32_t LargeCount(Random& random) { return 8U << random.Below(6); }

}  // namespace

TameValues::TameValues(uint64_t seed, std::initializer_list<uint32_t> key, Purpose purpose,
                       const InputStyle& style)
    : random_(seed),
      is_wide_(purpose == Purpose::kWideData),
      style_(style),
      values_(purpose == Purpose::kParameters ? style.parameters : style.data) {
  Random shared(seed);
  shared_count_ = LargeCount(shared);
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
  ++scalars_;
  if (IsNormalised(format)) return Below(static_cast<uint32_t>(UnitOf(format)) + 1);
  if (has_floats_in_words_ && format.component_bits >= 32) {
    return InStyle(values_, ScalarFormat(Format::Kind::kFloat, format.component_bits));
  }
  if (style_.planted.empty()) return InStyle(values_, format);
  if (style_.planting != InputStyle::Planting::kRandom) return Alternating(format);
  const std::optional<uint64_t> bits = BitsOfConstant(random_.Pick(style_.planted), format);
  return bits && Below(3) == 0 ? *bits : InStyle(values_, format);
}

uint64_t TameValues::Alternating(const Format& format) {
  constexpr int kMostDraws = 8;
  const bool is_even = (scalars_ - 1) % 2 == 0;
  const std::optional<uint64_t> planted = BitsOfConstant(style_.planted[0], format);
  if (planted && is_even == (style_.planting == InputStyle::Planting::kEven)) return *planted;
  for (int draws = 1;; ++draws) {
    const uint64_t bits = InStyle(values_, format);
    const auto is_drawn = [&](const ComparedConstant& constant) {
      return BitsOfConstant(constant, format) == bits;
    };
    if (draws == kMostDraws || std::ranges::none_of(style_.planted, is_drawn)) return bits;
  }
}

uint64_t TameValues::InStyle(InputStyle::Values values, const Format& format) {
  using enum InputStyle::Values;
  const bool is_float = format.kind == Format::Kind::kFloat;
  switch (values) {
    case kTame:
      break;
    case kZeroOrOne:
      return BitsOf(format, Below(2));
    case kSmall:
      return BitsOf(format, is_float ? (Below(16) + 0.5L) / kFloatSteps : Below(4));
    case kSigned:
      return InRange({range_.least_integer, range_.integer_limit, -2, 2}, format);
    case kLarge:
      return is_float ? InRange({0, 0, 0, 64}, format) : BitsOf(format, LargeCount(random_));
    case kLargeAndEqual:
      if (!is_float) return BitsOf(format, shared_count_);
      break;
    case kMixed:
      return InStyle(random_.Pick(std::array{kZeroOrOne, kSmall, kSigned, kLarge}), format);
    case kAscending:
      if (!is_float) return (scalars_ - 1) & AllBits(format);
      break;
    case kOnes:
      if (!is_float) return 1;
      break;
    case kEdges:
      if (random_.Coin()) return Edge(format);
      break;
  }
  if (is_wide_ && !is_float) {
    // Half use every bit, and the rest are of any length.
    const uint32_t unused = Below(2) * Below(format.component_bits);
    return random_.Bits() >> (64 - format.component_bits + unused);
  }
  return InRange(range_, format);
}

uint64_t TameValues::InRange(const Range& range, const Format& format) {
  if (format.kind == Format::Kind::kFloat) {
    // Odd multiples of 1/128 are never whole, and have so few digits that short sums are exact.
    const uint32_t step = Below((range.float_below - range.float_above) * kFloatSteps);
    return BitsOf(format, range.float_above + (step + 0.5L) / kFloatSteps);
  }
  const int32_t least = IsSigned(format) ? range.least_integer : std::max(range.least_integer, 0);
  return BitsOf(format, least + int64_t{Below(range.integer_limit - least)});
}

// Infinities, NaNs and subnormals are left out, since drivers need not keep them.
uint64_t TameValues::Edge(const Format& format) {
  if (format.kind == Format::Kind::kFloat) {
    return BitsOf(format, random_.Pick(std::array{0.0, -0.0, 1.0, -1.0, 0.5, -2.5, 2.0, 1024.0}));
  }
  const uint64_t all = AllBits(format);
  const uint64_t sign = all / 2 + 1;
  return random_.Pick(std::array<uint64_t, 8>{0, 1, all, all - 1, sign, sign, sign - 1, sign + 1});
}

}  // namespace morph
