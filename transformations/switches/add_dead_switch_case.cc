// - OpSwitch %selector ... 1 %target
// + OpSwitch %selector ... 7 %fresh 1 %target
// + %fresh = OpLabel
// + OpBranch %target
//
// The selector is known never to be 7, so %fresh is dead.

#include <algorithm>
#include <cstdint>
#include <optional>

#include "core/plugin.h"
#include "core/rules/code_motion.h"
#include "proto/switches.pb.h"
#include "transformations/known_values.h"
#include "transformations/switches/switch_parts.h"

namespace morph {
namespace {

using Message = proto::TransformationAddDeadSwitchCase;

bool IsNever(const Context& context, Inst selector, uint64_t literal) {
  const auto differs = [&](Inst value) {
    return KnownBitsOf(context, value).value_or(literal) != literal;
  };
  if (selector.Is(Op::OpSelect) && differs(selector.operand(at::OpSelect::kObject1)) &&
      differs(selector.operand(at::OpSelect::kObject2))) {
    return true;
  }
  if (selector.Is(Op::OpBitwiseAnd)) {
    const std::optional<uint64_t> mask =
        KnownBitsOf(context, selector.operand(at::OpBitwiseAnd::kOperand2));
    if (mask && (literal & ~*mask) != 0) return true;
  }
  return differs(selector);
}

Verdict Check(const Context& context, const Message& step) {
  const Switch parts(context.module().block(step.header_id()));
  const Block target = context.module().block(step.falls_into_id());
  const Verdict shape =
      Verdict()
          .Require(parts.selector.type().width() == 32 && context.flow().IsReachable(parts.header),
                   "the block is not a reachable switch on 32 bits")
          .Require(!parts.HasLiteral(step.literal()), "the switch has that case")
          .Require(parts.header.terminator().word_count() < 2 * kMaxStructMembers,
                   "the switch is full")
          .Require(DistinctPredecessors(target) == SmallVector<Block>{parts.header},
                   "the target is not entered from the switch alone");
  if (shape.is_inapplicable()) return shape;
  // A default that falls through has no place in the list for another case to precede.
  return Verdict()
      .Require(target == JoinOf(parts.header) ||
                   context.flow().IsInConstruct(target, parts.header.merge()),
               "the target is outside the switch")
      .Require(target != parts.default_target || Arms(context, parts.header).are_apart,
               "the default may fall through")
      .Prove(
          context.facts().IsDead(parts.header) || IsNever(context, parts.selector, step.literal()),
          "the selector may have that value");
}

void Apply(Context& context, const Message& step) {
  Switch parts(context.module().block(step.header_id()));
  const Block target = context.module().block(step.falls_into_id());
  Editor edit = context.Edit();
  const Block dead =
      edit.AddBlockAfter(parts.header, step.fresh_id(), {Op::OpBranch, 0, 0, {target.id()}});
  for (Inst phi : target.Phis())
    edit.AppendOperands(phi, {phi.word(at::OpPhi::kVariable), dead.id()});
  parts.cases.insert(std::ranges::find(parts.cases, target, &Switch::Case::target),
                     {step.literal(), dead});
  parts.Write(context);
  context.facts().MarkDead(dead);
}

const RegisterTransformation kKind("Adds a case that is never taken.", Check, Apply);

}  // namespace
}  // namespace morph
