#include "transformations/switches/switch_parts.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "core/ir/decorations.h"
#include "core/rules/code_motion.h"
#include "transformations/constructs.h"

namespace morph {

Block JoinOf(Block header) {
  const bool is_structured =
      header.merge().Is(Op::OpSelectionMerge) && header.module().Has(spv::Capability::Shader);
  return header.module().block(
      is_structured ? header.merge().word(at::OpSelectionMerge::kMergeBlock) : 0);
}

Switch::Switch(Block header)
    : header(header), selector(header.module().none()), default_target(selector.block()) {
  const Inst inst = header.terminator();
  if (!inst.Is(Op::OpSwitch) || !JoinOf(header)) return;
  selector = inst.operand(at::OpSwitch::kSelector);
  default_target = inst.operand(at::OpSwitch::kDefault).block();
  const bool is_wide = selector.type().width() > 32;
  for (uint32_t i = at::OpSwitch::kDefault + 1; i < inst.word_count(); i += is_wide ? 3 : 2) {
    const uint64_t high = is_wide ? inst.word(i + 1) : 0;
    cases.push_back({high << 32 | inst.word(i), inst.operand(i + (is_wide ? 2 : 1)).block()});
  }
}

void Switch::Write(Context& context) const {
  SmallVector<Operand> operands = {selector.id(), default_target.id()};
  for (const auto& [literal, target] : cases) {
    operands.push_back(Literal(literal));
    if (selector.type().width() > 32) operands.emplace_back(literal >> 32, WordKind::kContinuation);
    operands.emplace_back(target.id());
  }
  context.Edit().SetOperands(header.terminator(), operands);
}

Arms::Arms(const Context& context, Block header) {
  constexpr size_t kMostTargets = 64;
  const Block join = JoinOf(header);
  const SmallVector<Block> targets = header.Successors();
  if (!join || !context.flow().IsReachable(header) || targets.size() > kMostTargets) return;
  for (auto target = targets.begin(); target != targets.end(); ++target) {
    if (*target == join || std::find(targets.begin(), target, *target) != target) continue;
    const Walk arm(context.flow(), header.merge(), *target);
    const auto is_shared = [&](Block block) { return arm.Contains(block); };
    if (!arm || DistinctPredecessors(*target).size() != 1 || std::ranges::any_of(blocks, is_shared))
      return;
    blocks.insert(blocks.end(), arm.blocks.begin(), arm.blocks.end());
    for (Block exit : arm.exits) {
      leave_a_switch |=
          exit != join && !exit.IsContinueTarget() && !exit.MergeDeclaration().Is(Op::OpLoopMerge);
    }
  }
  are_apart = true;
}

EqualityTest::EqualityTest(const Context& context, Block block)
    : value(block.module().none()),
      if_equal(block.terminator().operand(at::OpBranchConditional::kTrueLabel).block()),
      otherwise(block.terminator().operand(at::OpBranchConditional::kFalseLabel).block()) {
  const Inst test = block.terminator().operand(at::OpBranchConditional::kCondition);
  const Inst left = test.operand(at::OpIEqual::kOperand1);
  const Inst right = test.operand(at::OpIEqual::kOperand2);
  if (!block.terminator().Is(Op::OpBranchConditional) || !test.Is(Op::OpIEqual, Op::OpINotEqual) ||
      !right.Is(Op::OpConstant) || left.type().width() != 32 || IsDecorated(test) ||
      IsDecorated(left) || context.facts().IsIrrelevant(left) ||
      context.facts().IsIrrelevant(right)) {
    return;
  }
  value = left;
  literal = right.ConstantBits();
  if (test.Is(Op::OpINotEqual)) std::swap(if_equal, otherwise);
}

void ChangeParent(Context& context, Block block, Block from, Id to) {
  for (Inst phi : block.Phis()) {
    context.Edit().SetOperand(phi.use(IncomingUse(phi, from).position() + 1), to);
  }
}

}  // namespace morph
