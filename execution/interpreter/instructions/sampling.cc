// Sampling and gathering. An image has one level and a sampler one filter, so the level of detail
// changes nothing. The literal of each instruction is the image's dimensions.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "absl/strings/str_cat.h"
#include "execution/interpreter/instructions/componentwise.h"
#include "execution/interpreter/instructions/families.h"
#include "execution/interpreter/instructions/images.h"

namespace morph::interpreter {
namespace {

// The operands after the sampled image and the coordinate.
constexpr int kOffset = 2;
constexpr int kComponent = 3;

// A driver may snap a coordinate to this part of a texel: subTexelPrecisionBits is taken to be 8.
constexpr double kSubTexel = 0x1p-8;
// Beyond this a coordinate has no bits left for that.
constexpr double kLargestCoordinate = 0x1p15;

int64_t Wrap(int64_t i, int64_t size, Sampler::Address mode) {
  if (mode == Sampler::Address::kClampToEdge) return std::clamp<int64_t>(i, 0, size - 1);
  if (mode == Sampler::Address::kRepeat) return (i % size + size) % size;
  const int64_t in_pair = (i % (2 * size) + 2 * size) % (2 * size);
  return in_pair < size ? in_pair : 2 * size - 1 - in_pair;
}

// One use of a sampler, at a point measured in texels.
class Sampling {
 public:
  Sampling(const Instruction& op, const Invocation& self, bool is_projective)
      : op_(op),
        self_(self),
        image_(self[op.in[0]][0], self),
        sampler_(SamplerOf(self[op.in[0]][1])) {
    const FloatRules rules = {.width = op.in[1].width};
    const Cell* coordinate = self[op.in[1]];
    doubts_ = self[op.in[0]][0].doubts | self[op.in[0]][1].doubts;
    for (uint32_t axis = 0; axis < std::min<uint32_t>(op.literal, 2); ++axis) {
      Real x = rules.Load(coordinate[axis]);
      if (is_projective) x = rules.Divide(x, rules.Load(coordinate[op.literal]));
      const double size = !sampler_.normalized_coordinates ? 1
                          : axis == 0                      ? image_.width
                                                           : image_.height;
      doubts_ |= ValueDoubts(x);
      point_[axis] = {x.value * size,
                      x.error * size + kSubTexel + 0x1p-22 * std::fabs(x.value * size)};
      if (!(std::fabs(point_[axis].value) < kLargestCoordinate && point_[axis].error < 0.5)) {
        doubts_ |= kFragile;
        point_[axis] = {std::isfinite(x.value) ? std::clamp(x.value * size, -0x1p31, 0x1p31) : 0};
      }
    }
  }

  Texel Filtered() {
    Shift(0);
    const bool is_linear = sampler_.filter == Sampler::Filter::kLinear;
    if (is_linear && !op_.result.is_float) BadCase("an integer image cannot be filtered");
    return Doubted(is_linear ? Linear() : Nearest(0, 0));
  }

  Texel Gathered() {
    // Counterclockwise from the bottom left, unless each has an offset of its own.
    constexpr std::array<std::array<double, 2>, 4> kCorners = {
        {{-0.5, 0.5}, {0.5, 0.5}, {0.5, -0.5}, {-0.5, -0.5}}};
    const bool has_own_offsets = op_.in[kOffset].count == 2 * kCorners.size();
    const Cell& component = *self_[op_.in[kComponent]];
    Texel gathered;
    for (uint32_t i = 0; i < gathered.size(); ++i) {
      Shift(has_own_offsets ? 2 * i : 0);
      const auto [dx, dy] = kCorners[has_own_offsets ? 3 : i];
      gathered[i] = component.bits < 4 ? Nearest(dx, dy)[component.bits] : kUndefinedCell;
    }
    return Doubted(gathered);
  }

 private:
  const Sampler& SamplerOf(const Cell& handle) const {
    if (handle.doubts & kUndefined) UndefinedBehaviour("an undefined value decides an address");
    const Descriptor* descriptor = self_.stage->binding(VariableOf(handle)).descriptor;
    if (descriptor == nullptr || (descriptor->kind != Descriptor::Kind::kSampler &&
                                  descriptor->kind != Descriptor::Kind::kCombinedImageSampler)) {
      BadCase(absl::StrCat("no sampler is bound to ",
                           DescribeVariable(*self_.program, VariableOf(handle))));
    }
    return descriptor->sampler;
  }

  void Shift(uint32_t first) {
    const Value& offset = op_.in[kOffset];
    for (uint32_t axis = 0; axis < std::min(offset.count, 2u); ++axis) {
      const Int shift(self_[offset][first + axis], offset.width);
      // The least that a driver must support.
      const bool is_supported = shift.s() >= -8 && shift.s() <= 7;
      shift_[axis] = std::clamp<int64_t>(shift.s(), INT32_MIN, INT32_MAX);
      doubts_ |= shift.doubts | FragileIf(!is_supported);
    }
  }

  Texel Doubted(Texel texel) const {
    for (Cell& cell : texel) cell.doubts |= doubts_;
    return texel;
  }

  Texel At(double x, double y) const {
    const auto whole = [](double coordinate) {
      return static_cast<int64_t>(std::floor(coordinate));
    };
    return image_.Read(
        Wrap(whole(x) + shift_[0], image_.width, sampler_.address_u),
        op_.literal > 1 ? Wrap(whole(y) + shift_[1], image_.height, sampler_.address_v) : 0,
        op_.result, self_);
  }

  // A component is fragile if a texel that a driver might pick instead differs in it.
  Texel Nearest(double dx, double dy) const {
    const Real x = {point_[0].value + dx, point_[0].error};
    const Real y = {point_[1].value + dy, point_[1].error};
    Texel texel = At(x.value, y.value);
    for (double other_x : {x.lowest(), x.highest()}) {
      for (double other_y : {y.lowest(), y.highest()}) {
        if (std::floor(other_x) == std::floor(x.value) &&
            std::floor(other_y) == std::floor(y.value)) {
          continue;
        }
        const Texel other = At(other_x, other_y);
        for (size_t i = 0; i < texel.size(); ++i) {
          texel[i].doubts |= FragileIf(other[i].bits != texel[i].bits);
        }
      }
    }
    return texel;
  }

  std::array<Real, 4> Bilinear(double x, double y) const {
    const double left = std::floor(x - 0.5);
    const double top = std::floor(y - 0.5);
    const double right_weight = x - 0.5 - left;
    const double bottom_weight = y - 0.5 - top;
    std::array<Real, 4> sum;
    for (int corner = 0; corner < 4; ++corner) {
      const int column = corner % 2;
      const int row = corner / 2;
      const double weight =
          (column ? right_weight : 1 - right_weight) * (row ? bottom_weight : 1 - bottom_weight);
      const Texel texel = At(left + column, top + row);
      for (size_t i = 0; i < sum.size(); ++i) {
        const Real value = op_.floats.Load(texel[i]);
        sum[i].value += weight * value.value;
        sum[i].error = std::max(sum[i].error, value.error + FilterError(value.value, i));
        sum[i].doubts |= value.doubts;
      }
    }
    return sum;
  }

  // A driver may filter at the precision of the format, rounding once for each axis.
  double FilterError(double value, size_t component) const {
    const Format& format = image_.format;
    if (component >= format.components) return 0;
    if (format.kind == Format::Kind::kFloat) {
      return std::fabs(value) * (format.component_bits == 16 ? 0x1p-9 : 0x1p-21);
    }
    return 2 /
           static_cast<double>(Mask(format.component_bits - (format.kind == Format::Kind::kSnorm)));
  }

  Texel Linear() const {
    const auto& [x, y] = point_;
    std::array<Real, 4> result = Bilinear(x.value, y.value);
    // Between texel centres the extremes lie at the corners. Where it crosses one, they may lie
    // there.
    const auto candidates = [](const Real& t) {
      const double centre = std::floor(t.value) + 0.5;
      absl::InlinedVector<double, 3> points = {t.lowest(), t.highest()};
      if (t.lowest() < centre && centre < t.highest()) points.push_back(centre);
      return points;
    };
    for (double other_x : candidates(x)) {
      for (double other_y : candidates(y)) {
        const std::array<Real, 4> other = Bilinear(other_x, other_y);
        for (size_t i = 0; i < result.size(); ++i) result[i] = Either(result[i], other[i]);
      }
    }
    Texel texel;
    for (size_t i = 0; i < texel.size(); ++i) {
      texel[i] = i < image_.format.components ? op_.floats.Store(op_.floats.Round(result[i]))
                                              : DefaultComponent(i, op_.result);
    }
    return texel;
  }

  const Instruction& op_;
  const Invocation& self_;
  Image image_;
  const Sampler& sampler_;
  std::array<Real, 2> point_ = {{{0.5}, {0.5}}};
  std::array<int64_t, 2> shift_ = {};
  Doubts doubts_ = 0;
};

template <bool IsProjective>
void Sample(const Instruction& op, Invocation& self) {
  std::copy_n(Sampling(op, self, IsProjective).Filtered().begin(), op.result.count,
              self[op.result]);
}

// The result rests on derivatives, so it needs the whole quad.
template <bool IsProjective>
void SampleImplicitLod(const Instruction& op, const Group& quad) {
  const bool is_whole = std::ranges::count(quad.lanes, nullptr) == 0;
  for (Invocation* self : quad.lanes) {
    if (self == nullptr) continue;
    Sample<IsProjective>(op, *self);
    self->AddDoubts(op.result, is_whole ? quad.doubts : kUndefined);
  }
}

void Gather(const Instruction& op, Invocation& self) {
  std::copy_n(Sampling(op, self, false).Gathered().begin(), op.result.count, self[op.result]);
}

}  // namespace

Handler DecodeSampling(Decoder& decoder, const Operation& operation, Instruction& op) {
  const auto place_operands = [&](uint32_t position) {
    op.literal = DimensionsOf(operation.operand(0));
    const ImageOperands operands(decoder, operation, position);
    op.in[kComponent] = op.in[at::OpImageGather::kComponent];
    op.in[kOffset] = operands.offsets.count != 0 ? operands.offsets : operands.offset;
  };
  const auto implicit_lod = [&](GroupHandler handler) {
    if (decoder.program().stage != spv::ExecutionModel::Fragment) {
      Unsupported("derivatives outside fragment shaders");
    }
    place_operands(at::OpImageSampleImplicitLod::kImageOperands);
    return RunTogether(op, Scope::kQuad, handler);
  };
  switch (operation.opcode) {
    case Op::OpImageSampleImplicitLod:
      return implicit_lod(SampleImplicitLod<false>);
    case Op::OpImageSampleProjImplicitLod:
      return implicit_lod(SampleImplicitLod<true>);
    case Op::OpImageSampleExplicitLod:
      place_operands(at::OpImageSampleExplicitLod::kImageOperands);
      return Sample<false>;
    case Op::OpImageSampleProjExplicitLod:
      place_operands(at::OpImageSampleProjExplicitLod::kImageOperands);
      return Sample<true>;
    case Op::OpImageGather:
      place_operands(at::OpImageGather::kImageOperands);
      return Gather;
    default:
      return nullptr;
  }
}

}  // namespace morph::interpreter
