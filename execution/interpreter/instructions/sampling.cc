// Sampling and gathering. An image has one level and a sampler one filter, so the level of detail
// changes nothing.

#include <algorithm>
#include <array>
#include <cstdint>

#include "absl/strings/str_cat.h"
#include "execution/interpreter/instructions/families.h"
#include "execution/interpreter/instructions/images.h"
#include "execution/interpreter/instructions/texel_filter.h"

namespace morph::interpreter {
namespace {

// The operands after the sampled image and the coordinate.
constexpr int kOffset = 2;
constexpr int kComponent = 3;
constexpr int kReference = 3;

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

TexelFilter FilterFor(const Instruction& op, const Invocation& self, bool is_projective) {
  const Cell& image = self[op.in[0]][0];
  const Cell& sampler = self[op.in[0]][1];
  const FloatRules rules = {.width = op.in[1].width, .is_relaxed = op.floats.is_relaxed};
  std::array<Real, 4> coordinate;
  for (uint32_t i = 0; i < op.in[1].count; ++i) {
    coordinate[i] = WithDoubts(rules.Load(self[op.in[1]][i]), image.doubts | sampler.doubts);
  }
  for (uint32_t i = 0; is_projective && i < op.image.dimensions; ++i) {
    coordinate[i] = rules.Divide(coordinate[i], coordinate[op.image.dimensions]);
  }
  return {op, self, Image(image, op.image, self), SamplerOf(sampler, self), coordinate};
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

// Replaces each depth in the result with 1 if the reference is at most that, and otherwise 0. A
// Sampler names no comparison, so this one stands for any.
void CompareDepths(const Instruction& op, const Invocation& self, bool is_projective) {
  const Format format = Image(self[op.in[0]][0], op.image, self).format;
  if (format.kind != Format::Kind::kFloat || !op.result.is_float ||
      SamplerOf(self[op.in[0]][1], self).filter != Sampler::Filter::kNearest) {
    Unsupported("depth comparison but of the nearest texel of a float image");
  }
  const FloatRules rules = {.width = op.in[kReference].width, .is_relaxed = op.floats.is_relaxed};
  Real reference = rules.Load(*self[op.in[kReference]]);
  if (is_projective) {
    const Cell& divisor = self[op.in[1]][op.image.dimensions];
    reference = rules.Divide(reference, FloatRules{.width = op.in[1].width}.Load(divisor));
  }
  for (Cell& cell : absl::MakeSpan(self[op.result], op.result.count)) {
    const Real depth = FloatRules{.width = op.result.width}.Load(cell);
    cell =
        Result(FloatToBits(reference.value <= depth.value, op.result.width),
               ValueDoubts(reference) | ValueDoubts(depth) | rules.CompareDoubts(reference, depth));
  }
}

// The literal of this and of Gather says whether depths are compared.
template <bool IsProjective>
void Sample(const Instruction& op, Invocation& self) {
  TexelFilter filter = FilterFor(op, self, IsProjective);
  ApplyOffset(op, self, 0, filter);
  std::copy_n(filter.Sample().begin(), op.result.count, self[op.result]);
  if (op.literal != 0) CompareDepths(op, self, IsProjective);
}

// The result rests on derivatives, so it needs the whole quad.
template <bool IsProjective>
void SampleImplicitLod(const Instruction& op, const Group& quad) {
  const bool is_whole = std::ranges::count(quad.lanes, nullptr) == 0;
  for (Invocation* self : quad.lanes) {
    if (self == nullptr) continue;
    Sample<IsProjective>(op, *self);
    self->AddDoubts(op.result, is_whole ? quad.doubts : kPoison);
  }
}

void Gather(const Instruction& op, Invocation& self) {
  // Counterclockwise from the bottom left, unless each has an offset of its own.
  constexpr std::array<std::array<uint32_t, 2>, 4> kCorners = {{{0, 1}, {1, 1}, {1, 0}, {0, 0}}};
  const bool has_own_offsets = op.in[kOffset].count == 2 * kCorners.size();
  const Cell component = op.literal != 0 ? Cell{} : *self[op.in[kComponent]];
  TexelFilter filter = FilterFor(op, self, false);
  for (uint32_t i = 0; i < op.result.count; ++i) {
    ApplyOffset(op, self, has_own_offsets ? 2 * i : 0, filter);
    const auto [column, row] = kCorners[has_own_offsets ? 3 : i];
    self[op.result][i] =
        component.bits < 4 ? filter.Corner(column, row)[component.bits] : kPoisonCell;
  }
  if (op.literal != 0) CompareDepths(op, self, false);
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
      return Sample<false>;
    case Op::OpImageSampleProjExplicitLod:
    case Op::OpImageSampleProjDrefExplicitLod:
      place_operands(at::OpImageSampleProjExplicitLod::kImageOperands);
      return Sample<true>;
    case Op::OpImageGather:
    case Op::OpImageDrefGather:
      place_operands(at::OpImageGather::kImageOperands);
      return Gather;
    default:
      return nullptr;
  }
}

}  // namespace morph::interpreter
