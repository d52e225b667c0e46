#include "execution/interpreter/instructions/level_of_detail.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

namespace morph::interpreter {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
// mipmapPrecisionBits is at least 4.
constexpr double kLodPrecision = 0x1p-4;
// Drivers take the logarithm of the scale factor roughly, by straight lines between powers of two.
constexpr double kLogarithmError = 0x1p-3;
// The least maxSamplerLodBias.
constexpr double kSureBias = 2;
constexpr FloatRules kRules;

uint32_t FaceOf(const Coordinate& at) {
  return FaceTowards({at[0].value, at[1].value, at[2].value});
}

// A gradient of a cube's direction, as one of the coordinate on its face. Only its size is right.
Coordinate OnFace(const Coordinate& at, const Coordinate& gradient) {
  const uint32_t major = FaceOf(at) / 2;
  const Real divisor = kRules.Multiply(kRules.Multiply(at[major], at[major]), {2});
  Coordinate result;
  for (uint32_t i = 0; i < 2; ++i) {
    const uint32_t axis = (major + 1 + i) % 3;
    result[i] = kRules.Divide(kRules.Subtract(kRules.Multiply(at[major], gradient[axis]),
                                              kRules.Multiply(at[axis], gradient[major])),
                              divisor);
    result[i].doubts |= FragileIf(Abs(at[axis]).highest() >= Abs(at[major]).lowest());
  }
  return result;
}

// How many texels a step covers. It should be the step's length, but may be anything from its
// largest component to the root of 2 times their sum.
Estimate LengthInTexels(const Coordinate& step, uint32_t dimensions, const TexelIndex& size) {
  Estimate scale;
  for (uint32_t axis = 0; axis < dimensions; ++axis) {
    const Estimate part = Estimate::Of(Abs(step[axis]));
    scale.value = std::hypot(scale.value, part.value * size[axis]);
    scale.low = std::max(scale.low, part.low * size[axis]);
    scale.high += std::numbers::sqrt2 * part.high * size[axis];
    scale.doubts |= part.doubts;
  }
  return scale;
}

// The first, where a driver may have the second.
Estimate Spanning(const Estimate& ours, const Estimate& other) {
  return {ours.value, std::min(ours.low, other.low), std::max(ours.high, other.high),
          static_cast<Doubts>(ours.doubts | other.doubts)};
}

Estimate ScaleFactor(const Image& image, ImageShape shape, const Coordinate& at,
                     const Coordinate& gradient) {
  if (!shape.is_cube) return LengthInTexels(gradient, shape.dimensions, image.size);
  // Conformant drivers, such as SwiftShader, may only scale the gradient to the face.
  const Real divisor = kRules.Multiply(at[FaceOf(at) / 2], {2});
  Coordinate scaled;
  for (uint32_t i = 0; i < 3; ++i) scaled[i] = kRules.Divide(gradient[i], divisor);
  const TexelIndex size = {image.size[0], image.size[0], image.size[0]};
  return Spanning(LengthInTexels(OnFace(at, gradient), 2, size), LengthInTexels(scaled, 3, size));
}

Estimate Greater(const Estimate& a, const Estimate& b) {
  return {std::max(a.value, b.value), std::max(a.low, b.low), std::max(a.high, b.high),
          static_cast<Doubts>(a.doubts | b.doubts)};
}

Estimate Logarithm(const Estimate& scale) {
  return {std::log2(scale.value), std::log2(scale.low) - kLogarithmError,
          std::log2(scale.high) + kLogarithmError, scale.doubts};
}

}  // namespace

Estimate Estimate::Of(const Real& x) {
  const Doubts undefined = x.doubts & kPoison;
  if (!std::isfinite(x.value + x.error)) return Estimate{.doubts = undefined}.Unbounded();
  const Estimate estimate = {x.value, x.lowest(), x.highest(), undefined};
  return x.doubts & kFragile ? estimate.Unbounded() : estimate;
}

Estimate Estimate::Unbounded() const { return {value, -kInfinity, kInfinity, doubts}; }

Estimate LodOfGradients(const Image& image, ImageShape shape, const Coordinate& coordinate,
                        const std::array<Coordinate, 2>& gradients) {
  return Logarithm(Greater(ScaleFactor(image, shape, coordinate, gradients[0]),
                           ScaleFactor(image, shape, coordinate, gradients[1])));
}

// A driver may work it out as any lane would, for the whole quad.
Estimate LodInQuad(const Image& image, ImageShape shape, const std::array<Coordinate, 4>& quad,
                   uint32_t lane) {
  const auto seen_from = [&](uint32_t from) {
    std::array<Coordinate, 2> gradients;
    for (uint32_t axis = 0; axis < gradients.size(); ++axis) {
      const uint32_t bit = 1 << axis;
      for (uint32_t i = 0; i < 3; ++i) {
        gradients[axis][i] = kRules.Subtract(quad[from | bit][i], quad[from & ~bit][i]);
      }
    }
    return LodOfGradients(image, shape, quad[from], gradients);
  };
  Estimate lod = seen_from(lane);
  for (uint32_t other = 0; other < quad.size(); ++other) {
    if (other == lane) continue;
    lod = Spanning(lod, seen_from(other));
    // Some drivers subtract coordinates on faces, which means nothing between two of them.
    if (shape.is_cube && FaceOf(quad[other]) != FaceOf(quad[lane])) lod = lod.Unbounded();
  }
  return lod;
}

Estimate Biased(const Estimate& lod, const Estimate& bias) {
  const Estimate sum = {lod.value + bias.value, lod.low + std::min(bias.low, kSureBias),
                        lod.high + std::max(bias.high, -kSureBias),
                        static_cast<Doubts>(lod.doubts | bias.doubts)};
  return std::isnan(sum.low) || std::isnan(sum.high) ? sum.Unbounded() : sum;
}

Estimate Clamped(const Estimate& lod, const Estimate& min_lod, const Sampler& sampler,
                 const Image& image) {
  const auto clamp = [&](double x, double least, double slack) {
    x = std::fmin(std::fmax(x, std::fmax(least, sampler.min_lod)), sampler.max_lod);
    return std::clamp<double>(x + slack, 0, image.levels() - 1);
  };
  const Doubts doubts = lod.doubts | min_lod.doubts | PoisonIf(min_lod.value > sampler.max_lod);
  return {clamp(lod.value, min_lod.value, 0), clamp(lod.low, min_lod.low, -kLodPrecision),
          clamp(lod.high, min_lod.high, kLodPrecision), doubts};
}

// A half may go either way, and should go down.
Levels NearestLevels(const Estimate& clamped) {
  const auto down = [](double lod) { return static_cast<uint32_t>(std::ceil(lod + 0.5) - 1); };
  return {down(clamped.value), down(clamped.low),
          static_cast<uint32_t>(std::floor(clamped.high + 0.5)), clamped.doubts};
}

}  // namespace morph::interpreter
