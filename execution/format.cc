#include "execution/format.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "execution/packed_format.h"

namespace morph {
namespace {

using Kind = Format::Kind;

std::string_view SuffixOf(Kind kind) {
  switch (kind) {
    case Kind::kUnorm:
      return "UNORM";
    case Kind::kSnorm:
      return "SNORM";
    case Kind::kUint:
      return "UINT";
    case Kind::kSint:
      return "SINT";
    case Kind::kFloat:
      return "SFLOAT";
  }
}

bool ExistsInVulkan(const Format& format) {
  if (format.is_srgb && format.component_bits != 8) return false;
  if (format.is_bgra) {
    return format.components >= 3 && format.component_bits == 8 && format.kind != Kind::kFloat;
  }
  if (format.kind == Kind::kFloat) return format.component_bits >= 16;
  return !IsNormalised(format) || format.component_bits <= 16;
}

uint64_t AllOnes(const Format& format) { return ~uint64_t{0} >> (64 - format.component_bits); }

uint64_t Largest(const Format& format) { return AllOnes(format) >> (IsSigned(format) ? 1 : 0); }

int64_t SignExtended(const Format& format, uint64_t bits) {
  const uint32_t unused = 64 - format.component_bits;
  return static_cast<int64_t>(bits << unused) >> unused;
}

// The floats of 10 and 11 bits are halves without the sign and the end of the mantissa.
constexpr uint32_t kUnsignedHalfBits = 15;

uint64_t SmallFloatBits(uint32_t width, double value) {
  constexpr int kExponentBits = 5;
  constexpr int kLeastExponent = -14;
  const int mantissa_bits = static_cast<int>(width) - kExponentBits;
  if (!(value > 0)) return 0;
  value = std::min(value, std::ldexp(2 - std::ldexp(1.0, -mantissa_bits), 15));
  const double unit = std::ldexp(1.0, std::max(std::ilogb(value), kLeastExponent) - mantissa_bits);
  const auto half = static_cast<_Float16>(std::nearbyint(value / unit) * unit);
  return std::bit_cast<uint16_t>(half) >> (kUnsignedHalfBits - width);
}

template <typename Float>
std::string ShortestText(Float value) {
  std::array<char, 32> text;
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

}  // namespace

std::string NameOf(const Format& format) {
  if (const PackedLayout* layout = LayoutOf(format)) return std::string(layout->name);
  const std::string_view channels = format.is_depth ? "DDDD" : format.is_bgra ? "BGRA" : "RGBA";
  std::string name;
  for (uint32_t i = 0; i < format.components; ++i) {
    absl::StrAppend(&name, channels.substr(i, 1), format.component_bits);
  }
  return absl::StrCat(name, "_", format.is_srgb ? "SRGB" : SuffixOf(format.kind));
}

std::optional<Format> ParseFormat(std::string_view name) {
  for (const PackedLayout& layout : PackedLayouts()) {
    if (layout.name == name) return layout.format();
  }
  if (name == "D16_UNORM") return Format{Kind::kUnorm, 1, 16, false, false, true};
  if (name == "D32_SFLOAT") return Format{Kind::kFloat, 1, 32, false, false, true};
  const bool is_srgb = name.ends_with("_SRGB");
  for (Kind kind : {Kind::kUnorm, Kind::kSnorm, Kind::kUint, Kind::kSint, Kind::kFloat}) {
    if (is_srgb ? kind != Kind::kUnorm : !name.ends_with(SuffixOf(kind))) continue;
    for (uint32_t components : {1, 2, 3, 4}) {
      for (uint32_t bits : {8, 16, 32, 64}) {
        const Format format = {kind, components, bits, name.starts_with('B'), is_srgb};
        if (ExistsInVulkan(format) && NameOf(format) == name) return format;
      }
    }
  }
  return std::nullopt;
}

uint64_t LoadComponent(const Format& format, const Bytes& bytes, size_t offset) {
  uint64_t bits = 0;
  std::memcpy(&bits, &bytes[offset], ComponentSize(format));
  return bits;
}

void StoreComponent(const Format& format, uint64_t bits, Bytes& bytes, size_t offset) {
  std::memcpy(&bytes[offset], &bits, ComponentSize(format));
}

long double StoredNumber(const Format& format, uint64_t bits) {
  if (IsSigned(format)) return SignExtended(format, bits);
  if (format.kind != Kind::kFloat) return bits;
  switch (format.component_bits) {
    case 10:
    case 11:
      bits <<= kUnsignedHalfBits - format.component_bits;
      [[fallthrough]];
    case 16:
      return static_cast<float>(std::bit_cast<_Float16>(static_cast<uint16_t>(bits)));
    case 32:
      return std::bit_cast<float>(static_cast<uint32_t>(bits));
    default:
      return std::bit_cast<double>(bits);
  }
}

long double UnitOf(const Format& format) { return IsNormalised(format) ? Largest(format) : 1; }

long double ValueOf(const Format& format, uint64_t bits) {
  const long double value = StoredNumber(format, bits) / UnitOf(format);
  return format.kind == Kind::kSnorm ? std::max(value, -1.0L) : value;
}

uint64_t BitsOf(const Format& format, long double value) {
  if (format.kind == Kind::kFloat) {
    switch (format.component_bits) {
      case 10:
      case 11:
        return SmallFloatBits(format.component_bits, static_cast<double>(value));
      case 16:
        return std::bit_cast<uint16_t>(static_cast<_Float16>(static_cast<double>(value)));
      case 32:
        return std::bit_cast<uint32_t>(static_cast<float>(value));
      default:
        return std::bit_cast<uint64_t>(static_cast<double>(value));
    }
  }
  if (std::isnan(value)) return 0;
  const long double most = Largest(format);
  const long double least = IsSigned(format) ? -most - 1 : 0;
  const long double number = std::clamp(std::round(value * UnitOf(format)), least, most);
  if (number >= 0) return static_cast<uint64_t>(number);
  return static_cast<uint64_t>(static_cast<int64_t>(number)) & AllOnes(format);
}

std::string NumberText(const Format& format, uint64_t bits) {
  if (IsSigned(format)) return absl::StrCat(SignExtended(format, bits));
  if (format.kind != Kind::kFloat) return absl::StrCat(bits);
  const long double value = StoredNumber(format, bits);
  return format.component_bits == 64 ? ShortestText(static_cast<double>(value))
                                     : ShortestText(static_cast<float>(value));
}

std::optional<uint32_t> ChannelOffset(const Format& format, uint32_t channel) {
  if (channel >= format.components) return std::nullopt;
  return (format.is_bgra && channel < 3 ? 2 - channel : channel) * ComponentSize(format);
}

uint32_t ChannelCount(const Format& format) {
  const PackedLayout* layout = LayoutOf(format);
  return layout != nullptr ? layout->channels : format.components;
}

Format ChannelFormat(const Format& format, uint32_t channel) {
  if (const PackedLayout* layout = LayoutOf(format)) {
    return ScalarFormat(layout->kind, layout->fields[channel].bits);
  }
  return {format.kind, 1, format.component_bits, false, format.is_srgb && channel < 3};
}

uint64_t LoadChannel(const Format& format, uint32_t channel, const Bytes& bytes, size_t texel) {
  const PackedLayout* layout = LayoutOf(format);
  return layout != nullptr ? layout->fields[channel].In(LoadComponent(format, bytes, texel))
                           : LoadComponent(format, bytes, texel + *ChannelOffset(format, channel));
}

void StoreChannel(const Format& format, uint32_t channel, uint64_t bits, Bytes& bytes,
                  size_t texel) {
  const PackedLayout* layout = LayoutOf(format);
  if (layout == nullptr) {
    return StoreComponent(format, bits, bytes, texel + *ChannelOffset(format, channel));
  }
  const uint64_t word = LoadComponent(format, bytes, texel);
  const uint32_t shift = layout->fields[channel].shift;
  const uint64_t mask = AllOnes(ChannelFormat(format, channel)) << shift;
  StoreComponent(format, (word & ~mask) | (bits << shift & mask), bytes, texel);
}

bool HoldsIntegers(const Format& format) {
  const Kind kind = ChannelFormat(format, 0).kind;
  return kind == Kind::kUint || kind == Kind::kSint;
}

double LinearFromSrgb(double encoded) {
  return encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
}

double SrgbFromLinear(double linear) {
  if (linear >= 1) return 1;
  return linear <= 0.0031308 ? linear * 12.92 : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
}

}  // namespace morph
