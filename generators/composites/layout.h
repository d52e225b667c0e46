// Gives a type the offsets and strides that Vulkan allows in a buffer.

#ifndef GENERATORS_COMPOSITES_LAYOUT_H_
#define GENERATORS_COMPOSITES_LAYOUT_H_

#include <cstdint>
#include <vector>

#include "generator/generator.h"

namespace morph::generator::composites {

struct LayoutRules {
  // As in a uniform buffer, where arrays, matrices and structs are aligned to 16 bytes.
  bool is_extended = false;
  // The chance of a gap or a wider stride, and of members out of order. 0 gives std140 or std430.
  uint32_t loose_percent = 0;
  // Each matrix's chance.
  uint32_t row_major_percent = 0;
  // Before the members of the outermost struct or between the elements of the outermost array, in
  // units of its alignment.
  uint32_t gap = 0;
};

struct Layout {
  struct Scalar {
    Type type;
    uint32_t offset;
  };

  Type type;
  uint32_t size = 0;
  uint32_t alignment = 1;
  std::vector<Scalar> scalars = {};
  // For a matrix or an array of them. The struct around it must say so.
  uint32_t matrix_stride = 0;
  bool is_row_major = false;
};

// The type has no bools. Its structs and arrays are replaced by new ones with decorations.
Layout LayOut(ProbeBuilder& b, Type plain, const LayoutRules& rules);

inline uint32_t RoundUp(uint32_t size, uint32_t unit) { return (size + unit - 1) / unit * unit; }

}  // namespace morph::generator::composites

#endif  // GENERATORS_COMPOSITES_LAYOUT_H_
