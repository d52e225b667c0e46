// Sampling and gathering. A sampler has one filter, so the level of detail matters only to an image
// with several levels.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "absl/strings/str_cat.h"
#include "execution/interpreter/fragment_depth.h"
#include "execution/interpreter/instructions/families.h"
#include "execution/interpreter/instructions/images.h"
#include "execution/interpreter/instructions/level_of_detail.h"
#include "execution/interpreter/instructions/texel_filter.h"

namespace morph::interpreter {
namespace {

// The operands after the sampled image and the coordinate.
constexpr int kOffset = 2;
constexpr int kComponent = 3;
constexpr int kReference = 3;
// Those that choose a level are the instruction's details, in this order.
enum LodOperand { kLod, kBias, kGradientX, kGradientY, kMinLod };

const Sampler& SamplerOf(const Cell& handle, const Invocation& self) {
  if (handle.doubts & kUndefined) UndefinedValueDecides("an address", handle);
  const Descriptor* descriptor = self.stage->binding(VariableOf(handle)).descriptor;
  if (descriptor == nullptr || (descriptor->kind != Descriptor::Kind::kSampler &&
                                descriptor->kind != Descriptor::Kind::kCombinedImageSampler)) {
    BadCase(absl::StrCat("no sampler is bound to ",
                         DescribeVariable(*self.program, VariableOf(handle))));
  }
  return descriptor->sampler;
}

Image ImageOf(const Instruction& op, const Invocation& self) {
  return {self[op.in[0]][0], op.image, self};
}

const Sampler& SamplerOf(const Instruction& op, const Invocation& self) {
  return SamplerOf(self[op.in[0]][1], self);
}

const Value& OperandOf(const Instruction& op, const Invocation& self, LodOperand which) {
  return op.details.In(self.program->operands)[which];
}

// Zero if the operand is absent.
Coordinate LoadFloats(const Instruction& op, const Invocation& self, const Value& operand) {
  const FloatRules rules = {.width = operand.width, .is_relaxed = op.floats.is_relaxed};
  Coordinate floats;
  for (uint32_t i = 0; i < std::min<size_t>(operand.count, floats.size()); ++i) {
    floats[i] = rules.Load(self[operand][i]);
  }
  return floats;
}

Coordinate CoordinateOf(const Instruction& op, const Invocation& self, bool is_projective) {
  Coordinate coordinate = LoadFloats(op, self, op.in[1]);
  for (Real& x : coordinate) x.doubts |= self[op.in[0]][0].doubts | self[op.in[0]][1].doubts;
  const FloatRules rules = {.width = op.in[1].width, .is_relaxed = op.floats.is_relaxed};
  for (uint32_t i = 0; is_projective && i < op.image.dimensions; ++i) {
    coordinate[i] = rules.Divide(coordinate[i], coordinate[op.image.dimensions]);
  }
  return coordinate;
}

Estimate EstimateOf(const Instruction& op, const Invocation& self, LodOperand which) {
  return Estimate::Of(LoadFloats(op, self, OperandOf(op, self, which))[0]);
}

// `lod` is what the instruction gives, or its derivatives do.
Levels LevelsAt(const Estimate& lod, const Instruction& op, const Invocation& self) {
  return NearestLevels(Clamped(Biased(lod, EstimateOf(op, self, kBias)),
                               EstimateOf(op, self, kMinLod), SamplerOf(op, self),
                               ImageOf(op, self)));
}

// The quad is whole. Where Vulkan does not define its derivatives, any level may be taken.
Estimate ImplicitLod(const Instruction& op, const Group& quad, uint32_t lane, bool is_projective,
                     bool is_divergent) {
  const Invocation& self = *quad.lanes[lane];
  std::array<Coordinate, 4> coordinates;
  for (uint32_t i = 0; i < coordinates.size(); ++i) {
    const Invocation& other = *quad.lanes[i];
    coordinates[i] = CoordinateOf(op, other, is_projective);
    is_divergent |= other[op.in[0]][0].bits != self[op.in[0]][0].bits ||
                    other[op.in[0]][1].bits != self[op.in[0]][1].bits;
  }
  const Estimate lod = LodInQuad(ImageOf(op, self), op.image, coordinates, lane);
  return is_divergent ? lod.Unbounded() : lod;
}

// It counts the quad, so it is asked once for each.
bool IsDivergent(const Instruction& op, const Group& quad) {
  const Invocation& lane = *quad.lanes[0];
  return !lane.program->has_quad_derivatives &&
         lane.stage->machine().uniformity().IsDivergent(op, lane);
}

// From the cells of the offset operand that start at `first`.
void ApplyOffset(const Instruction& op, const Invocation& self, uint32_t first,
                 TexelFilter& filter) {
  const Value& offset = op.in[kOffset];
  for (uint32_t axis = 0; axis < std::min<uint32_t>(offset.count, op.image.dimensions); ++axis) {
    const Int shift(self[offset][first + axis], offset.width);
    filter.SetOffset(axis, shift.s(), shift.doubts);
  }
}

// Replaces each depth with 1 if it passes the sampler's comparison, and otherwise 0. The literal of
// an instruction says whether it compares, and the sampler must agree.
Texel Compared(Texel texel, const Instruction& op, const Invocation& self, bool is_projective) {
  const Sampler& sampler = SamplerOf(op, self);
  constexpr Texel kPoisonTexel = {kPoisonCell, kPoisonCell, kPoisonCell, kPoisonCell};
  if (op.literal == 0) return sampler.compare ? kPoisonTexel : texel;
  const Format format = ImageOf(op, self).format;
  if (format.is_depth && !sampler.compare) return kPoisonTexel;
  if ((!format.is_depth && format.kind != Format::Kind::kFloat) || !op.result.is_float ||
      sampler.filter != Sampler::Filter::kNearest) {
    Unsupported("depth comparison but of the nearest texel of a depth or float image");
  }
  // No driver is given a colour image to compare, so any comparison will do for one.
  const CompareOp compare = sampler.compare.value_or(CompareOp::kLessOrEqual);
  const FloatRules rules = {.width = op.in[kReference].width, .is_relaxed = op.floats.is_relaxed};
  Real reference = rules.Load(*self[op.in[kReference]]);
  if (is_projective) {
    const Cell& divisor = self[op.in[1]][op.image.dimensions];
    reference = rules.Divide(reference, FloatRules{.width = op.in[1].width}.Load(divisor));
  }
  if (const Format channel = ChannelFormat(format, 0); IsNormalised(channel)) {
    reference = Clamp(reference, {0}, {1});
    // A driver may round it to the format.
    reference.error += 1 / static_cast<double>(UnitOf(channel));
  }
  for (Cell& cell : absl::MakeSpan(texel.data(), op.result.count)) {
    const Real depth = FloatRules{.width = op.result.width}.Load(cell);
    cell =
        Result(FloatToBits(Holds(compare, reference.value, depth.value), op.result.width),
               ValueDoubts(reference) | ValueDoubts(depth) | rules.CompareDoubts(reference, depth));
  }
  return texel;
}

// A component is fragile if a level that a driver might pick instead differs in it.
void Sample(const Instruction& op, Invocation& self, bool is_projective, const Levels& levels) {
  const Image image = ImageOf(op, self);
  const Coordinate coordinate = CoordinateOf(op, self, is_projective);
  const auto at = [&](uint32_t level) {
    TexelFilter filter(op, self, image.AtLevel(level), SamplerOf(op, self), coordinate);
    ApplyOffset(op, self, 0, filter);
    return Compared(filter.Sample(), op, self, is_projective);
  };
  Texel texel = at(levels.ours);
  for (uint32_t level = levels.first; level <= levels.last; ++level) {
    if (level == levels.ours) continue;
    const Texel other = at(level);
    for (size_t i = 0; i < texel.size(); ++i) {
      texel[i].doubts |= other[i].doubts | FragileIf(other[i].bits != texel[i].bits);
      texel[i].error = std::max(texel[i].error, other[i].error);
    }
  }
  std::copy_n(texel.begin(), op.result.count, self[op.result]);
  self.AddDoubts(op.result, levels.doubts);
}

template <bool IsProjective>
void SampleExplicitLod(const Instruction& op, Invocation& self) {
  const Image image = ImageOf(op, self);
  if (image.levels() == 1) return Sample(op, self, IsProjective, {});
  const Estimate lod =
      OperandOf(op, self, kLod).count != 0
          ? EstimateOf(op, self, kLod)
          : LodOfGradients(image, op.image, CoordinateOf(op, self, IsProjective),
                           {LoadFloats(op, self, OperandOf(op, self, kGradientX)),
                            LoadFloats(op, self, OperandOf(op, self, kGradientY))});
  Sample(op, self, IsProjective, LevelsAt(lod, op, self));
}

// The result rests on derivatives, so it needs the whole quad.
template <bool IsProjective>
void SampleImplicitLod(const Instruction& op, const Group& quad) {
  const bool is_whole = std::ranges::count(quad.lanes, nullptr) == 0;
  const bool has_levels = is_whole && std::ranges::any_of(quad.lanes, [&](const Invocation* lane) {
                            return ImageOf(op, *lane).levels() > 1;
                          });
  const bool is_divergent = has_levels && IsDivergent(op, quad);
  for (uint32_t lane = 0; lane < quad.lanes.size(); ++lane) {
    Invocation* self = quad.lanes[lane];
    if (self == nullptr) continue;
    Sample(op, *self, IsProjective,
           has_levels ? LevelsAt(ImplicitLod(op, quad, lane, IsProjective, is_divergent), op, *self)
                      : Levels{});
    self->AddDoubts(op.result, is_whole ? quad.doubts : kPoison);
  }
}

// It gives the level, which some drivers do not round, and the level of detail before clamping.
void QueryLod(const Instruction& op, const Group& quad) {
  // Drivers may clamp what is "very large", for which Vulkan gives no figure.
  constexpr double kLargestLod = 8;
  const bool is_whole = std::ranges::count(quad.lanes, nullptr) == 0;
  const bool is_divergent = is_whole && IsDivergent(op, quad);
  const FloatRules rules = {.width = op.result.width};
  const auto within = [&](double value, double low, double high, Doubts doubts) {
    return rules.Store(rules.Round({value, std::max(value - low, high - value), doubts}));
  };
  for (uint32_t lane = 0; lane < quad.lanes.size(); ++lane) {
    const Invocation* self = quad.lanes[lane];
    if (self == nullptr) continue;
    self->Fill(op.result, kPoisonCell);
    if (!is_whole) continue;
    const Estimate lod = ImplicitLod(op, quad, lane, false, is_divergent);
    const Estimate clamped = Clamped(lod, {}, SamplerOf(op, *self), ImageOf(op, *self));
    const Levels levels = NearestLevels(clamped);
    const Doubts doubts = lod.doubts | quad.doubts;
    (*self)[op.result][0] = within(levels.ours, std::min<double>(levels.first, clamped.low),
                                   std::max<double>(levels.last, clamped.high), doubts);
    (*self)[op.result][1] =
        lod.low >= -kLargestLod && lod.high <= kLargestLod
            ? within(lod.value, lod.low, lod.high, doubts)
            : within(std::clamp(lod.value, -kLargestLod, kLargestLod), 0, 0, doubts | kFragile);
  }
}

void Gather(const Instruction& op, Invocation& self) {
  // Counterclockwise from the bottom left, unless each has an offset of its own.
  constexpr std::array<std::array<uint32_t, 2>, 4> kCorners = {{{0, 1}, {1, 1}, {1, 0}, {0, 0}}};
  const bool has_own_offsets = op.in[kOffset].count == 2 * kCorners.size();
  const Cell component = op.literal != 0 ? Cell{} : *self[op.in[kComponent]];
  const Image image = ImageOf(op, self);
  if (image.levels() > 1 &&
      OperandOf(op, self, kLod).count + OperandOf(op, self, kBias).count != 0) {
    Unsupported("gathering from a level that is not the first");
  }
  TexelFilter filter(op, self, image, SamplerOf(op, self), CoordinateOf(op, self, false));
  Texel texel;
  for (uint32_t i = 0; i < op.result.count; ++i) {
    ApplyOffset(op, self, has_own_offsets ? 2 * i : 0, filter);
    const auto [column, row] = kCorners[has_own_offsets ? 3 : i];
    texel[i] = component.bits < 4 ? filter.Corner(column, row)[component.bits] : kPoisonCell;
  }
  std::copy_n(Compared(texel, op, self, false).begin(), op.result.count, self[op.result]);
}

}  // namespace

Handler DecodeSampling(Decoder& decoder, const Operation& operation, Instruction& op) {
  const auto place_operands = [&](uint32_t position) {
    op.image = ShapeOfImage(operation.operand(0));
    op.literal =
        operation.inst.Is(Op::OpImageSampleDrefImplicitLod, Op::OpImageSampleDrefExplicitLod,
                          Op::OpImageSampleProjDrefImplicitLod,
                          Op::OpImageSampleProjDrefExplicitLod, Op::OpImageDrefGather);
    // The reference comes before the image operands, where a gather has its component.
    if (op.literal != 0) position = at::OpImageDrefGather::kImageOperands;
    const ImageOperands operands(decoder, operation, position);
    op.in[kComponent] = op.in[at::OpImageGather::kComponent];
    op.in[kOffset] = operands.offsets.count != 0 ? operands.offsets : operands.offset;
    op.details =
        Append(decoder.program().operands, {operands.lod, operands.bias, operands.gradients[0],
                                            operands.gradients[1], operands.min_lod});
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
    case Op::OpImageSampleDrefImplicitLod:
      return implicit_lod(SampleImplicitLod<false>);
    case Op::OpImageSampleProjImplicitLod:
    case Op::OpImageSampleProjDrefImplicitLod:
      return implicit_lod(SampleImplicitLod<true>);
    case Op::OpImageSampleExplicitLod:
    case Op::OpImageSampleDrefExplicitLod:
      place_operands(at::OpImageSampleExplicitLod::kImageOperands);
      return SampleExplicitLod<false>;
    case Op::OpImageSampleProjExplicitLod:
    case Op::OpImageSampleProjDrefExplicitLod:
      place_operands(at::OpImageSampleProjExplicitLod::kImageOperands);
      return SampleExplicitLod<true>;
    case Op::OpImageQueryLod:
      return implicit_lod(QueryLod);
    case Op::OpImageGather:
    case Op::OpImageDrefGather:
      place_operands(at::OpImageGather::kImageOperands);
      return Gather;
    default:
      return nullptr;
  }
}

}  // namespace morph::interpreter
