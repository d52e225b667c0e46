// Which pixels a triangle covers, and what its vertices' values come to there.

#ifndef EXECUTION_INTERPRETER_RASTERIZER_H_
#define EXECUTION_INTERPRETER_RASTERIZER_H_

#include <array>
#include <cstdint>

#include "execution/interpreter/cell.h"

namespace morph::interpreter {

// A vertex in the framebuffer, with x and y in pixels from the top left.
struct Corner {
  // From x, y, z and w in clip space. It halts unless w is positive.
  static Corner Project(const std::array<Real, 4>& clip, uint32_t width, uint32_t height);

  double x;
  double y;
  Real z;
  Real inverse_w;
  // How far a driver's errors and its snapping to the subpixel grid may move it.
  double blur;
};

struct Coverage {
  bool is_covered;
  // A bit for each edge that a driver may put the pixel's centre on either side of. Edge N faces
  // corner N.
  uint32_t close_edges;
  // Whether the centre may be either side of the near or far plane.
  bool is_close_to_clipping;
};

class Triangle {
 public:
  explicit Triangle(const std::array<Corner, 3>& corners);

  const std::array<Corner, 3>& corners() const { return corners_; }
  // Counterclockwise, as Vulkan reckons it.
  bool is_front_facing() const { return area_ < 0; }
  bool is_degenerate() const { return area_ == 0; }
  // The pixels that it may touch along an axis of that size: the first, and one past the last.
  std::array<uint32_t, 2> Span(double Corner::* axis, uint32_t size) const;

  Coverage Cover(uint32_t x, uint32_t y, bool clips_depth) const;
  // At the centre of a pixel, which may lie outside.
  Real Interpolate(const std::array<Real, 3>& values, uint32_t x, uint32_t y,
                   bool is_perspective) const;
  Real Depth(uint32_t x, uint32_t y) const;
  Real InverseW(uint32_t x, uint32_t y) const;

 private:
  std::array<double, 3> Weights(double x, double y) const;

  std::array<Corner, 3> corners_;
  // Twice the area, with a sign.
  double area_;
  double blur_;
};

}  // namespace morph::interpreter

#endif  // EXECUTION_INTERPRETER_RASTERIZER_H_
