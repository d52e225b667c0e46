// The names of formats, and the numbers that their components hold. A format of one component also
// stands for a scalar type in a buffer.

#ifndef EXECUTION_FORMAT_H_
#define EXECUTION_FORMAT_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "execution/test_case.h"

namespace morph {

constexpr Format ScalarFormat(Format::Kind kind, uint32_t bits) { return {kind, 1, bits}; }
constexpr uint32_t ComponentSize(const Format& format) { return format.component_bits / 8; }
constexpr bool IsSigned(const Format& format) {
  return format.kind == Format::Kind::kSint || format.kind == Format::Kind::kSnorm;
}
constexpr bool IsNormalised(const Format& format) {
  return format.kind == Format::Kind::kUnorm || format.kind == Format::Kind::kSnorm;
}
constexpr bool IsPacked(const Format& format) { return format.packing != Format::Packing::kNone; }
// Whether each component is a channel of colour, and holds it as it is.
constexpr bool IsPlain(const Format& format) {
  return !IsPacked(format) && !format.is_srgb && !format.is_depth;
}

// Vulkan's name without its prefix, such as R8G8B8A8_UNORM.
std::string NameOf(const Format& format);
std::optional<Format> ParseFormat(std::string_view name);

// The bits of the component at `offset`, which must lie inside `bytes`.
uint64_t LoadComponent(const Format& format, const Bytes& bytes, size_t offset);
void StoreComponent(const Format& format, uint64_t bits, Bytes& bytes, size_t offset);

// The float or integer that the bits spell. A long double holds every one of them exactly.
long double StoredNumber(const Format& format, uint64_t bits);
// The same, but scaled to [0, 1] or [-1, 1] if the format is normalised.
long double ValueOf(const Format& format, uint64_t bits);
// The inverse of ValueOf. It rounds to the nearest, and clamps to an integer format's range.
uint64_t BitsOf(const Format& format, long double value);
// The stored number that stands for 1.
long double UnitOf(const Format& format);

// The stored number, in the fewest digits that give back the same bits.
std::string NumberText(const Format& format, uint64_t bits);

// Red, green, blue and alpha are channels 0 to 3. Nothing if the format lacks the channel.
std::optional<uint32_t> ChannelOffset(const Format& format, uint32_t channel);

// These four also see the channels inside a packed texel. `texel` is an offset into `bytes`.
uint32_t ChannelCount(const Format& format);
Format ChannelFormat(const Format& format, uint32_t channel);
uint64_t LoadChannel(const Format& format, uint32_t channel, const Bytes& bytes, size_t texel);
void StoreChannel(const Format& format, uint32_t channel, uint64_t bits, Bytes& bytes,
                  size_t texel);
// Whether shaders see integers in it.
bool HoldsIntegers(const Format& format);

// The sRGB transfer function and its inverse, from 0 to 1.
double LinearFromSrgb(double encoded);
double SrgbFromLinear(double linear);

}  // namespace morph

#endif  // EXECUTION_FORMAT_H_
