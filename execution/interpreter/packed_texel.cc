#include "execution/interpreter/packed_texel.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "execution/packed_format.h"

namespace morph::interpreter {
namespace {

constexpr double kLeastNormal = 0x1p-14;

double NumberOf(const Format& field, uint64_t bits) {
  return static_cast<double>(StoredNumber(field, bits));
}

// A driver may round to either neighbour, and flush a subnormal. The error is in steps.
Cell EncodeSmallFloat(const Real& x, const Format& field) {
  const uint64_t nearest = BitsOf(field, x.value);
  if (!(x.highest() <= NumberOf(field, BitsOf(field, HUGE_VAL)))) {
    return Result(nearest, ValueDoubts(x) | kFragile);
  }
  uint64_t lowest = x.lowest() < kLeastNormal ? 0 : BitsOf(field, x.lowest());
  if (lowest > 0 && NumberOf(field, lowest) > x.lowest()) --lowest;
  uint64_t highest = BitsOf(field, x.highest());
  if (NumberOf(field, highest) < x.highest()) ++highest;
  return {nearest, static_cast<float>(std::max(nearest - lowest, highest - nearest)),
          ValueDoubts(x)};
}

// The error is in steps.
Cell EncodeField(const Cell& value, const Format& field, const Value& scalar) {
  if (field.kind == Format::Kind::kFloat && scalar.is_float) {
    return WithOrigin(EncodeSmallFloat(FloatRules{.width = scalar.width}.Load(value), field),
                      OriginOf(value));
  }
  Cell cell = EncodeComponent(value, field, scalar);
  cell.error = std::round(cell.error * static_cast<float>(UnitOf(field)));
  return cell;
}

Cell DecodeSmallFloat(uint64_t bits, const Cell& word, const Format& field, const Value& scalar) {
  const auto steps = static_cast<uint64_t>(word.error);
  const double value = NumberOf(field, bits);
  // Steps only grow with the number, so the furthest lies above.
  double error = NumberOf(field, std::min(bits + steps, Mask(field.component_bits))) - value;
  if (value - error < kLeastNormal) error = std::max(error, value);
  if (!std::isfinite(error))
    return Result(FloatToBits(value, scalar.width), word.doubts | kFragile);
  return FloatRules{.width = scalar.width}.Store({value, error, ValueDoubts(word.doubts)});
}

}  // namespace

Cell Pack(const Texel& texel, const Format& format, const Value& scalar) {
  const PackedLayout& layout = *LayoutOf(format);
  Cell word;
  for (uint32_t i = 0; i < layout.channels; ++i) {
    const Cell field = EncodeField(texel[i], ChannelFormat(format, i), scalar);
    word.bits |= field.bits << layout.fields[i].shift;
    word.error = std::max(word.error, field.error);
    word.doubts |= ValueDoubts(field.doubts) | (field.error > 0 ? kInexact : 0);
    word = WithOrigin(word, OriginOf(field));
  }
  return word;
}

Cell UnpackChannel(const Cell& word, const Format& format, uint32_t channel, const Value& scalar) {
  const Format field = ChannelFormat(format, channel);
  const uint64_t bits = LayoutOf(format)->fields[channel].In(word.bits);
  if (field.kind == Format::Kind::kFloat && scalar.is_float) {
    return WithOrigin(DecodeSmallFloat(bits, word, field, scalar), OriginOf(word));
  }
  // The extra covers the rounding of the quotient.
  const float error =
      word.error == 0 ? 0 : (word.error + 0.125F) / static_cast<float>(UnitOf(field));
  return DecodeComponent({bits, error, word.doubts, word.expression}, field, scalar);
}

}  // namespace morph::interpreter
