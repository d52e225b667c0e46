// + %header = OpLabel                              at the end of the block
// + %count = OpPhi %uint %zero %block %next %header
// + %so_far = OpPhi %type %initial %block %result %header
// + %result = opcode %type %so_far %operand
// + %next = OpIAdd %uint %count %one
// + %is_early = OpULessThan %bool %next %most_trips
// + %again = OpLogicalAnd %bool %is_early %condition
// + OpLoopMerge %merge %header None
// + OpBranchConditional %again %header %merge
// + %merge = OpLabel

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/plugin.h"
#include "core/rules/code_motion.h"
#include "core/rules/equations.h"
#include "proto/operations.pb.h"
#include "transformations/known_values.h"
#include "transformations/operations/injected.h"

namespace morph {
namespace {

using Message = proto::TransformationInjectLoop;

constexpr uint32_t kMostTrips = 4;
constexpr int kFreshIds = 5;

NewInst FirstTrip(const Context& context, const Message& step) {
  return {static_cast<Op>(step.opcode()),
          context.module().value(step.initial_id()).type_id(),
          step.result_fresh_id(),
          {step.initial_id(), step.operand_id()}};
}

Verdict Check(const Context& context, const Message& step) {
  const Block block = context.module().block(step.block_id());
  const Inst point = block.terminator();
  const Inst condition = context.module().value(step.condition_id());
  const NewInst trip = FirstTrip(context, step);
  const auto opcodes = {Op::OpIAdd, Op::OpISub, Op::OpIMul, Op::OpBitwiseXor,
                        Op::OpFAdd, Op::OpFSub, Op::OpFMul};
  return CheckInjected(context, trip, point)
      .Require(point.Is(Op::OpBranch) && context.flow().IsReachable(block),
               "the block is unreachable, or does not end in OpBranch")
      .Require(std::ranges::count(opcodes, trip.opcode), "the operation may not be repeated")
      .Require(condition.type().is_bool() && context.IsAvailable(condition, point),
               "the condition is not a bool that is available there")
      .Require(FindWord(context, 0) && FindWord(context, 1) && FindWord(context, step.most_trips()),
               "a constant is missing")
      .Require(step.fresh_id_size() >= kFreshIds, "there are too few fresh ids")
      .Prove(step.most_trips() <= kMostTrips, "the loop may run too long")
      .Prove(context.IsDead(point) || CanBeInEquations(context, condition),
             "the condition is irrelevant or decorated, or may be undefined")
      .And(CheckNesting(context, block));
}

void Apply(Context& context, const Message& step) {
  const Block block = context.module().block(step.block_id());
  const Inst zero = FindWord(context, 0);
  const Id word = zero.type_id();
  const Id bool_type = context.module().value(step.condition_id()).type_id();
  const Id count = step.fresh_id(0), so_far = step.fresh_id(1), next = step.fresh_id(2),
           is_early = step.fresh_id(3), again = step.fresh_id(4);
  NewInst trip = FirstTrip(context, step);
  const Definedness::Level level = LevelOfInjected(context, trip);
  trip.operands.front() = so_far;

  Editor edit = context.Edit();
  const Block merge = edit.SplitBlock(block.terminator(), step.merge_fresh_id());
  const Block header = edit.SplitBlock(block.terminator(), step.header_fresh_id());
  for (const NewInst& inst :
       std::vector<NewInst>{{Op::OpPhi, word, count, {zero.id(), block.id(), next, header.id()}},
                            {Op::OpPhi,
                             trip.type,
                             so_far,
                             {step.initial_id(), block.id(), trip.result, header.id()}},
                            trip,
                            {Op::OpIAdd, word, next, {count, FindWord(context, 1).id()}},
                            {Op::OpULessThan,
                             bool_type,
                             is_early,
                             {next, FindWord(context, step.most_trips()).id()}},
                            {Op::OpLogicalAnd, bool_type, again, {is_early, step.condition_id()}},
                            {Op::OpLoopMerge,
                             0,
                             0,
                             {merge.id(), header.id(), Literal(spv::LoopControlMask::MaskNone)}}}) {
    edit.InsertBefore(header.terminator(), inst);
  }
  edit.Replace(header.terminator(),
               {Op::OpBranchConditional, 0, 0, {again, header.id(), merge.id()}});
  context.definedness().Declare(context.module().def(trip.result), level);
}

const RegisterTransformation kKind("Repeats an operation in a short loop, while a bool holds.",
                                   Check, Apply);

}  // namespace
}  // namespace morph
