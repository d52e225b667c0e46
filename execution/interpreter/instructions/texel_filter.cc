#include "execution/interpreter/instructions/texel_filter.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

namespace morph::interpreter {
namespace {

// A driver may snap a coordinate to this part of a texel: subTexelPrecisionBits is taken to be 8.
constexpr double kSubTexel = 0x1p-8;
// Beyond this a coordinate has no bits left for that.
constexpr double kLargestCoordinate = 0x1p15;
// The offsets that every driver supports.
constexpr int64_t kLowestOffset = -8;
constexpr int64_t kHighestOffset = 7;

// The components of a direction that run across and down a face, and their signs. A face's own
// axis is half its index, and odd faces are the negative ones.
struct Face {
  uint32_t across;
  double across_sign;
  uint32_t down;
  double down_sign;
};

constexpr std::array<Face, kCubeFaces> kFaces = {
    {{2, -1, 1, -1}, {2, 1, 1, -1}, {0, 1, 2, 1}, {0, 1, 2, -1}, {0, 1, 1, -1}, {0, -1, 1, -1}}};

int64_t Floor(double x) { return static_cast<int64_t>(std::floor(x)); }

uint32_t Wrap(int64_t i, int64_t size, Sampler::Address mode) {
  if (i >= 0 && i < size) return i;
  if (mode == Sampler::Address::kClampToEdge) return std::clamp<int64_t>(i, 0, size - 1);
  if (mode == Sampler::Address::kRepeat) return (i % size + size) % size;
  const int64_t in_pair = (i % (2 * size) + 2 * size) % (2 * size);
  return in_pair < size ? in_pair : 2 * size - 1 - in_pair;
}

Texel WithDoubts(Texel texel, Doubts doubts) {
  for (Cell& cell : texel) cell.doubts |= doubts;
  return texel;
}

// A box of texels, numbered along its rows.
struct Footprint {
  uint32_t count() const { return size[0] * size[1] * size[2]; }
  uint32_t stride(uint32_t axis) const {
    return axis == 0 ? 1 : axis == 1 ? size[0] : size[0] * size[1];
  }
  uint32_t Along(uint32_t axis, uint32_t n) const { return n / stride(axis) % size[axis]; }
  std::array<int64_t, 3> IndexOf(uint32_t n) const {
    return {first[0] + Along(0, n), first[1] + Along(1, n), first[2] + Along(2, n)};
  }

  std::array<int64_t, 3> first;
  std::array<uint32_t, 3> size;
};

// The texels within `reach` of anywhere that the point may be. An error is below half a texel.
Footprint Around(const std::array<Real, 3>& point, uint32_t dimensions, double reach) {
  Footprint box = {{}, {1, 1, 1}};
  for (uint32_t axis = 0; axis < dimensions; ++axis) {
    box.first[axis] = Floor(point[axis].lowest() - reach);
    box.size[axis] = Floor(point[axis].highest() + reach) - box.first[axis] + 1;
  }
  return box;
}

}  // namespace

uint32_t FaceTowards(const std::array<double, 3>& direction) {
  uint32_t axis = 0;
  for (uint32_t i = 1; i < direction.size(); ++i) {
    if (std::fabs(direction[i]) >= std::fabs(direction[axis])) axis = i;
  }
  return 2 * axis + (direction[axis] < 0);
}

TexelFilter::TexelFilter(const Instruction& op, const Invocation& self, const Image& image,
                         const Sampler& sampler, Coordinate coordinate)
    : op_(op), self_(self), image_(image), sampler_(sampler) {
  if (op.image.is_arrayed) ChooseLayer(coordinate[op.image.is_cube ? 3 : op.image.dimensions]);
  if (op.image.is_cube) ChooseFace(coordinate);
  for (uint32_t axis = 0; axis < op.image.dimensions; ++axis) {
    const double size = sampler.normalized_coordinates ? image.size[axis] : 1;
    const double value = coordinate[axis].value * size;
    point_[axis] = {value, coordinate[axis].error * size + kSubTexel + 0x1p-22 * std::fabs(value)};
    doubts_ |= ValueDoubts(coordinate[axis]);
    if (!(std::fabs(value) < kLargestCoordinate && point_[axis].error < 0.25)) {
      doubts_ |= kFragile;
      point_[axis] = {std::isfinite(value) ? std::clamp(value, -0x1p31, 0x1p31) : 0};
    }
  }
}

// A half goes the way that the driver chooses.
void TexelFilter::ChooseLayer(const Real& layer) {
  const uint32_t faces = op_.image.is_cube ? kCubeFaces : 1;
  const uint32_t last = image_.size[2] / faces - 1;
  const Real clamped = Clamp(layer, {0}, {static_cast<double>(last)});
  const double nearest = std::nearbyint(clamped.value);
  doubts_ |=
      ValueDoubts(clamped) | FragileIf(std::fabs(clamped.value - nearest) + clamped.error >= 0.5);
  first_layer_ = static_cast<uint32_t>(nearest) * faces;
}

// Replaces the direction with a coordinate on the face.
void TexelFilter::ChooseFace(Coordinate& coordinate) {
  const FloatRules rules = {.is_relaxed = op_.floats.is_relaxed};
  face_ = FaceTowards({coordinate[0].value, coordinate[1].value, coordinate[2].value});
  const Real major = Abs(coordinate[face_ / 2]);
  const auto project = [&](const Real& x, double sign) {
    // Only a driver breaks an exact tie in a way of its own.
    doubts_ |=
        FragileIf(Abs(x).highest() >= major.lowest() &&
                  (x.error + major.error > 0 || IsDriver(self_.stage->machine().state().freedoms)));
    return rules.Add(rules.Multiply(rules.Divide(x, major), {sign / 2}), {0.5});
  };
  const Face& face = kFaces[face_];
  coordinate = {project(coordinate[face.across], face.across_sign),
                project(coordinate[face.down], face.down_sign)};
}

void TexelFilter::SetOffset(uint32_t axis, int64_t texels, Doubts doubts) {
  offset_[axis] = static_cast<int32_t>(texels);
  doubts_ |= doubts | FragileIf(texels < kLowestOffset || texels > kHighestOffset);
}

Texel TexelFilter::At(const Index& index, bool is_seamless) const {
  const std::array modes = {sampler_.address_u, sampler_.address_v, sampler_.address_w};
  TexelIndex texel = {0, 0, first_layer_ + face_};
  for (uint32_t axis = 0; axis < op_.image.dimensions; ++axis) {
    const int64_t position = index[axis] + offset_[axis];
    const auto mode = op_.image.is_cube ? Sampler::Address::kClampToEdge : modes[axis];
    texel[axis] = Wrap(position, image_.size[axis], mode);
    if (mode == Sampler::Address::kClampToBorder && texel[axis] != position) return Border();
  }
  if (op_.image.is_cube && is_seamless && (texel[0] != index[0] || texel[1] != index[1])) {
    // Past a corner there is no texel, and a driver makes one up from the three that meet.
    return WithDoubts(OverEdge(index), FragileIf(texel[0] != index[0] && texel[1] != index[1]));
  }
  return image_.Read(texel, op_.result, self_);
}

// It replaces only the channels that the format has.
Texel TexelFilter::Border() const {
  using enum Sampler::Border;
  const Sampler::Border border = sampler_.border;
  const bool is_integer =
      border == kIntTransparentBlack || border == kIntOpaqueBlack || border == kIntOpaqueWhite;
  const Cell one = DefaultComponent(3, op_.result);
  Texel texel;
  for (uint32_t i = 0; i < texel.size(); ++i) {
    const bool is_one = border >= (i == 3 ? kFloatOpaqueBlack : kFloatOpaqueWhite);
    texel[i] = i >= ChannelCount(image_.format) ? DefaultComponent(i, op_.result)
               : is_one                         ? one
                                                : Cell{};
  }
  return WithDoubts(texel, PoisonIf(is_integer != HoldsIntegers(image_.format)));
}

// The direction through a texel just past a face's edge meets the next face in the one beside it.
Texel TexelFilter::OverEdge(const Index& index) const {
  const double size = image_.size[0];
  const auto from_centre = [size](int64_t i) {
    return (2 * static_cast<double>(i) + 1) / size - 1;
  };
  std::array<double, 3> direction;
  direction[face_ / 2] = face_ % 2 == 0 ? 1 : -1;
  direction[kFaces[face_].across] = kFaces[face_].across_sign * from_centre(index[0]);
  direction[kFaces[face_].down] = kFaces[face_].down_sign * from_centre(index[1]);

  const uint32_t next = FaceTowards(direction);
  const auto project = [&](uint32_t axis, double sign) {
    const double x = (sign * direction[axis] / std::fabs(direction[next / 2]) + 1) / 2;
    return Wrap(Floor(x * size), image_.size[0], Sampler::Address::kClampToEdge);
  };
  const Face& face = kFaces[next];
  return image_.Read({project(face.across, face.across_sign), project(face.down, face.down_sign),
                      first_layer_ + next},
                     op_.result, self_);
}

// A component is fragile if a texel that a driver might pick instead differs in it.
Texel TexelFilter::Nearest(const Point& point, bool is_seamless) const {
  Texel texel =
      At({Floor(point[0].value), Floor(point[1].value), Floor(point[2].value)}, is_seamless);
  const Footprint box = Around(point, op_.image.dimensions, 0);
  for (uint32_t n = 0; box.count() > 1 && n < box.count(); ++n) {
    const Texel other = At(box.IndexOf(n), is_seamless);
    for (size_t i = 0; i < texel.size(); ++i) {
      texel[i].doubts |= FragileIf(other[i].bits != texel[i].bits) | ValueDoubts(other[i].doubts);
    }
  }
  return texel;
}

// A driver may filter at the precision of the format, rounding once for each axis.
double TexelFilter::FilterError(uint32_t channel, double value) const {
  const Format format = ChannelFormat(image_.format, channel);
  const uint32_t bits = format.component_bits;
  const double unit = format.kind == Format::Kind::kFloat
                          ? std::fabs(value) * (bits < 16    ? 0x1p-5
                                                : bits == 16 ? 0x1p-10
                                                             : 0x1p-22)
                          : 1 / static_cast<double>(UnitOf(format));
  return op_.image.dimensions * unit;
}

// The error in each coordinate counts for as much as the steepest step along its axis.
Texel TexelFilter::Linear() const {
  const uint32_t dimensions = op_.image.dimensions;
  const uint32_t channels = ChannelCount(image_.format);
  const Footprint box = Around(point_, dimensions, 0.5);
  std::array<std::array<double, 4>, 27> values;
  std::array<std::array<double, 3>, 4> steepest = {};
  std::array<Real, 4> sum;
  for (uint32_t n = 0; n < box.count(); ++n) {
    const Index index = box.IndexOf(n);
    const Texel texel = At(index, true);
    double weight = 1;
    for (uint32_t axis = 0; axis < dimensions; ++axis) {
      weight *=
          std::max(0.0, 1 - std::fabs(static_cast<double>(index[axis]) + 0.5 - point_[axis].value));
    }
    for (uint32_t i = 0; i < channels; ++i) {
      const Real x = op_.floats.Load(texel[i]);
      values[n][i] = x.value;
      sum[i].value += weight * x.value;
      sum[i].error = std::max(sum[i].error, x.error + FilterError(i, x.value));
      sum[i].doubts |= x.doubts;
      for (uint32_t axis = 0; axis < dimensions; ++axis) {
        if (box.Along(axis, n) == 0) continue;
        steepest[i][axis] =
            std::max(steepest[i][axis], std::fabs(x.value - values[n - box.stride(axis)][i]));
      }
    }
  }
  Texel result;
  for (uint32_t i = 0; i < result.size(); ++i) {
    for (uint32_t axis = 0; axis < dimensions; ++axis)
      sum[i].error += steepest[i][axis] * point_[axis].error;
    result[i] =
        i < channels ? op_.floats.Store(op_.floats.Round(sum[i])) : DefaultComponent(i, op_.result);
  }
  return result;
}

Texel TexelFilter::Sample() const {
  const bool is_linear = sampler_.filter == Sampler::Filter::kLinear;
  if (is_linear && !op_.result.is_float) BadCase("an integer image cannot be filtered");
  return WithDoubts(is_linear ? Linear() : Nearest(point_, false), doubts_);
}

Texel TexelFilter::Corner(uint32_t column, uint32_t row) const {
  Point point = point_;
  point[0].value += column - 0.5;
  point[1].value += row - 0.5;
  return WithDoubts(Nearest(point, true), doubts_);
}

}  // namespace morph::interpreter
