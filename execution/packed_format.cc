#include "execution/packed_format.h"

#include <algorithm>
#include <array>
#include <cstdint>

namespace morph {
namespace {

using enum Format::Kind;
using enum Format::Packing;
using Fields = std::array<PackedLayout::Field, 4>;

constexpr Fields kAbgr = {{{0, 10}, {10, 10}, {20, 10}, {30, 2}}};
constexpr Fields kArgb = {{{20, 10}, {10, 10}, {0, 10}, {30, 2}}};

constexpr PackedLayout kLayouts[] = {
    {kB10G11R11Ufloat, "B10G11R11_UFLOAT_PACK32", kFloat, 32, 3, {{{0, 11}, {11, 11}, {22, 10}}}},
    {kA2B10G10R10Unorm, "A2B10G10R10_UNORM_PACK32", kUnorm, 32, 4, kAbgr},
    {kA2B10G10R10Snorm, "A2B10G10R10_SNORM_PACK32", kSnorm, 32, 4, kAbgr},
    {kA2B10G10R10Uint, "A2B10G10R10_UINT_PACK32", kUint, 32, 4, kAbgr},
    {kA2B10G10R10Sint, "A2B10G10R10_SINT_PACK32", kSint, 32, 4, kAbgr},
    {kA2R10G10B10Unorm, "A2R10G10B10_UNORM_PACK32", kUnorm, 32, 4, kArgb},
    {kA2R10G10B10Snorm, "A2R10G10B10_SNORM_PACK32", kSnorm, 32, 4, kArgb},
    {kA2R10G10B10Uint, "A2R10G10B10_UINT_PACK32", kUint, 32, 4, kArgb},
    {kA2R10G10B10Sint, "A2R10G10B10_SINT_PACK32", kSint, 32, 4, kArgb},
    {kR5G6B5Unorm, "R5G6B5_UNORM_PACK16", kUnorm, 16, 3, {{{11, 5}, {5, 6}, {0, 5}}}},
    {kB5G6R5Unorm, "B5G6R5_UNORM_PACK16", kUnorm, 16, 3, {{{0, 5}, {5, 6}, {11, 5}}}},
    {kA1R5G5B5Unorm, "A1R5G5B5_UNORM_PACK16", kUnorm, 16, 4, {{{10, 5}, {5, 5}, {0, 5}, {15, 1}}}},
    {kX8D24Unorm, "X8_D24_UNORM_PACK32", kUnorm, 32, 1, {{{0, 24}}}},
    {kD24UnormS8Uint, "D24_UNORM_S8_UINT", kUnorm, 32, 1, {{{0, 24}}}},
};

}  // namespace

Format PackedLayout::format() const {
  return {.kind = kUint,
          .components = 1,
          .component_bits = word_bits,
          .is_depth = packing == kX8D24Unorm || packing == kD24UnormS8Uint,
          .packing = packing};
}

absl::Span<const PackedLayout> PackedLayouts() { return kLayouts; }

const PackedLayout* LayoutOf(const Format& format) {
  if (format.packing == kNone) return nullptr;
  const auto* layout = std::ranges::find(kLayouts, format.packing, &PackedLayout::packing);
  return layout != std::end(kLayouts) ? layout : nullptr;
}

uint64_t StepsBetween(const PackedLayout& layout, uint64_t a, uint64_t b) {
  uint64_t most = 0;
  for (uint32_t i = 0; i < layout.channels; ++i) {
    const PackedLayout::Field& field = layout.fields[i];
    // Turning the sign bit over puts signed numbers in order.
    const uint64_t sign =
        layout.kind == kSnorm || layout.kind == kSint ? uint64_t{1} << (field.bits - 1) : 0;
    const uint64_t x = field.In(a) ^ sign;
    const uint64_t y = field.In(b) ^ sign;
    most = std::max(most, x > y ? x - y : y - x);
  }
  return most;
}

}  // namespace morph
