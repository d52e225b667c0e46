// Branches that go astray, and values that are lost along an edge.

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>

#include "testing/planted/fault.h"
#include "testing/planted/shader.h"

namespace morph::planted {
namespace {

// Replaces what the phis of `to` take from `from`. Only scalars are touched.
template <typename Replace>
bool ReplaceIncoming(const Shader& shader, const Block& from, const Block& to, Replace replace) {
  bool changed = false;
  for (Inst* phi : to.phis) {
    if (shader.ShapeOf(phi->type).lanes != 1 || !shader.HasArithmetic(phi->type)) continue;
    for (size_t i = 0; i + 1 < phi->args.size(); i += 2) {
      if (phi->args[i + 1] != from.id) continue;
      phi->args[i] = replace(phi->type, phi->args[i]);
      changed = true;
    }
  }
  return changed;
}

// After Mesa's fix to a conditional branch whose two targets are the same.
bool TwinTargets(Shader& shader, Block& block) {
  const Inst& branch = block.terminator();
  if (!branch.Is(Op::OpBranchConditional) || branch.arg(1) != branch.arg(2)) return false;
  const Block& target = *shader.BlockOf(branch.arg(1));
  if (target.IsLoopHeader()) return false;
  return ReplaceIncoming(shader, block, target, [&](Id type, Id value) {
    return shader.Insert(branch, Op::OpSelect, type,
                         {branch.arg(0), value, shader.Constant(type, 0)});
  });
}

// After the fixes in Tint and SPIRV-Cross to a phi on the edge from a switch to its own merge.
bool PhiWithoutDefault(Shader& shader, Block& block) {
  const Inst& branch = block.terminator();
  if (!branch.Is(Op::OpSwitch) || block.merge == nullptr) return false;
  const Block& merge = *shader.BlockOf(block.merge->arg(0));
  if (branch.arg(1) != merge.id) return false;
  return ReplaceIncoming(shader, block, merge,
                         [&](Id type, Id /*value*/) { return shader.Constant(type, 0); });
}

struct FallThrough {
  // The first block of the case that falls through, and the block that it leaves from.
  const Block* start = nullptr;
  Block* end = nullptr;
};

// The case of a switch that falls through to `target`, if there is one.
std::optional<FallThrough> FallInto(const Block& header, const Block& target) {
  if (target.dominator != &header || target.merge_of != nullptr || target.continue_of != nullptr)
    return std::nullopt;
  for (Block* end : target.predecessors) {
    if (end == &header || !Shader::Dominates(header, *end) || Shader::Dominates(target, *end))
      continue;
    const Block* start = end;
    while (start->dominator != &header) start = start->dominator;
    return FallThrough{start, end};
  }
  return std::nullopt;
}

// After naga's fix to fall-through in HLSL, where a case gets a copy of the cases that follow it.
bool OneFallThrough(Shader& shader, Block& header) {
  const Inst& op_switch = header.terminator();
  if (!op_switch.Is(Op::OpSwitch) || header.merge == nullptr) return false;
  const Id selector = op_switch.arg(0);
  const Block& merge = *shader.BlockOf(header.merge->arg(0));
  const auto can_be_null = [&](const Inst* phi) { return shader.HasArithmetic(phi->type); };
  // A new edge to the merge must leave its dominators as they are.
  if (merge.dominator != &header || !shader.HasArithmetic(selector) ||
      !std::ranges::all_of(merge.phis, can_be_null)) {
    return false;
  }
  std::map<Id, uint64_t> literals;
  for (const Case& each : CasesOf(shader, op_switch)) literals.emplace(each.target, each.literal);
  bool changed = false;
  for (const Block* third : header.successors) {
    const std::optional<FallThrough> second = FallInto(header, *third);
    const std::optional<FallThrough> first =
        second ? FallInto(header, *second->start) : std::nullopt;
    if (!first || !literals.contains(first->start->id)) continue;
    Inst& branch = second->end->terminator();
    if (!branch.Is(Op::OpBranch) || second->end->merge != nullptr) continue;
    const Id literal = shader.Constant(shader.TypeOf(selector).id, literals[first->start->id]);
    const Id began_at_first =
        shader.Insert(branch, Op::OpIEqual, shader.BoolType(), {selector, literal});
    shader.Rewrite(branch, Op::OpBranchConditional, {began_at_first, merge.id, third->id});
    for (Inst* phi : merge.phis)
      phi->args.insert(phi->args.end(), {shader.Null(phi->type), second->end->id});
    changed = true;
  }
  return changed;
}

// The block that an unconditional branch at the end of this one leads to.
const Block* JumpTarget(const Block& block) {
  return block.terminator().Is(Op::OpBranch) ? block.successors[0] : nullptr;
}

// After SPIRV-Cross's fix to `if (c) continue; break;`.
bool ContinueBeforeBreak(Shader& shader, Block& block) {
  Inst& branch = block.terminator();
  if (!branch.Is(Op::OpBranchConditional) || block.merge == nullptr || block.IsLoopHeader())
    return false;
  const Block& merge = *shader.BlockOf(block.merge->arg(0));
  const bool merges_if_true = branch.arg(1) == merge.id;
  if (merges_if_true == (branch.arg(2) == merge.id)) return false;
  const Block* arm = shader.BlockOf(branch.arg(merges_if_true ? 2 : 1));
  const Block* continued = arm->continue_of != nullptr ? arm : JumpTarget(*arm);
  const Block* exit = JumpTarget(merge);
  if (continued == nullptr || continued->continue_of == nullptr) return false;
  if (exit == nullptr || exit->merge_of != continued->continue_of) return false;
  branch.args[0] = shader.Constant(shader.BoolType(), merges_if_true ? 1 : 0);
  return true;
}

// After Mesa's fix to the trip count of a loop that runs until its counter equals the limit.
bool StridedInequality(Shader& shader, Block& block) {
  Inst& branch = block.terminator();
  if (!branch.Is(Op::OpBranchConditional)) return false;
  const Inst& test = shader.Source(branch.arg(0));
  if (!test.Is(Op::OpIEqual, Op::OpINotEqual)) return false;
  const Inst& phi = shader.Source(test.arg(0));
  const std::optional<uint64_t> limit = shader.Bits(test.arg(1));
  if (!limit || !phi.Is(Op::OpPhi) || phi.args.size() != 4 || !phi.block->IsLoopHeader())
    return false;
  if (branch.arg(test.Is(Op::OpIEqual) ? 1 : 2) != phi.block->merge->arg(0)) return false;
  const size_t entry = shader.IsConstant(phi.arg(0)) ? 0 : 2;
  const std::optional<uint64_t> start = shader.Bits(phi.arg(entry));
  const Inst& next = shader.Source(phi.arg(2 - entry));
  if (!start || start == limit || !next.Is(Op::OpIAdd, Op::OpISub) ||
      !shader.Same(next.arg(0), phi.id)) {
    return false;
  }
  const uint64_t step = shader.Bits(next.arg(1)).value_or(0);
  if (step <= 1 || step == shader.ShapeOf(phi.type).Mask()) return false;
  const Id early = shader.Constant(phi.type, next.Is(Op::OpIAdd) ? *limit - step : *limit + step);
  branch.args[0] = shader.Insert(branch, test.op, test.type, {test.arg(0), early});
  return true;
}

const RegisterFaults kRegistered({
    {"2/twin-targets", kControlFlow,
     "Sets phis on only one side of a branch whose targets are the same", AtEachBlock<TwinTargets>},
    {"2/phi-without-default", kControlFlow,
     "Loses a phi's value on the edge that stands for a switch's missing default",
     AtEachBlock<PhiWithoutDefault>},
    {"2/one-fall-through", kControlFlow,
     "Leaves a switch after falling through once, where it should fall again",
     AtEachBlock<OneFallThrough>},
    {"2/continue-before-break", kControlFlow, "Misses a conditional continue that a break follows",
     AtEachBlock<ContinueBeforeBreak>},
    {"2/strided-inequality", kControlFlow,
     "Drops an iteration of a loop that strides until it equals its limit",
     AtEachBlock<StridedInequality>},
});

}  // namespace
}  // namespace morph::planted
