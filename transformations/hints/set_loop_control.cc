// - OpLoopMerge %merge %continue MinIterations|MaxIterations 2 8
// + OpLoopMerge %merge %continue Unroll|MaxIterations|PeelCount 8 peel_count
//
// Hints may come and go. A promise about the loop may stay, with its argument, or go.

#include <cstdint>

#include "core/plugin.h"
#include "proto/hints.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationSetLoopControl;

using Control = spv::LoopControlMask;

constexpr uint32_t Bits(Control control) { return static_cast<uint32_t>(control); }

constexpr uint32_t kCounts = Bits(Control::PeelCount | Control::PartialCount);
constexpr uint32_t kHints = Bits(Control::Unroll | Control::DontUnroll) | kCounts;
constexpr uint32_t kCoreFlags = 2 * Bits(Control::PartialCount) - 1;

Verdict Check(const Context& context, const Message& step) {
  const Inst merge = context.module().block(step.block_id()).merge();
  const uint32_t before = merge.word(at::OpLoopMerge::kLoopControl);
  const uint32_t after = step.loop_control();
  const uint32_t promised = after & ~before & ~kHints;
  return Verdict()
      .Require(merge.Is(Op::OpLoopMerge), "the block is missing, or does not head a loop")
      .Require(
          !(after & Bits(Control::DontUnroll)) || (after & kHints) == Bits(Control::DontUnroll),
          "it asks both to unroll and not to")
      .Require(!(after & kCounts) || context.module().version() >= Version(1, 4),
               "peel and partial counts need SPIR-V 1.4")
      .Require((promised & ~Bits(Control::DependencyInfinite)) == 0,
               "it adds a flag whose argument is unknown")
      .Require(after <= kCoreFlags || (after ^ before) <= kCoreFlags,
               "the flags of extensions must all stay or all go")
      .Vouch(promised == 0, "the module may not use that flag")
      .Prove(promised == 0, "it adds a promise about the loop");
}

void Apply(Context& context, const Message& step) {
  const Inst merge = context.module().block(step.block_id()).merge();
  const uint32_t before = merge.word(at::OpLoopMerge::kLoopControl);
  const uint32_t after = step.loop_control();
  NewInst changed = merge.Copy();
  changed.operands.resize(at::OpLoopMerge::kLoopControl, 0);
  changed.AddLiterals({after});
  // From here on each core flag has one argument, and they come in the order of the flags.
  uint32_t position = at::OpLoopMerge::kLoopControl + 1;
  for (uint32_t flag = Bits(Control::DependencyLength); flag <= kCoreFlags; flag *= 2) {
    uint32_t argument = before & flag ? merge.word(position++) : 0;
    if (flag == Bits(Control::PeelCount)) argument = step.peel_count();
    if (flag == Bits(Control::PartialCount)) argument = step.partial_count();
    if (after & flag) changed.AddLiterals({argument});
  }
  for (; after > kCoreFlags && position < merge.word_count(); ++position) {
    changed.operands.emplace_back(merge.word(position), merge.KindOfWord(position));
  }
  context.Edit().SetOperands(merge, changed.operands);
}

const RegisterTransformation kKind("Sets a loop's hints.", Check, Apply);

}  // namespace
}  // namespace morph
