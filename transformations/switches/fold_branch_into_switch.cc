// - OpSwitch %x %rest ...
// + OpSwitch %x %rest ... 5 %yes
//   %rest = OpLabel
// - OpSelectionMerge %inner_join None
// - OpBranchConditional %x_is_5 %yes %no
// + OpBranch %no
//
// What %rest computes moves above the switch, and %yes now ends at the switch's merge block.

#include <algorithm>

#include "core/analysis/effects.h"
#include "core/analysis/pointers.h"
#include "core/analysis/regions.h"
#include "core/plugin.h"
#include "core/rules/code_motion.h"
#include "proto/switches.pb.h"
#include "transformations/constructs.h"
#include "transformations/switches/switch_parts.h"

namespace morph {
namespace {

using Message = proto::TransformationFoldBranchIntoSwitch;

// Whether it loads again what `first` loaded, which nothing can have changed by the end of its
// block.
bool Reloads(Inst inst, Inst first, Block header) {
  const Inst pointer = inst.operand(at::OpLoad::kPointer);
  if (!inst.Is(Op::OpLoad) || !first.Is(Op::OpLoad) || first.block() != header ||
      pointer != first.operand(at::OpLoad::kPointer) ||
      !(IsInvocationPrivate(pointer) || IsReadOnly(pointer)) || EffectsOf(inst).writes) {
    return false;
  }
  for (Inst later : Chain<Inst>(first, header.terminator())) {
    if (EffectsOf(later).writes) return false;
  }
  return true;
}

Verdict CheckHoisting(const Context& context, const Switch& outer, Inst tested) {
  Verdict verdict =
      Verdict()
          .Prove(tested == outer.selector ||
                     (tested.block() == outer.default_target &&
                      Reloads(tested, outer.selector, outer.header)) ||
                     context.facts().synonyms().AreEqual({tested}, {outer.selector}),
                 "the test is not known to be of the selector")
          .Prove(!context.facts().IsDead(outer.default_target), "the default is dead");
  for (Inst inst : Chain<Inst>(outer.default_target.label().next(), outer.default_target.merge())) {
    verdict = verdict.Require(!inst.Is(Op::OpPhi) && (EffectsOf(inst).is_speculatable() ||
                                                      Reloads(inst, outer.selector, outer.header)),
                              "the default does more than compute its test");
  }
  return verdict;
}

Verdict Check(const Context& context, const Message& step) {
  const Switch outer(context.module().block(step.header_id()));
  const Block rest = outer.default_target;
  const EqualityTest test(context, rest);
  const Block join = JoinOf(outer.header);
  const Block inner_join = JoinOf(rest);
  const Verdict shape =
      Verdict()
          .Require(outer.selector.type().width() == 32 && rest != join && !outer.HasCaseFor(rest),
                   "the block is not a switch with a default of its own")
          .Require(inner_join && test.value && !outer.HasLiteral(test.literal),
                   "the default does not test for a new case")
          .Require(test.if_equal != inner_join && test.if_equal != test.otherwise,
                   "the new case has no arm");
  if (shape.is_inapplicable()) return shape;
  const ControlFlow& flow = context.flow();
  const Walk arm(flow, rest.merge(), test.if_equal);
  const SmallVector<Block> ends = inner_join.Predecessors();
  const auto stays = [&](Block end) { return !arm.Contains(end) && flow.IsReachable(end); };
  // A conditional break would be left with no selection to break out of.
  const auto is_simple = [&](Block end) {
    return end == rest || (flow.IsReachable(end) && end.terminator().Is(Op::OpBranch));
  };
  const bool can_be_bypassed = StartOf(inner_join).Is(Op::OpBranch) &&
                               NextInSequence(inner_join) == join &&
                               !flow.Dominates(inner_join, join);
  return Verdict()
      .Require(Arms(context, outer.header).are_apart && Arms(context, rest).are_apart,
               "the arms are too large, or not apart")
      .Require(std::ranges::any_of(ends, stays) && std::ranges::all_of(ends, is_simple),
               "the arms do not end plainly")
      .Require(std::ranges::all_of(ends, stays) || can_be_bypassed,
               "the new case needs the inner merge block")
      .And(CheckHoisting(context, outer, test.value));
}

// Takes `end` past the inner merge block, with the values that it brought there.
void Bypass(Context& context, Block end, Block inner_join, Block join) {
  Editor edit = context.Edit();
  for (Inst phi : join.Phis()) {
    Inst value = IncomingUse(phi, inner_join).value();
    if (value.block() == inner_join) value = IncomingUse(value, end).value();
    edit.AppendOperands(phi, {value.id(), end.id()});
  }
  for (Inst phi : inner_join.Phis()) {
    SmallVector<Operand> operands = phi.Copy().operands;
    const auto entry = operands.begin() + IncomingUse(phi, end).position();
    operands.erase(entry, entry + 2);
    edit.SetOperands(phi, operands);
  }
  edit.SetOperand(end.terminator().use(at::OpBranch::kTargetLabel), join.id());
}

void Apply(Context& context, const Message& step) {
  Switch outer(context.module().block(step.header_id()));
  const Block rest = outer.default_target;
  const EqualityTest test(context, rest);
  const Block inner_join = JoinOf(rest);
  const Walk arm(context.flow(), rest.merge(), test.if_equal);
  for (Block end : inner_join.Predecessors()) {
    if (arm.Contains(end)) Bypass(context, end, inner_join, JoinOf(outer.header));
  }
  Editor edit = context.Edit();
  while (rest.label().next() != rest.merge())
    edit.MoveBefore(outer.header.merge(), rest.label().next());
  edit.Remove(rest.merge());
  edit.Replace(rest.terminator(), {Op::OpBranch, 0, 0, {test.otherwise.id()}});
  ChangeParent(context, test.if_equal, rest, outer.header.id());
  outer.cases.push_back({test.literal, test.if_equal});
  outer.Write(context);
}

const RegisterTransformation kKind("Turns an if in a switch's default into a case.", Check, Apply);

}  // namespace
}  // namespace morph
