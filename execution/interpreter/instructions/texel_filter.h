// What a sampler makes of an image at one coordinate.

#ifndef EXECUTION_INTERPRETER_INSTRUCTIONS_TEXEL_FILTER_H_
#define EXECUTION_INTERPRETER_INSTRUCTIONS_TEXEL_FILTER_H_

#include <array>
#include <cstdint>

#include "execution/interpreter/cell.h"
#include "execution/interpreter/instructions/images.h"

namespace morph::interpreter {

// After any projection. A layer follows the dimensions, or a cube's direction.
using Coordinate = std::array<Real, 4>;

// The face of a cube. Its own axis is half of this.
uint32_t FaceTowards(const std::array<double, 3>& direction);

class TexelFilter {
 public:
  // The instruction gives the image's shape and the type of the result.
  TexelFilter(const Instruction& op, const Invocation& self, const Image& image,
              const Sampler& sampler, Coordinate coordinate);

  void SetOffset(uint32_t axis, int64_t texels, Doubts doubts);

  Texel Sample() const;
  // One of the four texels that a linear filter weighs.
  Texel Corner(uint32_t column, uint32_t row) const;

 private:
  using Point = std::array<Real, 3>;
  // Before the offset and the address modes are applied.
  using Index = std::array<int64_t, 3>;

  void ChooseFace(Coordinate& coordinate);
  void ChooseLayer(const Real& layer);

  Texel At(const Index& index, bool is_seamless) const;
  Texel Border() const;
  Texel OverEdge(const Index& index) const;
  Texel Nearest(const Point& point, bool is_seamless) const;
  Texel Linear() const;
  double FilterError(uint32_t channel, double value) const;

  const Instruction& op_;
  const Invocation& self_;
  Image image_;
  const Sampler& sampler_;
  // In texels.
  Point point_ = {{{0.5}, {0.5}, {0.5}}};
  Index offset_ = {};
  uint32_t first_layer_ = 0;
  uint32_t face_ = 0;
  Doubts doubts_ = 0;
};

}  // namespace morph::interpreter

#endif  // EXECUTION_INTERPRETER_INSTRUCTIONS_TEXEL_FILTER_H_
