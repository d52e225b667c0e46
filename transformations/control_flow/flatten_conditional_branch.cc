// - OpSelectionMerge %join None
// - OpBranchConditional %condition %yes %no
// + OpBranch %yes
//   %yes = OpLabel ...
// - OpBranch %join
// + OpBranch %no
//   %no = OpLabel ...
//   %join = OpLabel
// - %result = OpPhi %type %a %yes %b %no
// + %result = OpSelect %type %condition %a %b
//
// An instruction that must not run on the other path gets a selection of its own on %condition. Its
// result becomes a phi of that and a placeholder.

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "core/analysis/diamonds.h"
#include "core/analysis/effects.h"
#include "core/ir/decorations.h"
#include "core/plugin.h"
#include "core/rules/code_motion.h"
#include "core/rules/zeros.h"
#include "proto/control_flow.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationFlattenConditionalBranch;

using Wrapper = proto::SideEffectWrapperInfo;

// The instructions that get selections of their own.
class Wrappers {
 public:
  Wrappers(const Module& module, const Message& step) {
    for (const Wrapper& wrapper : step.side_effect_wrapper_info()) {
      given_[Find(module, wrapper.instruction()).index()] = &wrapper;
    }
  }

  const Wrapper* Given(Inst inst) const {
    const auto wrapper = given_.find(inst.index());
    return wrapper == given_.end() ? nullptr : wrapper->second;
  }
  bool Covers(Inst inst) const {
    return !inst.Is(Op::OpPhi) &&
           (Given(inst) || !(IsNominallyPure(inst.opcode()) || inst.IsDebugInfo()));
  }
  Inst PlaceholderOf(const Context& context, Inst inst) const {
    if (Given(inst)) return context.module().value(Given(inst)->value_to_copy_id());
    const Inst zero = FindZero(context, inst.type(), Relevance::kIrrelevant);
    return zero ? zero : FindZero(context, inst.type(), Relevance::kRelevant);
  }

 private:
  absl::flat_hash_map<uint32_t, const Wrapper*> given_;
};

// The id of the vector of copies of the condition with which to select such a value, or 0.
Id SelectorId(const Message& step, Type type) {
  const std::array ids = {step.fresh_id_for_bvec2_selector(), step.fresh_id_for_bvec3_selector(),
                          step.fresh_id_for_bvec4_selector()};
  return type.is_vector() && type.component_count() - 2 < ids.size()
             ? ids[type.component_count() - 2]
             : 0;
}

Type SelectorType(const Context& context, Inst condition, uint32_t size) {
  return context.FindType({Op::OpTypeVector, 0, 0, {condition.type_id(), Literal(size)}});
}

Verdict CheckWrapped(const Context& context, const Message& step, const Wrappers& wrappers,
                     Inst inst) {
  const Wrapper* given = wrappers.Given(inst);
  const bool has_ids =
      given ? given->merge_block_id() && given->execute_block_id() &&
                  (!inst.IsValue() || (given->actual_result_id() && given->alternative_block_id() &&
                                       given->placeholder_result_id()))
            : context.has_overflow_ids();
  const Verdict verdict =
      Verdict()
          .Require(!inst.Is(Op::OpSampledImage), "an OpSampledImage must stay in its user's block")
          .Require(CanInsertBefore(inst), "a wrapped instruction is among the phis")
          .Require(has_ids, "an instruction with side effects lacks fresh ids")
          .Require(inst.IsValue() || inst.uses().empty(), "a void result is used")
          .Prove(!EffectsOf(inst).is_opaque, "an instruction is not classified");
  if (!inst.IsValue()) return verdict;
  const Inst placeholder = wrappers.PlaceholderOf(context, inst);
  const bool keeps_decorations = step.keep_decorations() || !IsDecorated(inst);
  return verdict
      .Require(placeholder.type() == inst.type() && context.IsAvailable(placeholder, inst),
               "a placeholder is missing, unavailable or of another type")
      .Prove(context.IsDead(inst) || context.definedness().IsDefined(placeholder),
             "a placeholder may be undefined")
      .Prove(keeps_decorations, "decorations would be lost")
      .Vouch(keeps_decorations || HasOnlyValueDecorations(inst), "a decoration does not suit a phi")
      .And(CheckNewUse(context, placeholder, inst))
      .And(CheckPhiOf(context, inst));
}

Verdict CheckSelect(const Context& context, const Message& step, Inst condition, Inst phi) {
  const Type type = phi.type();
  const bool has_selector = SelectorId(step, type) != 0;
  const auto is_undefined = [&](Inst value) {
    return context.definedness().Of(value) == Definedness::Level::kUndefined;
  };
  return Verdict()
      .Require(!has_selector || SelectorType(context, condition, type.component_count()),
               "a selector's vector type is missing")
      .Require(has_selector || !type.is_composite() || context.module().version() >= Version(1, 4),
               "before SPIR-V 1.4 a scalar cannot select a composite")
      .Vouch(context.TraitsOf(type).is_data(), "OpSelect may not take a phi's type")
      .Prove(context.IsDead(phi) || is_undefined(phi) ||
                 !(is_undefined(phi.operand(0)) || is_undefined(phi.operand(2)) ||
                   is_undefined(condition)),
             "an undefined value would reach a defined one");
}

Verdict Check(const Context& context, const Message& step) {
  const Block header = context.module().block(step.header_block_id());
  const Diamond diamond(header);
  Verdict verdict =
      Verdict()
          .Require(diamond.join,
                   "the block does not head a selection whose arms are straight and meet")
          .Require(context.flow().IsReachable(header), "the header is unreachable")
          .Vouch(diamond.leads_straight_to_merge, "the code after the arms needs the selection");
  if (verdict.is_inapplicable() || diamond.is_degenerate()) return verdict;

  const bool is_dead = context.facts().IsDead(header);
  const Wrappers wrappers(context.module(), step);
  verdict = verdict.Prove(is_dead || !context.facts().IsIrrelevant(diamond.condition),
                          "uses of an irrelevant condition could be given different values");
  for (bool side : {true, false}) {
    for (Block block : diamond.Arm(side)) {
      verdict = verdict.Prove(is_dead || !context.facts().IsDead(block), "a dead block would run");
    }
    for (Inst inst : diamond.InstructionsOf(side)) {
      verdict = wrappers.Covers(inst)
                    ? verdict.And(CheckWrapped(context, step, wrappers, inst))
                    : verdict.Prove(is_dead || EffectsOf(inst).is_speculatable(),
                                    "an instruction is not safe where it did not run before");
    }
  }
  for (Inst phi : diamond.join.Phis())
    verdict = verdict.And(CheckSelect(context, step, diamond.condition, phi));
  return verdict;
}

// Makes the instruction run only if the condition is `side`.
void Wrap(Context& context, const Message& step, const Wrappers& wrappers, Inst inst,
          Inst condition, bool side) {
  const Wrapper& given = wrappers.Given(inst) ? *wrappers.Given(inst) : Wrapper::default_instance();
  const auto fresh = [&](Id id) { return id ? id : context.TakeOverflowId(); };
  const Block header = inst.block();
  Editor edit = context.Edit();
  edit.SplitBlock(inst, fresh(given.merge_block_id()));
  const Block taken =
      edit.AddDetour(header, fresh(given.execute_block_id()), {condition.id(), !side});
  edit.Inherit(taken.label(), header.label());
  if (!inst.IsValue()) return edit.MoveAfter(taken.label(), inst);
  NewInst copy = inst.Copy();
  copy.result = fresh(given.actual_result_id());
  const Inst actual = edit.InsertAfter(taken.label(), copy);
  edit.Inherit(actual, inst);
  const Block skipped = edit.FillEmptyArm(header, fresh(given.alternative_block_id()));
  edit.MoveBlockAfter(taken, skipped);
  edit.Inherit(skipped.label(), header.label());
  const Inst placeholder =
      edit.InsertAfter(skipped.label(), {Op::OpCopyObject,
                                         inst.type_id(),
                                         fresh(given.placeholder_result_id()),
                                         {wrappers.PlaceholderOf(context, inst).id()}});
  edit.Replace(
      inst,
      {Op::OpPhi, inst.type_id(), 0, {actual.id(), taken.id(), placeholder.id(), skipped.id()}});
  if (step.keep_decorations()) {
    edit.Transfer(Annotations::kMove, inst, actual.id());
    CopyValueDecorations(context, actual, inst.id());
  }
}

// On the other path, whatever comes from a placeholder differs from its former synonyms.
void ForgetSynonymsOfPlaceholders(Context& context, const Wrappers& wrappers,
                                  absl::Span<const Inst> arm) {
  absl::flat_hash_set<Id> changed;
  for (Inst inst : arm) {
    bool changes = wrappers.Covers(inst);
    for (uint32_t i = 0; i < inst.word_count(); ++i)
      changes |= changed.contains(inst.operand(i).id());
    if (!changes || !inst.IsValue()) continue;
    changed.insert(inst.id());
    context.facts().synonyms().Forget(inst.id());
  }
}

void SelectResults(Context& context, const Message& step, const Diamond& diamond) {
  Editor edit = context.Edit();
  const Id condition = diamond.condition.id();
  const SmallVector<Inst> phis = diamond.join.Phis();
  for (uint32_t size : {2, 3, 4}) {
    const auto phi = std::ranges::find_if(phis, [&](Inst phi) {
      return phi.type().component_count() == size && SelectorId(step, phi.type());
    });
    if (phi == phis.end()) continue;
    edit.InsertAfter(diamond.join.label(),
                     {Op::OpCompositeConstruct, SelectorType(context, diamond.condition, size).id(),
                      SelectorId(step, (*phi).type()), SmallVector<Operand>(size, condition)});
  }
  for (Inst phi : phis) {
    const Id selector = SelectorId(step, phi.type());
    edit.Replace(
        phi, {Op::OpSelect,
              phi.type_id(),
              0,
              {selector ? selector : condition, IncomingUse(phi, diamond.EndOf(true)).value().id(),
               IncomingUse(phi, diamond.EndOf(false)).value().id()}});
  }
}

void Apply(Context& context, const Message& step) {
  const Block header = context.module().block(step.header_block_id());
  const Diamond diamond(header);
  const Wrappers wrappers(context.module(), step);
  if (!diamond.is_degenerate()) SelectResults(context, step, diamond);

  // From the join backwards, each arm moves to just after the header and leads to the one before.
  Editor edit = context.Edit();
  Block next = diamond.join;
  for (bool side : {!step.true_branch_first(), step.true_branch_first()}) {
    if (diamond.Arm(side).empty()) continue;
    Block last = header;
    for (Block block : diamond.Arm(side)) edit.MoveBlockAfter(std::exchange(last, block), block);
    const std::vector<Inst> instructions = diamond.InstructionsOf(side);
    const Inst exit = last.terminator();
    ForgetSynonymsOfPlaceholders(context, wrappers, instructions);
    for (Inst inst : instructions) {
      if (wrappers.Covers(inst)) Wrap(context, step, wrappers, inst, diamond.condition, side);
    }
    edit.SetOperand(exit.use(at::OpBranch::kTargetLabel), next.id());
    for (Inst phi : next.Phis())
      edit.SetOperand(phi.use(at::OpPhi::kVariable + 1), exit.block().id());
    next = diamond.Arm(side).front();
  }
  edit.Remove(header.merge());
  edit.Replace(header.terminator(), {Op::OpBranch, 0, 0, {next.id()}});
}

const RegisterTransformation kKind("Runs both arms of a selection, and selects their results.",
                                   Check, Apply);

}  // namespace
}  // namespace morph
