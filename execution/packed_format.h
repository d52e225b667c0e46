// Where the channels of a packed texel lie in its word.

#ifndef EXECUTION_PACKED_FORMAT_H_
#define EXECUTION_PACKED_FORMAT_H_

#include <array>
#include <cstdint>
#include <string_view>

#include "absl/types/span.h"
#include "execution/test_case.h"

namespace morph {

struct PackedLayout {
  struct Field {
    uint64_t In(uint64_t word) const { return word >> shift & ((uint64_t{1} << bits) - 1); }

    uint32_t shift;
    uint32_t bits;
  };

  Format format() const;

  Format::Packing packing;
  std::string_view name;
  // Of every channel. Floats have five bits of exponent, and no sign.
  Format::Kind kind;
  uint32_t word_bits;
  uint32_t channels;
  // Red, green, blue and alpha, or a depth.
  std::array<Field, 4> fields;
};

absl::Span<const PackedLayout> PackedLayouts();

// Null unless the format is packed in a known way.
const PackedLayout* LayoutOf(const Format& format);

// The most that a channel differs between two words, in steps of its last bit.
uint64_t StepsBetween(const PackedLayout& layout, uint64_t a, uint64_t b);

}  // namespace morph

#endif  // EXECUTION_PACKED_FORMAT_H_
