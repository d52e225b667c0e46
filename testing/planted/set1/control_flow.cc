// Wrong paths through loops and switches, and wrong values along their edges.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "testing/planted/fault.h"
#include "testing/planted/shader.h"

namespace morph::planted {
namespace {

// The block that branches back to a reachable loop header, if it is reachable itself.
Block* BackEdgeBlock(const Block& header) {
  if (!header.IsLoopHeader()) return nullptr;
  const auto found = std::ranges::find_if(
      header.predecessors, [&](const Block* block) { return Shader::Dominates(header, *block); });
  return found == header.predecessors.end() ? nullptr : *found;
}

bool IsOrdering(const Inst& inst) {
  return inst.op >= Op::OpUGreaterThan && inst.op <= Op::OpSLessThanEqual;
}

// After the fixes in SPIRV-Cross and naga to phis that they assign one after another, where all
// should be assigned at once.
bool SequentialPhis(Shader& shader, Block& header) {
  const Block* latch = BackEdgeBlock(header);
  if (latch == nullptr) return false;
  bool changed = false;
  for (Inst* phi : header.phis) {
    for (size_t i = 0; i + 1 < phi->args.size(); i += 2) {
      const Inst& other = shader.Def(phi->args[i]);
      if (phi->args[i + 1] != latch->id || !other.Is(Op::OpPhi)) continue;
      if (other.block != &header || other.position >= phi->position) continue;
      phi->args[i] = Incoming(other, *latch);
      changed = true;
    }
  }
  return changed;
}

// After naga, which read the variable in the condition of a `break if` before the loop's body.
bool EarlyBreakIf(Shader& shader, Block& header) {
  const Block* latch = BackEdgeBlock(header);
  if (latch == nullptr || latch == &header || !latch->terminator().Is(Op::OpBranchConditional))
    return false;
  const Inst& condition = shader.Source(latch->terminator().arg(0));
  if (condition.block != latch || !IsOrdering(condition)) return false;
  bool changed = false;
  for (Id& operand : shader.Edit(condition.id).args) {
    const Inst& load = shader.Source(operand);
    if (!load.Is(Op::OpLoad) || load.block != latch) continue;
    const Inst& variable = shader.Def(load.arg(0));
    if (!variable.Is(Op::OpVariable) || variable.block == nullptr) continue;
    operand = shader.Insert(*header.code[header.phis.size()], load.op, load.type, load.args);
    changed = true;
  }
  return changed;
}

// What a loop adds to a phi in each iteration, if that and its start are constants.
std::optional<uint64_t> StepOf(const Shader& shader, const Inst& phi) {
  if (!phi.Is(Op::OpPhi) || phi.args.size() != 4) return std::nullopt;
  for (size_t i : {0, 2}) {
    const Inst& next = shader.Source(phi.arg(i));
    if (!next.Is(Op::OpIAdd, Op::OpISub) || !shader.Same(next.arg(0), phi.id)) continue;
    const std::optional<uint64_t> step = shader.Bits(next.arg(1));
    if (step && shader.IsConstant(phi.arg(2 - i))) return next.Is(Op::OpIAdd) ? *step : -*step;
  }
  return std::nullopt;
}

// After Mesa's fixes to the trip count of a loop whose condition has the limit first.
bool ShortTripCount(Shader& shader, Block& block) {
  const Inst& branch = block.terminator();
  if (!branch.Is(Op::OpBranchConditional)) return false;
  const Inst& condition = shader.Source(branch.arg(0));
  if (!IsOrdering(condition) || !shader.IsConstant(condition.arg(0))) return false;
  const Inst& phi = shader.Source(condition.arg(1));
  const std::optional<uint64_t> step = StepOf(shader, phi);
  if (!step || !phi.block->IsLoopHeader()) return false;
  const Id exit = phi.block->merge->arg(0);
  if (branch.arg(1) != exit && branch.arg(2) != exit) return false;
  shader.Edit(condition.id).args[1] =
      shader.Insert(condition, Op::OpIAdd, phi.type, {phi.id, shader.Constant(phi.type, *step)});
  return true;
}

// After naga, which stopped writing a switch at its default. The graph stays as it is, and the
// selector is steered away from the lost cases.
bool CasesAfterDefault(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpSwitch) || inst.block->merge == nullptr) return false;
  const Id merge = inst.block->merge->arg(0);
  if (inst.arg(1) == merge) return false;
  const size_t default_position = shader.Def(inst.arg(1)).position;
  std::set<uint64_t> literals;
  std::vector<uint64_t> lost;
  bool has_earlier_case = false;
  for (const Case& each : CasesOf(shader, inst)) {
    literals.insert(each.literal);
    if (each.target == merge) continue;
    const size_t position = shader.Def(each.target).position;
    if (position > default_position) lost.push_back(each.literal);
    has_earlier_case |= position < default_position;
  }
  uint64_t unused = 0;
  while (literals.contains(unused)) ++unused;
  // Front ends often put the default block first, wherever it stood in the source.
  if (!has_earlier_case || lost.empty() || unused > shader.ShapeOf(inst.arg(0)).Mask())
    return false;
  if (!shader.HasArithmetic(inst.arg(0))) return false;
  const Id type = shader.TypeOf(inst.arg(0)).id;
  for (uint64_t literal : lost) {
    const Id is_lost = shader.Insert(inst, Op::OpIEqual, shader.BoolType(),
                                     {inst.arg(0), shader.Constant(type, literal)});
    inst.args[0] = shader.Insert(inst, Op::OpSelect, type,
                                 {is_lost, shader.Constant(type, unused), inst.arg(0)});
  }
  return true;
}

// After SPIRV-Cross's fixes to a break out of both a switch and the loop around it. The old edge
// stays, never taken, so that the dominators and the phis at the loop's exit hold.
bool BreakOnlyFromSwitch(Shader& shader, Block& block) {
  Inst& branch = block.terminator();
  if (!branch.Is(Op::OpBranch) || block.merge != nullptr || block.predecessors.size() != 1)
    return false;
  if (block.merge_of != nullptr || block.continue_of != nullptr) return false;
  const Block& header = *block.predecessors[0];
  const Block& exit = *shader.BlockOf(branch.arg(0));
  if (!header.terminator().Is(Op::OpSwitch) || header.merge == nullptr) return false;
  if (exit.merge_of == nullptr || !exit.merge_of->IsLoopHeader()) return false;
  const Block& merge = *shader.BlockOf(header.merge->arg(0));
  const auto can_be_null = [&](const Inst* phi) { return shader.HasArithmetic(phi->type); };
  if (merge.dominator != &header || !std::ranges::all_of(merge.phis, can_be_null)) return false;
  for (Inst* phi : merge.phis)
    phi->args.insert(phi->args.end(), {shader.Null(phi->type), block.id});
  shader.Rewrite(branch, Op::OpBranchConditional,
                 {shader.Constant(shader.BoolType(), 1), merge.id, exit.id});
  return true;
}

const RegisterFaults kRegistered({
    {"1/sequential-phis", kControlFlow,
     "Gives a loop's phi the new value of an earlier phi that feeds it",
     AtEachBlock<SequentialPhis>},
    {"1/early-break-if", kControlFlow,
     "Tests at the end of a loop what a variable held at its start", AtEachBlock<EarlyBreakIf>},
    {"1/short-trip-count", kControlFlow,
     "Drops an iteration of a counted loop whose limit is the first operand",
     AtEachBlock<ShortTripCount>},
    {"1/cases-after-default", kControlFlow,
     "Loses the cases after a default in the middle of a switch", AtEachInst<CasesAfterDefault>},
    {"1/break-only-from-switch", kControlFlow,
     "Leaves only the switch where a case leaves the loop around it",
     AtEachBlock<BreakOnlyFromSwitch>},
});

}  // namespace
}  // namespace morph::planted
