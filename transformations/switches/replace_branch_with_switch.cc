// - OpBranchConditional %condition %yes %no
// + %selector = OpSelect %uint %condition %one %zero
// + OpSwitch %selector %no 1 %yes
//
// A test of whether an integer equals a constant may switch on that integer instead.

#include <algorithm>

#include "core/plugin.h"
#include "core/rules/code_motion.h"
#include "proto/switches.pb.h"
#include "transformations/known_values.h"
#include "transformations/switches/switch_parts.h"

namespace morph {
namespace {

using Message = proto::TransformationReplaceBranchWithSwitch;

Verdict Check(const Context& context, const Message& step) {
  const Block header = context.module().block(step.header_id());
  const Inst branch = header.terminator();
  const Inst condition = branch.operand(at::OpBranchConditional::kCondition);
  const Verdict shape = Verdict().Require(branch.Is(Op::OpBranchConditional) && JoinOf(header),
                                          "the block does not head a two-way selection");
  if (shape.is_inapplicable()) return shape;
  const Arms arms(context, header);
  const Verdict verdict =
      Verdict()
          .Require(arms.are_apart, "the arms are too large, or meet before the merge block")
          .Require(!arms.leave_a_switch, "an arm breaks out of a switch");
  if (step.selector_fresh_id()) {
    return verdict.Require(FindWord(context, 0) && FindWord(context, 1), "a constant is missing")
        .Prove(context.IsDead(branch) || !context.facts().IsIrrelevant(condition),
               "the condition is irrelevant");
  }
  return verdict
      .Require(EqualityTest(context, header).value,
               "the condition does not compare an integer with a constant")
      // Invocations with different selectors need not take the default together.
      .Prove(std::ranges::none_of(arms.blocks, HasConvergentInstruction),
             "invocations that must stay together might diverge");
}

void Apply(Context& context, const Message& step) {
  const Block header = context.module().block(step.header_id());
  const Inst branch = header.terminator();
  Editor edit = context.Edit();
  if (!step.selector_fresh_id()) {
    const EqualityTest test(context, header);
    edit.Replace(branch, {Op::OpSwitch,
                          0,
                          0,
                          {test.value.id(), test.otherwise.id(), Literal(test.literal),
                           test.if_equal.id()}});
    return;
  }
  const Inst one = FindWord(context, 1);
  edit.InsertBefore(header.merge(), {Op::OpSelect,
                                     one.type_id(),
                                     step.selector_fresh_id(),
                                     {branch.word(at::OpBranchConditional::kCondition), one.id(),
                                      FindWord(context, 0).id()}});
  edit.Replace(branch,
               {Op::OpSwitch,
                0,
                0,
                {step.selector_fresh_id(), branch.word(at::OpBranchConditional::kFalseLabel),
                 Literal(1), branch.word(at::OpBranchConditional::kTrueLabel)}});
}

const RegisterTransformation kKind("Turns an if into a switch.", Check, Apply);

}  // namespace
}  // namespace morph
