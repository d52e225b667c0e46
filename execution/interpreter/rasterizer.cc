#include "execution/interpreter/rasterizer.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <utility>

#include "execution/interpreter/halt.h"

namespace morph::interpreter {
namespace {

// The coarsest subpixel grid that Vulkan allows.
constexpr double kSubPixel = 0x1p-4;
// Vulkan gives no precision for interpolation. This is relative to the largest vertex's value.
constexpr double kInterpolationError = 0x1p-18;

double Cross(const Corner& from, const Corner& to, double x, double y) {
  return (to.x - from.x) * (y - from.y) - (to.y - from.y) * (x - from.x);
}

}  // namespace

Corner Corner::Project(const std::array<Real, 4>& clip, uint32_t width, uint32_t height) {
  const Real& w = clip[3];
  if (!(w.lowest() > 0)) Unsupported("clipping a vertex whose w is not positive");
  const auto divide = [&w](const Real& x) {
    const double quotient = x.value / w.value;
    if (!std::isfinite(quotient)) Unsupported("a vertex whose position is not finite");
    return Real{quotient, (x.error + std::fabs(quotient) * w.error) / w.lowest()};
  };
  const Real x = divide(clip[0]);
  const Real y = divide(clip[1]);
  Corner corner = {(x.value + 1) * width / 2, (y.value + 1) * height / 2, divide(clip[2]),
                   divide({1}), (x.error * width + y.error * height) / 2};
  const bool is_on_grid =
      std::fmod(corner.x, kSubPixel) == 0 && std::fmod(corner.y, kSubPixel) == 0;
  if (!is_on_grid || corner.blur > 0) corner.blur += 2 * kSubPixel;
  return corner;
}

Triangle::Triangle(const std::array<Corner, 3>& corners)
    : corners_(corners),
      area_(Cross(corners[0], corners[1], corners[2].x, corners[2].y)),
      blur_(std::max({corners[0].blur, corners[1].blur, corners[2].blur})) {}

std::array<uint32_t, 2> Triangle::Span(double Corner::* axis, uint32_t size) const {
  const auto [low, high] = std::minmax({corners_[0].*axis, corners_[1].*axis, corners_[2].*axis});
  return {static_cast<uint32_t>(std::clamp<double>(std::floor(low - blur_), 0, size)),
          static_cast<uint32_t>(std::clamp<double>(std::ceil(high + blur_), 0, size))};
}

std::array<double, 3> Triangle::Weights(double x, double y) const {
  std::array<double, 3> weights;
  for (size_t i = 0; i < weights.size(); ++i) {
    weights[i] = Cross(corners_[(i + 1) % 3], corners_[(i + 2) % 3], x, y) / area_;
  }
  return weights;
}

Coverage Triangle::Cover(uint32_t x, uint32_t y, bool clips_depth) const {
  Coverage coverage = {.is_covered = true};
  const double orientation = area_ > 0 ? 1 : -1;
  for (size_t edge = 0; edge < corners_.size(); ++edge) {
    const Corner& from = corners_[(edge + 1) % 3];
    const Corner& to = corners_[(edge + 2) % 3];
    const double dx = orientation * (to.x - from.x);
    const double dy = orientation * (to.y - from.y);
    // Both triangles on an edge work from the same end, so that they agree about a centre on it.
    const bool is_forward = std::pair(from.x, from.y) < std::pair(to.x, to.y);
    const double inside = orientation * (is_forward ? Cross(from, to, x + 0.5, y + 0.5)
                                                    : -Cross(to, from, x + 0.5, y + 0.5));
    const double margin = std::max(from.blur, to.blur) * (std::fabs(dx) + std::fabs(dy));
    if (inside < -margin) return {};
    if (inside <= margin) coverage.close_edges |= 1 << edge;
    const bool is_top_or_left = dy < 0 || (dy == 0 && dx > 0);
    coverage.is_covered &= inside > 0 || (inside == 0 && is_top_or_left);
  }
  const auto is_in_depth = [](const Corner& c) { return c.z.lowest() >= 0 && c.z.highest() <= 1; };
  if (!clips_depth || std::ranges::all_of(corners_, is_in_depth)) return coverage;
  // Where a plane cuts the triangle, the driver makes vertices and snaps them.
  const Real z = Depth(x, y);
  const double margin = z.error + 2 * kSubPixel *
                                      (std::fabs(Depth(x + 1, y).value - z.value) +
                                       std::fabs(Depth(x, y + 1).value - z.value));
  if (z.value < -margin || z.value > 1 + margin) return {};
  coverage.is_covered &= z.value >= 0 && z.value <= 1;
  coverage.is_close_to_clipping = z.value <= margin || z.value >= 1 - margin;
  return coverage;
}

Real Triangle::Interpolate(const std::array<Real, 3>& values, uint32_t x, uint32_t y,
                           bool is_perspective) const {
  const auto at = [&](double dx, double dy) {
    const std::array<double, 3> weights = Weights(x + 0.5 + dx, y + 0.5 + dy);
    Real sum;
    double total = 0;
    for (size_t i = 0; i < weights.size(); ++i) {
      const Real& inverse_w = corners_[i].inverse_w;
      const double weight = weights[i] * (is_perspective ? inverse_w.value : 1);
      const double relative_error =
          kInterpolationError + (is_perspective ? 2 * inverse_w.error / inverse_w.value : 0);
      sum.value += weight * values[i].value;
      sum.error +=
          std::fabs(weight) * (values[i].error + relative_error * std::fabs(values[i].value));
      sum.doubts |= values[i].doubts;
      total += weight;
    }
    return Real{sum.value / total, sum.error / std::fabs(total), sum.doubts};
  };
  Real result = at(0, 0);
  result.error +=
      kInterpolationError * std::max({std::fabs(values[0].value), std::fabs(values[1].value),
                                      std::fabs(values[2].value)});
  if (blur_ > 0) {
    result.error +=
        std::fabs(at(blur_, 0).value - result.value) + std::fabs(at(0, blur_).value - result.value);
  }
  return result;
}

Real Triangle::Depth(uint32_t x, uint32_t y) const {
  return Interpolate({corners_[0].z, corners_[1].z, corners_[2].z}, x, y, false);
}

Real Triangle::InverseW(uint32_t x, uint32_t y) const {
  return Interpolate({corners_[0].inverse_w, corners_[1].inverse_w, corners_[2].inverse_w}, x, y,
                     false);
}

}  // namespace morph::interpreter
