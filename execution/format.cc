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

template <typename Float>
std::string ShortestText(Float value) {
  std::array<char, 32> text;
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

}  // namespace

std::string NameOf(const Format& format) {
  const std::string_view channels = format.is_bgra ? "BGRA" : "RGBA";
  std::string name;
  for (uint32_t i = 0; i < format.components; ++i) {
    absl::StrAppend(&name, channels.substr(i, 1), format.component_bits);
  }
  return absl::StrCat(name, "_", SuffixOf(format.kind));
}

std::optional<Format> ParseFormat(std::string_view name) {
  for (Kind kind : {Kind::kUnorm, Kind::kSnorm, Kind::kUint, Kind::kSint, Kind::kFloat}) {
    if (!name.ends_with(SuffixOf(kind))) continue;
    for (uint32_t components : {1, 2, 3, 4}) {
      for (uint32_t bits : {8, 16, 32, 64}) {
        const Format format = {kind, components, bits, name.starts_with('B')};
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

}  // namespace morph
