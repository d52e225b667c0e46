#include "execution/interpreter/texel.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "execution/interpreter/packed_texel.h"

namespace morph::interpreter {
namespace {

using Kind = Format::Kind;

bool IsInteger(const Format& format) {
  return format.kind == Kind::kUint || format.kind == Kind::kSint;
}

FloatRules RulesOf(uint32_t width) { return {.width = static_cast<uint8_t>(width)}; }

Cell ConvertFloat(const Cell& cell, uint32_t from, uint32_t to) {
  const Real x = RulesOf(from).Load(cell);
  return RulesOf(to).Store(from > to ? RulesOf(to).Round(x) : x);
}

// Between integers of two widths.
Cell Resize(const Cell& cell, uint32_t from, uint32_t to, bool is_signed) {
  if (from == to) return cell;
  const uint64_t whole = is_signed ? SignExtend(cell.bits, from) : cell.bits;
  const uint64_t bits = whole & Mask(to);
  const bool fits = whole == (is_signed ? SignExtend(bits, to) : bits);
  return WithDoubts(Cell{bits}, BitDoubts(cell.doubts) | PoisonIf(!fits));
}

// A driver may round to either neighbour.
Cell Normalize(const Real& value, const Format& format) {
  const Real x = Clamp(value, {format.kind == Kind::kSnorm ? -1.0 : 0.0}, {1});
  const double scale = static_cast<double>(UnitOf(format));
  const double nearest = std::nearbyint(x.value * scale);
  const double steps =
      std::max(nearest - std::floor(x.lowest() * scale), std::ceil(x.highest() * scale) - nearest);
  Cell stored = {static_cast<int64_t>(nearest) & Mask(format.component_bits), 0, ValueDoubts(x)};
  if (steps > 0) {
    // The extra keeps a whole number of steps within the error, however that is rounded.
    stored.error = static_cast<float>((std::min(steps, 2 * scale) + 0.125) / scale);
    stored.doubts |= kInexact;
  }
  return stored;
}

// Vulkan gives no precision for the transfer function, so one more step of the format is allowed.
Real Transfer(const Real& x, double (*function)(double), double step_before, double step_after) {
  const auto at = [&](double value) { return function(std::clamp(value, 0.0, 1.0)); };
  const double value = at(x.value);
  const double error =
      std::max(value - at(x.lowest() - step_before), at(x.highest() + step_before) - value);
  return {value, error + step_after, x.doubts};
}

constexpr double kSrgbStep = 1.0 / 255;

Cell Decode(const Cell& stored, const Format& format, const Value& scalar) {
  if (IsInteger(format) == scalar.is_float) return kPoisonCell;
  if (IsInteger(format)) {
    return Resize(stored, format.component_bits, scalar.width, format.kind == Kind::kSint);
  }
  if (format.kind == Kind::kFloat) return ConvertFloat(stored, format.component_bits, scalar.width);
  const FloatRules rules = RulesOf(scalar.width);
  const Real x = {static_cast<double>(ValueOf(format, stored.bits)), stored.error, stored.doubts};
  if (format.is_srgb) return rules.Store(rules.Round(Transfer(x, LinearFromSrgb, kSrgbStep, 0)));
  const bool is_exact = x.error == 0 && x.value == std::trunc(x.value);
  return rules.Store(is_exact ? x : rules.Approximate(x, 1));
}

Cell Encode(const Cell& value, const Format& format, const Value& scalar) {
  if (IsInteger(format) == scalar.is_float) return kPoisonCell;
  if (IsInteger(format)) {
    return Resize(value, scalar.width, format.component_bits, format.kind == Kind::kSint);
  }
  if (format.kind == Kind::kFloat) return ConvertFloat(value, scalar.width, format.component_bits);
  const Real x = RulesOf(scalar.width).Load(value);
  return Normalize(format.is_srgb ? Transfer(x, SrgbFromLinear, 0, kSrgbStep / 2) : x, format);
}

}  // namespace

Cell DecodeComponent(const Cell& stored, const Format& format, const Value& scalar) {
  return WithOrigin(Decode(stored, format, scalar), OriginOf(stored));
}

Cell EncodeComponent(const Cell& value, const Format& format, const Value& scalar) {
  return WithOrigin(Encode(value, format, scalar), OriginOf(value));
}

Cell DefaultComponent(uint32_t component, const Value& scalar) {
  if (component < 3) return {};
  return {scalar.is_float ? FloatToBits(1, scalar.width) : 1};
}

Texel DecodeTexel(const Texel& stored, const Format& format, const Value& scalar) {
  Texel texel;
  const uint32_t channels = ChannelCount(format);
  for (uint32_t i = 0; i < texel.size(); ++i) {
    texel[i] = i >= channels      ? DefaultComponent(i, scalar)
               : IsPacked(format) ? UnpackChannel(stored[0], format, i, scalar)
                                  : DecodeComponent(stored[i], ChannelFormat(format, i), scalar);
  }
  return texel;
}

Texel EncodeTexel(const Texel& texel, const Format& format, const Value& scalar) {
  if (IsPacked(format)) return {Pack(texel, format, scalar)};
  Texel stored;
  for (uint32_t i = 0; i < format.components; ++i) {
    stored[i] = EncodeComponent(texel[i], ChannelFormat(format, i), scalar);
  }
  return stored;
}

}  // namespace morph::interpreter
