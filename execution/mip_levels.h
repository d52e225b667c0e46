// Where an image's mip levels lie in its resource.

#ifndef EXECUTION_MIP_LEVELS_H_
#define EXECUTION_MIP_LEVELS_H_

#include <algorithm>
#include <bit>
#include <cstdint>

#include "execution/test_case.h"

namespace morph {

// For a level below 32.
constexpr uint32_t ExtentAt(uint32_t extent, uint32_t level) {
  return std::max(extent >> level, 1U);
}

// Down to one texel across and down.
constexpr uint32_t MostLevels(const Resource& image) {
  return std::bit_width(std::max(image.width, image.height));
}

// In the levels before this one, which is at most MostLevels. It stops at more than any resource
// holds.
constexpr uint64_t TexelsBefore(const Resource& image, uint32_t level) {
  constexpr uint64_t kTooMany = uint64_t{1} << 32;
  uint64_t texels = 0;
  for (uint32_t i = 0; i < level; ++i) {
    const uint64_t slice = uint64_t{ExtentAt(image.width, i)} * ExtentAt(image.height, i);
    texels += std::min(std::min(slice, kTooMany) * image.depth, kTooMany);
  }
  return texels;
}

}  // namespace morph

#endif  // EXECUTION_MIP_LEVELS_H_
