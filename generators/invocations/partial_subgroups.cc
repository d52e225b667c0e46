// a = subgroupAdd(x);  if (divergent) { b = subgroupAdd(x); }
//
// A subgroup operation depends on which invocations run it. So it is not the same as one that
// dominates it, nor invariant in a loop that some leave early, nor safe to hoist out of both arms.

#include <array>
#include <cstdint>

#include "generator/generator.h"
#include "generators/invocations/subgroups.h"
#include "generators/invocations/workgroups.h"

namespace morph::generator {
namespace {

class Operation {
 public:
  explicit Operation(ProbeBuilder& b)
      : b_(b),
        opcode_(b.random().Pick(std::array{
            Op::OpGroupNonUniformIAdd, Op::OpGroupNonUniformIAdd, Op::OpGroupNonUniformIMul,
            Op::OpGroupNonUniformUMin, Op::OpGroupNonUniformSMax, Op::OpGroupNonUniformBitwiseXor,
            Op::OpGroupNonUniformBitwiseOr, Op::OpGroupNonUniformBitwiseAnd,
            Op::OpGroupNonUniformBroadcastFirst, Op::OpGroupNonUniformBallot,
            Op::OpGroupNonUniformElect, Op::OpGroupNonUniformAny, Op::OpGroupNonUniformAll,
            Op::OpGroupNonUniformAllEqual})),
        group_operation_(b.random().Pick(std::array{0, 0, 1, 2})),
        value_(DrawSubgroupValue(b, takes_bool() ? b.Bool() : b.Uint(),
                                 opcode_ == Op::OpGroupNonUniformIMul)) {}

  // A word.
  Inst Run() const {
    Args operands = {ScopeId(b_, spv::Scope::Subgroup)};
    if (opcode_ >= Op::OpGroupNonUniformIAdd) operands.emplace_back(Literal(group_operation_));
    if (opcode_ != Op::OpGroupNonUniformElect) operands.emplace_back(value_);
    if (opcode_ == Op::OpGroupNonUniformBallot) {
      return b_.Extract(b_.Emit(opcode_, b_.Vector(b_.Uint(), 4), operands), {0});
    }
    const bool is_vote = opcode_ <= Op::OpGroupNonUniformAllEqual;
    return b_.ToWords(b_.Emit(opcode_, is_vote ? b_.Bool() : b_.Uint(), operands))[0];
  }

 private:
  bool takes_bool() const {
    return opcode_ <= Op::OpGroupNonUniformAllEqual || opcode_ == Op::OpGroupNonUniformBallot;
  }

  ProbeBuilder& b_;
  Op opcode_;
  uint32_t group_operation_;
  Inst value_;
};

// for (;; --turn) if (turn == 0) { leave(); break; }
void LeaveInTurns(ProbeBuilder& b, absl::FunctionRef<void()> leave) {
  const Inst turn = b.Local(b.HiddenBelow(b.Uint(), 3));
  const Label header = b.NewLabel(), body = b.NewLabel(), next = b.NewLabel(), merge = b.NewLabel();
  b.Branch(header);
  b.Begin(header);
  b.Emit(Op::OpLoopMerge, {merge, next, Literal(0)});
  b.Branch(body);
  b.Begin(body);
  const Inst left = b.Load(turn);
  b.If(b.Compare(Op::OpIEqual, left, b.U32(0)), [&] {
    leave();
    b.Branch(merge);
  });
  b.Branch(next);
  b.Begin(next);
  b.Store(turn, b.Binary(Op::OpISub, left, b.U32(1)));
  b.Branch(header);
  b.Begin(merge);
}

bool Generate(ProbeBuilder& b) {
  Random& random = b.random();
  const Operation operation(b);
  const Inst log = b.Local(b.U32(1));
  const auto run = [&] {
    const Inst word = operation.Run(), earlier = b.Load(log);
    b.Store(log, b.Binary(Op::OpIAdd, b.Binary(Op::OpIMul, earlier, b.U32(31)), word));
  };
  // With nothing else in the arm, it may become a selection.
  const auto assign = [&] { b.Store(log, operation.Run()); };
  if (random.Coin()) b.Observe(operation.Run());
  switch (random.Below(6)) {
    case 0:
      b.If(DivergentCondition(b), assign);
      break;
    case 1:
      b.If(DivergentCondition(b), assign, assign);
      break;
    case 2:
      b.If(DivergentCondition(b), [&] {
        run();
        b.If(DivergentCondition(b), run);
      });
      break;
    case 3:
      b.Repeat(b.HiddenBelow(b.Uint(), 4), [&](Inst) { run(); });
      break;
    case 4:
      b.Repeat(b.U32(2), [&](Inst) { b.If(DivergentCondition(b), run); });
      break;
    default:
      LeaveInTurns(b, run);
  }
  if (random.Coin()) run();
  b.Observe(b.Load(log));
  return true;
}

const RegisterGenerator kGenerator({
    .name = "partial_subgroups",
    .summary = "Subgroup operations that only some invocations run.",
    .family = "invocations",
    .weight = 6,
    .suits =
        [](const Features& features) {
          return features.reconverges_maximally &&
                 features.Has(spv::Capability::GroupNonUniformArithmetic) &&
                 features.Has(spv::Capability::GroupNonUniformBallot) &&
                 features.Has(spv::Capability::GroupNonUniformVote);
        },
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
