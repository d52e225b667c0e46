#include "execution/interpreter/fragment_depth.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "execution/format.h"
#include "execution/interpreter/fragile_region.h"
#include "execution/interpreter/texel.h"

namespace morph::interpreter {
namespace {

constexpr FloatRules kRules;
constexpr Value kFloat = {.count = 1, .width = 32, .is_float = true};
constexpr int kMantissaBits = 23;

// Whether the shader surely keeps its word on how its depth compares with the rasterizer's.
bool KeepsPromise(CompareOp promise, const Real& written, const Real& rasterized) {
  return Holds(promise, written.lowest(), rasterized.highest()) &&
         Holds(promise, written.highest(), rasterized.lowest());
}

}  // namespace

FragmentDepth::FragmentDepth(const DepthState& state, const Program& program, Machine& machine)
    : state_(state),
      program_(program),
      is_tested_(state.is_tested && state.attachment),
      is_early_(program.tests_early || (program.tests_early_and_late && !program.replaces_depth)) {
  if (!state.attachment) return;
  image_ = &machine.test_case().resources[*state.attachment];
  memory_ = &machine.resource(*state.attachment);
}

Real FragmentDepth::At(const Triangle& triangle, uint32_t x, uint32_t y) const {
  Real depth = triangle.Depth(x, y);
  if (state_.min_depth != 0 || state_.max_depth != 1) {
    const double scale = double{state_.max_depth} - state_.min_depth;
    depth = {depth.value * scale + state_.min_depth, depth.error * std::fabs(scale) + 0x1p-22,
             depth.doubts};
  }
  if (state_.bias_constant == 0 && state_.bias_slope == 0) return depth;
  const Real bias = Bias(triangle, x, y);
  return WithDoubts(Real{depth.value + bias.value, depth.error + bias.error, depth.doubts},
                    bias.doubts);
}

// The slope is the length of the gradient, or its larger component.
Real FragmentDepth::Bias(const Triangle& triangle, uint32_t x, uint32_t y) const {
  const double scale = std::fabs(double{state_.max_depth} - state_.min_depth);
  const Real here = triangle.Depth(x, y);
  const double across = std::fabs(triangle.Depth(x + 1, y).value - here.value) * scale;
  const double down = std::fabs(triangle.Depth(x, y + 1).value - here.value) * scale;
  const double slope = std::max(across, down);
  const double slope_error = std::hypot(across, down) - slope + 2 * here.error;
  const Real unit = state_.bias_constant != 0 ? Resolution(triangle) : Real{};
  Real bias = {
      slope * state_.bias_slope + unit.value * state_.bias_constant,
      slope_error * std::fabs(state_.bias_slope) + unit.error * std::fabs(state_.bias_constant),
      unit.doubts};
  if (state_.bias_clamp > 0) bias = Min(bias, {state_.bias_clamp});
  if (state_.bias_clamp < 0) bias = Max(bias, {state_.bias_clamp});
  return bias;
}

// Vulkan's minimum resolvable difference. Fixed point may have up to two steps of it.
Real FragmentDepth::Resolution(const Triangle& triangle) const {
  if (image_ == nullptr) return {.doubts = kFragile};
  const Format format = ChannelFormat(*image_->format, 0);
  if (IsNormalised(format)) {
    const double step = 1 / static_cast<double>(UnitOf(format));
    return {step, step};
  }
  double largest = 0;
  for (const Corner& corner : triangle.corners()) {
    const double depth = state_.min_depth + corner.z.value * (state_.max_depth - state_.min_depth);
    largest = std::max(largest, std::fabs(depth));
  }
  // A driver's largest depth may lie across a power of two, or have been clipped.
  const double unit = largest == 0 ? 0 : std::ldexp(1.0, std::ilogb(largest) - kMantissaBits);
  return {unit, unit};
}

Real FragmentDepth::InRange(Real depth) const {
  const double least = std::min(state_.min_depth, state_.max_depth);
  const double most = std::max(state_.min_depth, state_.max_depth);
  if (state_.is_clamped) return Clamp(depth, {least}, {most});
  if (state_.excess == DepthState::Excess::kUndefined) {
    // One within its error of the range is only fragile, since a driver's may well be inside.
    depth.doubts |= PoisonIf(depth.highest() < least || depth.lowest() > most) |
                    FragileIf(!(depth.value >= least && depth.value <= most));
  }
  const bool is_kept = state_.excess == DepthState::Excess::kKeptInFloats &&
                       image_->format->kind == Format::Kind::kFloat;
  return is_kept ? depth : Clamp(depth, {0}, {1});
}

uint32_t FragmentDepth::OffsetOf(uint32_t x, uint32_t y) const {
  return (y * image_->width + x) * image_->format->size();
}

// Depths are compared as the attachment would hold them.
Cell FragmentDepth::Test(uint32_t x, uint32_t y, const Real& depth) {
  const Format& format = *image_->format;
  const Cell stored = EncodeTexel({kRules.Store(InRange(depth))}, format, kFloat)[0];
  const Cell before = memory_->Peek(OffsetOf(x, y), format.size());
  const Real own = kRules.Load(DecodeTexel({stored}, format, kFloat)[0]);
  const Real other = kRules.Load(DecodeTexel({before}, format, kFloat)[0]);
  const bool passes = Holds(state_.compare, own.value, other.value);
  const bool is_settled = state_.compare == CompareOp::kAlways ||
                          state_.compare == CompareOp::kNever ||
                          (stored.doubts | before.doubts) == 0;
  if (passes && state_.is_written) memory_->Poke(OffsetOf(x, y), format.size(), stored);
  return Result(passes, FragileIf(!is_settled && OrderDoubts(own, other) != 0));
}

Cell FragmentDepth::TestShaded(Invocation& lane, const Real& depth) {
  Real shaded = depth;
  if (program_.replaces_depth) {
    shaded = {.doubts = kPoison};
    for (const auto& [kind, value] : program_.outputs.built_ins) {
      if (kind == spv::BuiltIn::FragDepth) shaded = kRules.Load(*lane[value]);
    }
    // A driver may rely on the promise, and use the rasterizer's depth.
    shaded.doubts |= FragileIf(!KeepsPromise(program_.depth_promise, shaded, depth));
  }
  const Cell passes = Test(lane.pixel[0], lane.pixel[1], shaded);
  // An early test may have kept the shader from running at all.
  if (program_.tests_early_and_late && (passes.bits == 0 || passes.doubts != 0)) {
    DoubtAllWrites(lane);
  }
  return passes;
}

void FragmentDepth::Doubt(uint32_t x, uint32_t y) {
  if (!is_tested_ || !state_.is_written) return;
  const uint32_t size = image_->format->size();
  memory_->Poke(OffsetOf(x, y), size, WithDoubts(memory_->Peek(OffsetOf(x, y), size), kFragile));
}

void FragmentDepth::DoubtAll() {
  if (is_tested_ && state_.is_written) memory_->MakeFragile();
}

}  // namespace morph::interpreter
