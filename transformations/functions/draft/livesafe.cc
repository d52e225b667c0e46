#include "transformations/functions/draft/livesafe.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "core/rules/calls.h"
#include "core/rules/domains.h"
#include "core/rules/values.h"

namespace morph {
namespace {

using Message = proto::TransformationAddFunction;

// Nested loops multiply their trips, and a counter that wraps would not end them.
constexpr uint64_t kHighestLimit = 256;

Id Constant(const Message& step, const Draft& draft, Type type, uint64_t bits) {
  const Relevance relevance = step.relevant_constants() ? Relevance::kRelevant : Relevance::kEither;
  return FindConstant(draft.recipient(), ScalarConstantOf(type, bits), relevance).id();
}

Id BoolTypeOf(const Draft& draft) { return draft.recipient().FindType({Op::OpTypeBool}).id(); }

Verdict LimitLoop(const Message& step, Draft& draft, Block header, Block last) {
  const auto info = std::ranges::find(step.loop_limiter_info(), header.id(),
                                      &proto::LoopLimiterInfo::loop_header_id);
  if (info == step.loop_limiter_info().end())
    return Verdict().Require(false, "a loop has no limiter");
  const Inst branch = last.terminator();
  const bool is_conditional =
      branch.Is(Op::OpBranchConditional) && branch.IsIdWord(at::OpBranchConditional::kCondition);
  const Block merge = header.merge().operand(at::OpLoopMerge::kMergeBlock).block();
  const SmallVector<Inst> phis = is_conditional || !merge ? SmallVector<Inst>() : merge.Phis();
  const Verdict verdict =
      Verdict()
          .Require(merge && (is_conditional || branch.Is(Op::OpBranch)), "a loop is malformed")
          .Require(info->load_id() && info->increment_id() && info->compare_id() &&
                       (info->logical_op_id() || !is_conditional),
                   "a limiter lacks a fresh id")
          .Require(!draft.Defines(info->load_id()), "a loop is limited twice")
          .Require(
              std::cmp_greater_equal(info->phi_id_size(), phis.size()) &&
                  std::all_of(info->phi_id().begin(), info->phi_id().begin() + std::ssize(phis),
                              [&](Id id) { return !!draft.TypeOf(id); }),
              "a phi after a loop has no value");
  if (verdict.is_inapplicable()) return verdict;

  const Id counter = step.loop_limiter_variable_id();
  const Type type = draft.TypeOf(step.loop_limit_constant_id());
  const Id boolean = BoolTypeOf(draft);
  const bool repeats_if_true =
      is_conditional && branch.word(at::OpBranchConditional::kTrueLabel) == header.id();
  const Inst point = last.merge() ? last.merge() : branch;
  Editor editor = draft.Edit();
  editor.InsertBefore(point, {Op::OpLoad, type.id(), info->load_id(), {counter}});
  editor.InsertBefore(point, {Op::OpIAdd,
                              type.id(),
                              info->increment_id(),
                              {info->load_id(), Constant(step, draft, type, 1)}});
  editor.InsertBefore(point, {Op::OpStore, 0, 0, {counter, info->increment_id()}});
  editor.InsertBefore(point, {repeats_if_true ? Op::OpULessThan : Op::OpUGreaterThanEqual,
                              boolean,
                              info->compare_id(),
                              {info->load_id(), step.loop_limit_constant_id()}});
  if (is_conditional) {
    const Use condition = branch.use(at::OpBranchConditional::kCondition);
    editor.InsertBefore(point, {repeats_if_true ? Op::OpLogicalAnd : Op::OpLogicalOr,
                                boolean,
                                info->logical_op_id(),
                                {branch.word(condition.position()), info->compare_id()}});
    editor.SetOperand(condition, info->logical_op_id());
    return verdict;
  }
  for (size_t i = 0; i < phis.size(); ++i) {
    if (phis[i].word_count() + 5 > kMaxInstructionWords)
      return verdict.Require(false, "a phi is full");
    editor.AppendOperands(phis[i], {info->phi_id(static_cast<int>(i)), last.id()});
  }
  editor.Replace(branch,
                 {Op::OpBranchConditional, 0, 0, {info->compare_id(), merge.id(), header.id()}});
  return verdict;
}

// The header and the last block of each loop that can repeat.
std::vector<std::pair<Block, Block>> BackEdges(const Draft& draft) {
  std::vector<std::pair<Block, Block>> edges;
  for (Block header : draft.function().blocks()) {
    if (!header.is_loop_header()) continue;
    for (Block last : header.Predecessors()) {
      if (!draft.flow().Dominates(header, last)) continue;
      edges.emplace_back(header, last);
      break;
    }
  }
  return edges;
}

Verdict LimitLoops(const Message& step, Draft& draft) {
  bool has_loops = false;
  for (Block block : draft.function().blocks()) has_loops |= block.is_loop_header();
  if (!has_loops) return {};

  const Context& context = draft.recipient();
  const Inst limit = context.module().value(step.loop_limit_constant_id());
  const Type type = limit.type();
  const SmallVector<Inst> pointers = context.declarations().FindAll(
      context.module(),
      {Op::OpTypePointer, 0, 0, {Literal(spv::StorageClass::Function), type.id()}});
  Verdict verdict =
      Verdict()
          .Require(
              limit.Is(Op::OpConstant) && type.is_int() && !type.is_signed() && type.width() == 32,
              "the loop limit is not an unsigned 32-bit constant")
          .Require(step.loop_limiter_variable_id(), "a limiter lacks a fresh id")
          .Require(BoolTypeOf(draft) && !pointers.empty() && Constant(step, draft, type, 0) &&
                       Constant(step, draft, type, 1),
                   "a type or constant for limiting loops is missing")
          .Prove(limit.ConstantBits() <= kHighestLimit, "the loop limit is too high");
  if (verdict.is_inapplicable()) return verdict;
  draft.Edit().InsertAfter(draft.function().entry().label(), {Op::OpVariable,
                                                              pointers.back().id(),
                                                              step.loop_limiter_variable_id(),
                                                              {Literal(spv::StorageClass::Function),
                                                               Constant(step, draft, type, 0)}});
  const std::vector<std::pair<Block, Block>> back_edges = BackEdges(draft);
  for (const auto& [header, last] : back_edges) {
    verdict = verdict.And(LimitLoop(step, draft, header, last));
  }
  return verdict.Prove(BackEdges(draft) == back_edges, "a limiter leads to a loop that has none");
}

Verdict ReturnInstead(const Message& step, Draft& draft, Inst terminator) {
  const Type result = draft.recipient().module().type(draft.function().definition().type_id());
  const Id value = step.kill_unreachable_return_value_id();
  if (!result.is_void() && (!result || draft.TypeOf(value) != result)) {
    return Verdict().Require(false, "there is no value to return in place of an exit");
  }
  draft.Edit().Replace(terminator, result.is_void() ? NewInst{Op::OpReturn}
                                                    : NewInst{Op::OpReturnValue, 0, 0, {value}});
  return {};
}

Verdict ClampIndices(const Message& step, Draft& draft, Inst chain) {
  const auto info = std::ranges::find(step.access_chain_clamping_info(), chain.id(),
                                      &proto::AccessChainClampingInfo::access_chain_id);
  for (const auto [position, count] : LooseIndices(draft, chain)) {
    const Id index = chain.word(position);
    const Type type = draft.TypeOf(index);
    const Id last = Constant(step, draft, type, count - 1);
    const int slot = static_cast<int>(position - at::OpAccessChain::kIndexes);
    const bool has_slot = info != step.access_chain_clamping_info().end() &&
                          slot < info->compare_and_select_ids_size();
    const Id fits = has_slot ? info->compare_and_select_ids(slot).first() : 0;
    const Id clamped = has_slot ? info->compare_and_select_ids(slot).second() : 0;
    const Verdict verdict =
        Verdict()
            .Require(count > 0 && type.is_int() && chain.IsIdWord(position) && chain.id(),
                     "an index cannot be clamped")
            .Require(fits && clamped, "there are too few fresh ids for clamping")
            .Require(last && BoolTypeOf(draft), "a type or constant for clamping is missing");
    if (verdict.is_inapplicable()) return verdict;
    Editor editor = draft.Edit();
    editor.InsertBefore(chain, {Op::OpULessThanEqual, BoolTypeOf(draft), fits, {index, last}});
    editor.InsertBefore(chain, {Op::OpSelect, type.id(), clamped, {fits, index, last}});
    editor.SetOperand(chain.use(position), clamped);
  }
  return {};
}

Verdict CheckGlobal(const Context& context, Inst global) {
  if (global.Is(Op::OpFunction)) {
    return Verdict().Prove(context.facts().IsLivesafe(global.function()),
                           "a callee is not known to be livesafe");
  }
  if (global.Is(Op::OpVariable)) {
    const Inst nowhere = context.module().none();
    return Verdict()
        .Prove(context.facts().HasIrrelevantPointee(global),
               "a global's contents are not known to be irrelevant")
        .Prove(context.definedness().LevelOfRead(context.flow(), global, nowhere) !=
                   Definedness::Level::kUndefined,
               "a global's contents may be undefined");
  }
  return Verdict()
      .Prove(context.definedness().IsDefined(global), "an operand may be undefined")
      // It could be replaced where it is a bound, a limit or a mask.
      .Prove(!context.facts().IsIrrelevant(global), "an operand is irrelevant");
}

}  // namespace

SmallVector<LooseIndex> LooseIndices(const Draft& draft, Inst chain) {
  SmallVector<LooseIndex> loose;
  Type type = draft.TypeOf(chain.word(at::OpAccessChain::kBase)).pointee();
  for (uint32_t i = at::OpAccessChain::kIndexes; i < chain.word_count(); ++i) {
    const Inst index = draft.def(chain.word(i));
    const uint32_t count = type.component_count();
    const bool is_fixed = index.Is(Op::OpConstant) && index.ConstantBits() < count;
    if (!is_fixed) loose.push_back({i, type.is_struct() ? 0 : count});
    type = type.component(is_fixed ? index.ConstantBits() : 0);
  }
  return loose;
}

Verdict MakeLivesafe(const Message& step, Draft& draft) {
  Verdict verdict = LimitLoops(step, draft);
  for (Inst inst : draft.instructions()) {
    if (verdict.is_inapplicable()) break;
    if (inst.IsAccessChain()) verdict = verdict.And(ClampIndices(step, draft, inst));
    if (inst.Is(Op::OpKill, Op::OpUnreachable, Op::OpTerminateInvocation)) {
      verdict = verdict.And(ReturnInstead(step, draft, inst));
    }
  }
  return verdict;
}

Verdict CheckLivesafe(const Draft& draft) {
  const Context& context = draft.recipient();
  Verdict verdict;
  for (Inst inst : draft.instructions()) {
    if (!inst.block()) continue;
    SmallVector<Inst> operands;
    for (uint32_t i = 0; i < inst.word_count(); ++i) {
      if (!inst.IsIdWord(i)) continue;
      operands.push_back(draft.def(inst.word(i)));
      if (!draft.Defines(inst.word(i)))
        verdict = verdict.And(CheckGlobal(context, operands.back()));
    }
    verdict = verdict
                  .Prove(IsTotal(context.module(), inst.Copy(), draft.definitions()),
                         "an instruction may be undefined, or depends on other invocations")
                  .Prove(!inst.Is(Op::OpFunctionCall) ||
                             PointToDistinctLocals(context.module(), operands),
                         "the pointers of a call may alias");
  }
  return verdict;
}

}  // namespace morph
