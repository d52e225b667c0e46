//   the entry block
// + OpBranch %header
// + %header = OpLabel
// + OpLoopMerge %return %continue None
//   the other blocks, where each return becomes a break from its innermost loop
// + %return = OpLabel
// + %value = OpPhi %type ...
// + OpReturnValue %value
// + %continue = OpLabel
// + OpBranch %header
//
// The merge block of each loop that held a return passes the break on:
//
// + %is_returning = OpPhi %bool ...
// + %maybe_value = OpPhi %type ...
//   its phis, with placeholders for the new edges
// - OpBranch %next
// + OpBranchConditional %is_returning %enclosing_merge %next

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "core/plugin.h"
#include "core/rules/returns.h"
#include "proto/functions.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationMergeFunctionReturns;

const proto::ReturnMergingInfo& InfoFor(const Message& step, Block exit) {
  for (const proto::ReturnMergingInfo& info : step.return_merging_info()) {
    if (info.merge_block_id() == exit.id()) return info;
  }
  return proto::ReturnMergingInfo::default_instance();
}

// The named value, or else the first of the type that is available after the entry block.
Inst Placeholder(const Context& context, Function function, Type type, Id named) {
  const Module& module = context.module();
  if (module.def(named)) return module.def(named);
  for (uint32_t index : context.pools().Values(module.function(0), ValueGroup::OfType(type))) {
    if (Inst(module, index).type() == type) return {module, index};
  }
  for (Inst inst : Chain<Inst>(function.definition().next(), function.entry().terminator())) {
    if (inst.type() == type) return inst;
  }
  return module.none();
}

Inst PlaceholderFor(const Context& context, const Message& step, Inst phi) {
  Id named = 0;
  for (const proto::UInt32Pair& pair : InfoFor(step, phi.block()).opphi_to_suitable_id()) {
    if (pair.first() == phi.id()) named = pair.second();
  }
  return Placeholder(context, phi.function(), phi.type(), named);
}

Verdict CheckPlaceholder(const Context& context, Function function, Type type, Inst value) {
  const Inst point = function.entry().terminator();
  return Verdict()
      .Require(value.type() == type && context.IsAvailable(value, point),
               "a placeholder is missing, of another type, or not available after the entry block")
      .Prove(context.definedness().IsDefined(value), "a placeholder may be undefined")
      .Vouch(context.TraitsOf(type).is_data(), "a phi may not have that type")
      .And(CheckNewUse(context, value, point));
}

// That the block may break from its innermost loop. What dominates the loop's merge block but not
// this one must not be used after the loop.
Verdict CheckBreak(const Context& context, Block from) {
  const ControlFlow& flow = context.flow();
  const Block to = LoopExitOf(flow, from);
  const Inst loop = to.MergeDeclaration();
  Verdict verdict =
      Verdict()
          .Prove(!context.facts().IsDead(to) || context.facts().IsDead(from),
                 "a loop's merge block is marked dead")
          .Vouch(!flow.NestingOf(from).in_continue, "a continue construct may not break");
  for (Block block = flow.ImmediateDominator(to); block && !flow.Dominates(block, from);
       block = flow.ImmediateDominator(block)) {
    for (Inst inst : block.instructions()) {
      for (Use use : inst.uses()) {
        verdict = verdict.Vouch(flow.IsInConstruct(use.point().block(), loop),
                                "a value would not dominate its use");
      }
    }
  }
  return verdict;
}

Verdict CheckLoopExit(const Context& context, const Message& step, Block exit, size_t new_edges) {
  const proto::ReturnMergingInfo& info = InfoFor(step, exit);
  const bool is_void = exit.function().definition().type().is_void();
  Verdict verdict =
      CheckBreak(context, exit)
          .Require(context.has_overflow_ids() ||
                       (info.is_returning_id() && (is_void || info.maybe_return_val_id())),
                   "a loop's merge block has no fresh ids")
          .Vouch(context.flow().IsReachable(exit) && context.module().Has(spv::Capability::Shader),
                 "a loop's merge block is unreachable, or its loop is unstructured");
  for (Inst inst : exit.instructions()) {
    verdict = verdict.Require(inst.Is(Op::OpPhi, Op::OpBranch) || inst.IsDebugInfo(),
                              "a loop's merge block holds more than phis and OpBranch");
  }
  for (Inst phi : exit.Phis()) {
    const Inst placeholder = PlaceholderFor(context, step, phi);
    verdict = verdict.And(CheckPlaceholder(context, exit.function(), phi.type(), placeholder));
  }
  return verdict.Require(2 * (exit.Predecessors().size() + new_edges) + 3 <= kMaxInstructionWords,
                         "a phi would be too long");
}

Verdict Check(const Context& context, const Message& step) {
  const Function function = context.module().function(step.function_id());
  const Type type = function.definition().type();
  Verdict verdict =
      Verdict()
          .Require(function.entry(), "the function is missing, or has no body")
          .Require(function.entry().terminator().Is(Op::OpBranch) && !function.entry().merge(),
                   "the entry block does not end in OpBranch")
          .Require(type.is_void() || step.return_val_id(), "the returned value has no fresh id")
          .Vouch(type.is_void() || context.TraitsOf(type).is_data(),
                 "a phi may not have that type");
  if (verdict.is_inapplicable()) return verdict;
  for (Block block : function.blocks()) {
    verdict = verdict.Vouch(context.flow().NestingOf(block).depth + 3 < kMaxControlFlowNesting,
                            "the nesting is too deep");
  }
  const std::vector<Block> returning = ReturningBlocks(context.flow(), function);
  const std::vector<Block> exits = LoopExitsAround(context.flow(), returning);
  const size_t new_edges = returning.size() + exits.size();
  verdict = verdict.Require(!returning.empty(), "the function never returns")
                .Require(2 * new_edges + 3 <= kMaxInstructionWords, "a phi would be too long")
                .Require(exits.empty() || (FindBool(context, true) && FindBool(context, false)),
                         "the constant true or false is missing");
  for (Block block : returning) verdict = verdict.And(CheckBreak(context, block));
  for (Block exit : exits) verdict = verdict.And(CheckLoopExit(context, step, exit, new_edges));
  if (exits.empty() || type.is_void()) return verdict;
  const Inst any_value = Placeholder(context, function, type, step.any_returnable_val_id());
  return verdict.And(CheckPlaceholder(context, function, type, any_value));
}

// What an edge carries to a merge block.
struct Carried {
  Id is_returning;
  Id value;
};

// By the id of the block that the edge leaves.
using Edges = std::map<Id, Carried>;

NewInst PhiOf(Id type, Id id, const Edges& breaks, const Edges& others, Id Carried::* field) {
  NewInst phi = {Op::OpPhi, type, id};
  for (const Edges* edges : {&breaks, &others}) {
    for (const auto& [parent, carried] : *edges) phi.AddIds({carried.*field, parent});
  }
  return phi;
}

// Gives a loop's merge block its phis, and returns what they carry onward.
Carried Receive(Context& context, const Message& step, Block exit, const Edges& breaks,
                const std::set<Id>& old_parents) {
  Editor editor = context.Edit();
  for (Inst phi : exit.Phis()) {
    const Id placeholder = PlaceholderFor(context, step, phi).id();
    for (const auto& [parent, carried] : breaks) {
      if (!old_parents.contains(parent)) editor.AppendOperands(phi, {placeholder, parent});
    }
    // On the way to the return it holds a placeholder.
    context.facts().synonyms().Forget(phi.id());
  }
  const Type type = exit.function().definition().type();
  const Inst no = FindBool(context, false);
  const Inst any_value = Placeholder(context, exit.function(), type, step.any_returnable_val_id());
  Edges others;
  for (Id parent : old_parents) {
    if (!breaks.contains(parent)) others[parent] = {no.id(), any_value.id()};
  }
  const proto::ReturnMergingInfo& info = InfoFor(step, exit);
  const auto or_overflow = [&](Id id) { return id ? id : context.TakeOverflowId(); };
  const Id is_returning = or_overflow(info.is_returning_id());
  const Id value = type.is_void() ? 0 : or_overflow(info.maybe_return_val_id());
  if (value)
    editor.InsertAfter(exit.label(), PhiOf(type.id(), value, breaks, others, &Carried::value));
  editor.InsertAfter(exit.label(),
                     PhiOf(no.type_id(), is_returning, breaks, others, &Carried::is_returning));
  return {is_returning, value};
}

void Apply(Context& context, const Message& step) {
  const Function function = context.module().function(step.function_id());
  const std::vector<Block> returning = ReturningBlocks(context.flow(), function);
  const std::vector<Block> exits = LoopExitsAround(context.flow(), returning);
  std::map<Id, Id> targets;
  std::map<Id, std::set<Id>> old_parents;
  for (const std::vector<Block>* blocks : {&returning, &exits}) {
    for (Block block : *blocks) {
      const Block exit = LoopExitOf(context.flow(), block);
      targets[block.id()] = exit ? exit.id() : step.outer_return_id();
    }
  }
  for (Block exit : exits) {
    for (Block parent : exit.Predecessors()) old_parents[exit.id()].insert(parent.id());
  }

  Editor editor = context.Edit();
  std::map<Id, Edges> breaks;
  for (Block block : returning) {
    const Id target = targets[block.id()];
    breaks[target][block.id()] = {FindBool(context, true).id(),
                                  block.terminator().word(at::OpReturnValue::kValue)};
    editor.Replace(block.terminator(), {Op::OpBranch, 0, 0, {target}});
  }
  for (Block exit : exits) {
    const Id target = targets[exit.id()];
    const Id next = exit.terminator().word(at::OpBranch::kTargetLabel);
    const Carried carried = Receive(context, step, exit, breaks[exit.id()], old_parents[exit.id()]);
    breaks[target][exit.id()] = carried;
    if (next == target) continue;
    editor.Replace(exit.terminator(),
                   {Op::OpBranchConditional, 0, 0, {carried.is_returning, target, next}});
  }

  const Block header = editor.SplitBlock(function.entry().terminator(), step.outer_header_id());
  editor.InsertAfter(header.label(), {Op::OpLoopMerge,
                                      0,
                                      0,
                                      {step.outer_return_id(), step.unreachable_continue_id(),
                                       Literal(spv::LoopControlMask::MaskNone)}});
  const Block last = editor.AddBlockBefore(function.end(), step.outer_return_id(), {Op::OpReturn});
  if (const Type type = function.definition().type(); !type.is_void()) {
    editor.InsertAfter(last.label(), PhiOf(type.id(), step.return_val_id(), breaks[last.id()], {},
                                           &Carried::value));
    editor.Replace(last.terminator(), {Op::OpReturnValue, 0, 0, {step.return_val_id()}});
  }
  editor.AddBlockBefore(function.end(), step.unreachable_continue_id(),
                        {Op::OpBranch, 0, 0, {header.id()}});
}

const RegisterTransformation kKind("Gives a function one return, by breaking from a new loop.",
                                   Check, Apply);

}  // namespace
}  // namespace morph
