// Mistakes with phis, switches and trip counts.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "testing/planted/fault.h"
#include "testing/planted/shader.h"

namespace morph::planted {
namespace {

// SPIRV-Cross fixed phis that swap values.
bool SwappedPhisInOrder(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpPhi) || !inst.block->IsLoopHeader()) return false;
  bool changed = false;
  for (size_t i = 0; i + 1 < inst.args.size(); i += 2) {
    const Inst& other = shader.Def(inst.args[i]);
    if (!other.Is(Op::OpPhi) || other.block != inst.block || other.position >= inst.position)
      continue;
    if (Incoming(other, *shader.BlockOf(inst.args[i + 1])) != inst.id) continue;
    inst.args[i] = inst.id;
    changed = true;
  }
  return changed;
}

// Mesa fixed switch cases that jump straight to the merge block. Here the first such case runs the
// default, by way of a selector that matches no literal, so that the graph stays as it is.
bool CaseToMergeRunsDefault(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpSwitch) || inst.block->merge == nullptr) return false;
  const Id merge = inst.block->merge->arg(0);
  const std::vector<Case> cases = CasesOf(shader, inst);
  const auto empty = std::ranges::find(cases, merge, &Case::target);
  if (inst.arg(1) == merge || empty == cases.end() || !shader.HasArithmetic(inst.arg(0)))
    return false;
  std::set<uint64_t> literals;
  for (const Case& each : cases) literals.insert(each.literal);
  uint64_t unused = 0;
  while (literals.contains(unused)) ++unused;
  const Id selector = inst.arg(0);
  const Id type = shader.Def(selector).type;
  const Id is_empty = shader.Insert(inst, Op::OpIEqual, shader.BoolType(),
                                    {selector, shader.Constant(type, empty->literal)});
  inst.args[0] =
      shader.Insert(inst, Op::OpSelect, type, {is_empty, shader.Constant(type, unused), selector});
  return true;
}

// The test that leaves a loop whose counter has a constant start, step and limit.
struct CountedExit {
  Id test = 0;
  uint64_t step = 0;
  bool exits_if_true = false;
};

std::optional<CountedExit> MatchCountedExit(const Shader& shader, const Inst& branch) {
  if (!branch.Is(Op::OpBranchConditional)) return std::nullopt;
  const Inst& test = shader.Def(branch.arg(0));
  if (test.op < Op::OpIEqual || test.op > Op::OpSLessThanEqual || !shader.Bits(test.arg(1)))
    return std::nullopt;
  const Inst& phi = shader.Source(test.arg(0));
  if (!phi.Is(Op::OpPhi) || phi.args.size() != 4 || !phi.block->IsLoopHeader()) return std::nullopt;
  const Id merge = phi.block->merge->arg(0);
  if ((branch.arg(1) == merge) == (branch.arg(2) == merge)) return std::nullopt;
  const bool starts_first = shader.IsConstant(phi.arg(0));
  const Inst& next = shader.Source(phi.arg(starts_first ? 2 : 0));
  if (!starts_first && !shader.IsConstant(phi.arg(2))) return std::nullopt;
  if (!next.Is(Op::OpIAdd, Op::OpISub) || !shader.Same(next.arg(0), phi.id)) return std::nullopt;
  const uint64_t step = shader.Bits(next.arg(1)).value_or(0);
  if (step == 0) return std::nullopt;
  return CountedExit{test.id,
                     (next.Is(Op::OpIAdd) ? step : 0 - step) & shader.ShapeOf(phi.type).Mask(),
                     branch.arg(1) == merge};
}

// Mesa fixed its trip count for loops that test with "not equal".
bool NotEqualExitLate(Shader& shader, Inst& inst) {
  const std::optional<CountedExit> exit = MatchCountedExit(shader, inst);
  if (!exit || !exit->exits_if_true || !shader.Def(exit->test).Is(Op::OpINotEqual)) return false;
  const Inst& test = shader.Def(exit->test);
  const Id next =
      shader.Constant(shader.Def(test.arg(1)).type, *shader.Bits(test.arg(1)) + exit->step);
  const Id not_next = shader.Insert(inst, test.op, test.type, {test.arg(0), next});
  inst.args[0] = shader.Insert(inst, Op::OpLogicalAnd, test.type, {test.id, not_next});
  return true;
}

// Mesa fixed its trip count for loops whose condition is inverted.
bool InvertedExitEarly(Shader& shader, Inst& inst) {
  const std::optional<CountedExit> exit = MatchCountedExit(shader, inst);
  if (!exit || !exit->exits_if_true) return false;
  const Inst& test = shader.Def(exit->test);
  if (!test.Is(Op::OpSLessThan) || (exit->step & shader.ShapeOf(test.arg(0)).TopBit()) == 0)
    return false;
  inst.args[0] = shader.Insert(inst, Op::OpSLessThanEqual, test.type, test.args);
  return true;
}

// The copies for a phi on the edge from a switch sit at the case's label, so they run again when
// the default falls through to that case.
bool DefaultFallthroughPhi(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpPhi)) return false;
  const Block* header = inst.block->dominator;
  if (header == nullptr || header->merge == nullptr || !header->terminator().Is(Op::OpSwitch))
    return false;
  const Block* default_case = shader.BlockOf(header->terminator().arg(1));
  if (inst.block->merge_of != nullptr || inst.block->continue_of != nullptr ||
      inst.block == default_case)
    return false;
  const Id direct = Incoming(inst, *header);
  if (direct == 0) return false;
  bool changed = false;
  for (size_t i = 0; i + 1 < inst.args.size(); i += 2) {
    if (Shader::Dominates(*default_case, *shader.BlockOf(inst.args[i + 1])))
      changed |= std::exchange(inst.args[i], direct) != direct;
  }
  return changed;
}

const RegisterFaults kControlFlowFaults({
    {"5/swapped-phis-in-order", kControlFlow,
     "Assigns two phis that swap their values one after the other", AtEachInst<SwappedPhisInOrder>},
    {"5/case-to-merge", kControlFlow, "Runs the default for a case that targets the merge block",
     AtEachInst<CaseToMergeRunsDefault>},
    {"5/not-equal-exit", kControlFlow, "Runs a loop that leaves on inequality once too often",
     AtEachInst<NotEqualExitLate>},
    {"5/inverted-exit", kControlFlow, "Cuts short a falling loop that breaks below its limit",
     AtEachInst<InvertedExitEarly>},
    {"5/default-fallthrough-phi", kControlFlow,
     "Gives a phi the switch's value when the default falls through",
     AtEachInst<DefaultFallthroughPhi>},
});

}  // namespace
}  // namespace morph::planted
