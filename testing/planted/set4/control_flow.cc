// Wrong branches, and wrong values in phis. None changes the edges of the graph.

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "testing/planted/fault.h"
#include "testing/planted/shader.h"

namespace morph::planted {
namespace {

// Two selections in a row are merged, though the second tests the negation of the first's
// condition.
bool MergedOppositeIfs(Shader& shader, Block& block) {
  if (block.merge == nullptr || block.IsLoopHeader() || block.merge_of == nullptr ||
      block.merge_of->IsLoopHeader())
    return false;
  const Inst& first = block.merge_of->terminator();
  Inst& second = block.terminator();
  if (!first.Is(Op::OpBranchConditional) || !second.Is(Op::OpBranchConditional)) return false;
  const Inst& negation = shader.Source(second.arg(0));
  if (!negation.Is(Op::OpLogicalNot) || !shader.Same(negation.arg(0), first.arg(0))) return false;
  second.args[0] = negation.arg(0);
  return true;
}

// After SPIRV-Tools' fixes to loops of a single block. Here the back edge is taken for the entry,
// so a phi that is constant from the second iteration on has that value in the first too.
bool SingleBlockEntry(Shader& shader, Block& block) {
  if (block.continue_of != &block) return false;
  bool changed = false;
  for (Inst* phi : block.phis) {
    const Id later = Incoming(*phi, block);
    if (!shader.IsConstant(later)) continue;
    const Id constant = shader.Source(later).id;
    for (size_t i = 0; i < phi->args.size(); i += 2) {
      changed |= !shader.Same(phi->args[i], constant);
      phi->args[i] = constant;
    }
  }
  return changed;
}

// The unroller knows only a loop's first exit, so a later break passes on that exit's values.
bool UnrolledBreak(Shader& shader, Block& block) {
  const Block* header = block.merge_of;
  if (header == nullptr || !header->IsLoopHeader() || block.predecessors.size() < 2) return false;
  if ((header->merge->arg(2) & static_cast<uint32_t>(spv::LoopControlMask::Unroll)) == 0)
    return false;
  const Block& first = *block.predecessors.front();
  bool changed = false;
  for (Inst* phi : block.phis) {
    const Id value = Incoming(*phi, first);
    for (size_t i = 0; i + 1 < phi->args.size(); i += 2) {
      if (phi->args[i] == value || !Shader::Dominates(first, *shader.BlockOf(phi->args[i + 1])))
        continue;
      phi->args[i] = value;
      changed = true;
    }
  }
  return changed;
}

// After Mesa's fix to the analysis of loops whose counter or limit is a lane of a vector.
bool CounterInFirstLane(Shader& shader, Block& block) {
  const Inst& branch = block.terminator();
  if (!branch.Is(Op::OpBranchConditional)) return false;
  const Inst& test = shader.Source(branch.arg(0));
  if (test.op < Op::OpIEqual || test.op > Op::OpSLessThanEqual) return false;
  const Inst& lane = shader.Source(test.arg(0));
  if (!lane.Is(Op::OpCompositeExtract) || lane.arg(1) == 0) return false;
  const Inst& phi = shader.Source(lane.arg(0));
  if (!phi.Is(Op::OpPhi) || !phi.block->IsLoopHeader() || shader.ShapeOf(phi.type).lanes < 2)
    return false;
  const Id exit = phi.block->merge->arg(0);
  if (branch.arg(1) != exit && branch.arg(2) != exit) return false;
  shader.Edit(test.id).args[0] = shader.Insert(test, lane.op, lane.type, {phi.id, 0});
  return true;
}

// Two literals of one case become a range, which takes in the single value between them.
bool CaseRangeWithHole(Shader& shader, Block& block) {
  Inst& branch = block.terminator();
  if (!branch.Is(Op::OpSwitch) || shader.ShapeOf(branch.arg(0)).width != 32) return false;
  const std::vector<Case> cases = CasesOf(shader, branch);
  std::map<uint64_t, Id> targets;
  for (const Case& each : cases) targets[each.literal] = each.target;
  std::vector<uint32_t> args = {branch.arg(0), branch.arg(1)};
  for (const Case& each : cases) {
    const auto literal = static_cast<uint32_t>(each.literal);
    args.insert(args.end(), {literal, each.target});
    const auto next = targets.upper_bound(each.literal);
    if (next != targets.end() && next->first == each.literal + 2 && next->second == each.target &&
        each.target != branch.arg(1))
      args.insert(args.end(), {literal + 1, each.target});
  }
  if (args == branch.args) return false;
  branch.args = args;
  return true;
}

const RegisterFaults kRegistered({
    {"4/merged-opposite-ifs", kControlFlow,
     "Merges two selections in a row whose conditions are opposite",
     AtEachBlock<MergedOppositeIfs>},
    {"4/single-block-entry", kControlFlow,
     "Starts a phi of a single-block loop with the constant on its back edge",
     AtEachBlock<SingleBlockEntry>},
    {"4/unrolled-break", kControlFlow,
     "Gives a break from a loop marked Unroll the values of the first exit",
     AtEachBlock<UnrolledBreak>},
    {"4/counter-in-first-lane", kControlFlow,
     "Tests the first lane of a vector where a loop counts in another",
     AtEachBlock<CounterInFirstLane>},
    {"4/case-range-with-hole", kControlFlow,
     "Sends the value between two literals of one case to that case",
     AtEachBlock<CaseRangeWithHole>},
});

}  // namespace
}  // namespace morph::planted
