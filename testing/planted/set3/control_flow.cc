// Wrong cases, trip counts and phis.

#include <cstddef>
#include <vector>

#include "testing/planted/fault.h"
#include "testing/planted/shader.h"

namespace morph::planted {
namespace {

// After Mesa's fix to the trip count of a loop whose condition is inverted. The loop tests the
// counter's next value, and so ends an iteration early.
bool InvertedCondition(Shader& shader, Block& block) {
  Inst& branch = block.terminator();
  if (!branch.Is(Op::OpBranchConditional)) return false;
  const Inst& inversion = shader.Source(branch.arg(0));
  if (!inversion.Is(Op::OpLogicalNot)) return false;
  const Inst& test = shader.Source(inversion.arg(0));
  if (test.op < Op::OpUGreaterThan || test.op > Op::OpSLessThanEqual) return false;
  const Inst& counter = shader.Source(test.arg(0));
  if (!counter.Is(Op::OpPhi) || counter.args.size() != 4 || !counter.block->IsLoopHeader())
    return false;
  const Id exit = counter.block->merge->arg(0);
  if (!shader.IsConstant(test.arg(1)) || (branch.arg(1) != exit && branch.arg(2) != exit))
    return false;
  for (size_t i : {0, 2}) {
    const Inst& step = shader.Source(counter.arg(i));
    if (!step.Is(Op::OpIAdd, Op::OpISub) || !shader.Same(step.arg(0), counter.id)) continue;
    if (!shader.IsConstant(step.arg(1)) || !shader.IsConstant(counter.arg(2 - i))) continue;
    const Id next =
        shader.Insert(branch, step.op, step.type, {counter.id, shader.Source(step.arg(1)).id});
    const Id early = shader.Insert(branch, test.op, test.type, {next, test.arg(1)});
    branch.args[0] = shader.Insert(branch, Op::OpLogicalNot, test.type, {early});
    return true;
  }
  return false;
}

// After Mesa, where a case that went straight to the merge block fell through. The graph stays as
// it is, and the selector is steered to the next case.
bool EmptyCaseFalls(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpSwitch) || inst.block->merge == nullptr) return false;
  const Id selector = inst.arg(0);
  if (!shader.HasArithmetic(selector)) return false;
  const Id merge = inst.block->merge->arg(0);
  const auto is_empty = [&](const Case& each) {
    const Inst& first = *shader.BlockOf(each.target)->code.front();
    return each.target == merge || (first.Is(Op::OpBranch) && first.arg(0) == merge);
  };
  const Id type = shader.TypeOf(selector).id;
  const std::vector<Case> cases = CasesOf(shader, inst);
  for (size_t i = 0; i + 1 < cases.size(); ++i) {
    if (!is_empty(cases[i]) || is_empty(cases[i + 1])) continue;
    const Id is_taken = shader.Insert(inst, Op::OpIEqual, shader.BoolType(),
                                      {selector, shader.Constant(type, cases[i].literal)});
    inst.args[0] =
        shader.Insert(inst, Op::OpSelect, type,
                      {is_taken, shader.Constant(type, cases[i + 1].literal), inst.arg(0)});
  }
  return inst.arg(0) != selector;
}

// After SPIRV-Cross's fix to the phis of a case that another falls into. They are set at its label,
// over what the other case gave them.
bool FallThroughPhi(Shader& /*shader*/, Block& block) {
  const Block* header = block.dominator;
  if (header == nullptr || !header->terminator().Is(Op::OpSwitch)) return false;
  if (block.merge_of != nullptr || block.continue_of != nullptr || block.IsLoopHeader())
    return false;
  bool changed = false;
  for (Inst* phi : block.phis) {
    const Id direct = Incoming(*phi, *header);
    for (size_t i = 0; direct != 0 && i < phi->args.size(); i += 2) {
      changed |= phi->args[i] != direct;
      phi->args[i] = direct;
    }
  }
  return changed;
}

// For the common opcodes, whether an operand is a value and not a literal or a label.
bool IsValueOperand(const Inst& inst, size_t i) {
  if (inst.Is(Op::OpPhi)) return i % 2 == 0;
  if (inst.Is(Op::OpStore)) return i == 1;
  if (inst.Is(Op::OpCompositeExtract)) return i == 0;
  return inst.Is(Op::OpCopyObject, Op::OpCompositeConstruct, Op::OpReturnValue) ||
         (inst.op >= Op::OpConvertFToU && inst.op <= Op::OpFConvert) ||
         (inst.op >= Op::OpBitcast && inst.op <= Op::OpBitCount);
}

// A loop that tests at its end sets its phis before the test, so the code after it sees the values
// of an iteration that never ran.
bool LostCopy(Shader& shader, Block& header) {
  if (!header.IsLoopHeader()) return false;
  const Block& exit = *shader.BlockOf(header.merge->arg(0));
  if (exit.predecessors.size() != 1) return false;
  const Block& latch = *exit.predecessors[0];
  if (!Shader::Dominates(header, latch)) return false;
  bool changed = false;
  for (const Inst* phi : header.phis) {
    const Id next = Incoming(*phi, latch);
    if (next == 0 || next == phi->id || !shader.HasArithmetic(phi->type)) continue;
    for (Inst* user : shader.Users(phi->id)) {
      if (!Shader::Dominates(exit, *user->block)) continue;
      for (size_t i = 0; i < user->args.size(); ++i) {
        if (user->args[i] != phi->id || !IsValueOperand(*user, i)) continue;
        user->args[i] = next;
        changed = true;
      }
    }
  }
  return changed;
}

// A phi counts as trivial when its first two values agree, however many it has.
bool FirstTwoAgree(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpPhi) || inst.args.size() < 6 || !shader.Same(inst.arg(0), inst.arg(2)))
    return false;
  const Block* dominator = inst.block->dominator;
  const Id value = shader.Source(inst.arg(0)).id;
  if (dominator == nullptr || !shader.IsAvailable(value, dominator->terminator())) return false;
  bool changed = false;
  for (size_t i = 4; i < inst.args.size(); i += 2) {
    if (shader.Same(inst.args[i], value)) continue;
    inst.args[i] = value;
    changed = true;
  }
  return changed;
}

const RegisterFaults kRegistered({
    {"3/inverted-condition", kControlFlow,
     "Drops an iteration of a counted loop whose condition is negated",
     AtEachBlock<InvertedCondition>},
    {"3/empty-case-falls", kControlFlow, "Falls from a case that only breaks into the next",
     AtEachInst<EmptyCaseFalls>},
    {"3/fall-through-phi", kControlFlow,
     "Gives a case's phi the switch's value after a fall-through", AtEachBlock<FallThroughPhi>},
    {"3/lost-copy", kControlFlow, "Reads a phi's next value after a loop that tests at its end",
     AtEachBlock<LostCopy>},
    {"3/first-two-agree", kControlFlow,
     "Replaces a phi of three or more values by the first if the second is the same",
     AtEachInst<FirstTwoAgree>},
});

}  // namespace
}  // namespace morph::planted
