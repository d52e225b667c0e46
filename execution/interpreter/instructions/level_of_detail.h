// Which mip levels a driver may sample. Vulkan bounds the level of detail rather than fixing it, so
// this works with ranges.

#ifndef EXECUTION_INTERPRETER_INSTRUCTIONS_LEVEL_OF_DETAIL_H_
#define EXECUTION_INTERPRETER_INSTRUCTIONS_LEVEL_OF_DETAIL_H_

#include <array>
#include <cstdint>

#include "execution/interpreter/cell.h"
#include "execution/interpreter/instructions/images.h"
#include "execution/interpreter/instructions/texel_filter.h"

namespace morph::interpreter {

// Our value, and the range that a driver's lies in. Either end may be infinite.
struct Estimate {
  // A fragile number may be anything.
  static Estimate Of(const Real& x);
  // With a range that has no ends.
  Estimate Unbounded() const;

  double value = 0;
  double low = 0;
  double high = 0;
  // Those of an undefined value, or none.
  Doubts doubts = 0;
};

// From the gradients along x and y at a coordinate.
Estimate LodOfGradients(const Image& image, ImageShape shape, const Coordinate& coordinate,
                        const std::array<Coordinate, 2>& gradients);
// From the coordinates of a quad, for one of its lanes.
Estimate LodInQuad(const Image& image, ImageShape shape, const std::array<Coordinate, 4>& quad,
                   uint32_t lane);

Estimate Biased(const Estimate& lod, const Estimate& bias);
// To the instruction's least level of detail, the sampler's range and the image's levels.
Estimate Clamped(const Estimate& lod, const Estimate& min_lod, const Sampler& sampler,
                 const Image& image);

struct Levels {
  uint32_t ours = 0;
  // Those that a driver may take.
  uint32_t first = 0;
  uint32_t last = 0;
  Doubts doubts = 0;
};

Levels NearestLevels(const Estimate& clamped);

}  // namespace morph::interpreter

#endif  // EXECUTION_INTERPRETER_INSTRUCTIONS_LEVEL_OF_DETAIL_H_
