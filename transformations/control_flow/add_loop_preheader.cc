// + %fresh = OpLabel                              every edge into the loop now leads here
// + %phi = OpPhi %type %a %one %b %other          only if there are several such edges
// + OpBranch %header
//   %header = OpLabel
// - %i = OpPhi %type %a %one %b %other %next %latch
// + %i = OpPhi %type %phi %fresh %next %latch

#include <algorithm>
#include <cstdint>

#include "core/plugin.h"
#include "core/rules/code_motion.h"
#include "proto/control_flow.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationAddLoopPreheader;

bool IsInLoop(const Context& context, Block block, Block header) {
  return context.flow().Dominates(header, block) ||
         (!context.flow().IsReachable(block) &&
          context.flow().IsInConstruct(block, header.merge()));
}

SmallVector<Block> Entrances(const Context& context, Block header) {
  SmallVector<Block> entrances;
  for (Block block : DistinctPredecessors(header)) {
    if (!IsInLoop(context, block, header)) entrances.push_back(block);
  }
  return entrances;
}

Verdict Check(const Context& context, const Message& step) {
  const Block header = context.module().block(step.loop_header_block());
  const SmallVector<Block> entrances = Entrances(context, header);
  const auto is_reachable = [&](Block block) { return context.flow().IsReachable(block); };
  return Verdict()
      .Require(header.is_loop_header(), "the block is missing, or not a loop header")
      .Require(is_reachable(header) && !entrances.empty(), "the loop is unreachable")
      .Require(
          entrances.size() == 1 || header.Phis().size() <= static_cast<size_t>(step.phi_id_size()),
          "a phi has no fresh id")
      .Vouch(std::ranges::all_of(entrances, is_reachable), "an unreachable block enters the loop");
}

void Apply(Context& context, const Message& step) {
  const Module& module = context.module();
  const Block header = module.block(step.loop_header_block());
  const SmallVector<Block> entrances = Entrances(context, header);
  SmallVector<Use> ways_in;
  for (Use use : header.label().uses()) {
    const Inst user = use.user();
    if (user.Is(Op::OpPhi) || IsInLoop(context, user.block(), header)) continue;
    ways_in.push_back(use);
  }

  Editor edit = context.Edit();
  const Block preheader =
      edit.AddBlockBefore(header.label(), step.fresh_id(), {Op::OpBranch, 0, 0, {header.id()}});
  edit.Inherit(preheader.label(), header.label());
  for (Use use : ways_in) edit.SetOperand(use, preheader.id());

  auto fresh_id = step.phi_id().begin();
  for (Inst phi : header.Phis()) {
    if (entrances.size() == 1) {
      edit.SetOperand(phi.use(IncomingUse(phi, entrances.front()).position() + 1), preheader.id());
      continue;
    }
    NewInst outer = {Op::OpPhi, phi.type_id(), *fresh_id++};
    NewInst inner = {Op::OpPhi, phi.type_id(), 0, {outer.result, preheader.id()}};
    for (uint32_t i = 0; i < phi.word_count(); i += 2) {
      const bool enters = std::ranges::count(entrances, module.block(phi.word(i + 1))) > 0;
      (enters ? outer : inner).AddIds({phi.word(i), phi.word(i + 1)});
    }
    edit.Inherit(edit.InsertBefore(preheader.terminator(), outer), phi);
    edit.SetOperands(phi, inner.operands);
  }
}

const RegisterTransformation kKind("Gives a loop a block through which it is entered.", Check,
                                   Apply);

}  // namespace
}  // namespace morph
