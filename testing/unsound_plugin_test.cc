// The property tests can fail. The one pass here emits a step that is valid, and claims to be
// sound, but swaps the operands of a subtraction.

#include "core/descriptors.h"
#include "core/registry.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "passes/services.h"
#include "proto/arithmetic.pb.h"
#include "testing/properties.h"

namespace morph {
namespace {

using Message = proto::TransformationSwapCommutableOperands;

Verdict Check(const Context& context, const Message& step) {
  return Verdict().Require(
      Find(context.module(), step.instruction_descriptor()).Is(Op::OpFAdd, Op::OpFSub),
      "it is no sum or difference");
}

void Apply(Context& context, const Message& step) {
  const Inst inst = Find(context.module(), step.instruction_descriptor());
  context.Edit().SetOperands(inst,
                             {inst.word(at::OpFSub::kOperand2), inst.word(at::OpFSub::kOperand1)});
}

Op opcode_to_swap = Op::OpNop;

void Swap(PassRun& run) {
  AtSomeInstructions(run, [&](Inst inst) {
    Message step;
    *step.mutable_instruction_descriptor() = Describe(inst);
    if (inst.Is(opcode_to_swap)) run.Try(step);
  });
}

const RegisterTransformation kKind("Takes subtraction for commutative.", Check, Apply);
const RegisterPass kPass({.name = "swap", .summary = "", .chance = {50, 50}, .run = Swap});

TEST(UnsoundPlugin, IsCaughtAndNamed) {
  opcode_to_swap = Op::OpFAdd;
  EXPECT_EQ(CheckVariantsBehave(13), absl::OkStatus());
  opcode_to_swap = Op::OpFSub;
  EXPECT_THAT(CheckVariantsBehave(13).message(),
              testing::ContainsRegex("after step [0-9]+, .*swap_commutable_operands.*the variant"));
}

}  // namespace
}  // namespace morph
