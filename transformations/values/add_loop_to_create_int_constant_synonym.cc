// + %loop = OpLabel                             (the predecessor now branches here)
// + %ctr = OpPhi %int %int_0 %predecessor %incremented_ctr %loop
// + %temp = OpPhi %type %initial %predecessor %eventual_syn %loop
// + %eventual_syn = OpISub %type %temp %step
// + %incremented_ctr = OpIAdd %int %ctr %int_1
// + %cond = OpSLessThan %bool %incremented_ctr %iterations
// + OpLoopMerge %block %loop None
// + OpBranchConditional %cond %loop %block
//   %block = OpLabel
// + %syn = OpPhi %type %eventual_syn %loop
//
// An additional block, if given, takes all but the phis and is the continue target. %syn equals the
// constant, which is initial - step * iterations.

#include <algorithm>
#include <cstdint>

#include "core/analysis/constant_values.h"
#include "core/plugin.h"
#include "proto/values.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationAddLoopToCreateIntConstantSynonym;

constexpr uint64_t kMostIterations = 32;

Inst FindCount(const Context& context, uint32_t count) {
  const bool is_signed = !context.module().Has(spv::Capability::Kernel);
  return FindSplat(
      context, context.FindType({Op::OpTypeInt, 0, 0, {Literal(32), Literal(is_signed)}}), count);
}

bool AddsUp(Inst constant, Inst initial, Inst step, uint64_t iterations) {
  SmallVector<uint64_t> rest = ScalarBitsOf(initial);
  const SmallVector<uint64_t> steps = ScalarBitsOf(step);
  if (rest.empty() || rest.size() != steps.size()) return false;
  for (size_t i = 0; i < rest.size(); ++i) {
    rest[i] = CutToWidth(rest[i] - steps[i] * iterations, initial.type().scalar());
  }
  return rest == ScalarBitsOf(constant);
}

Verdict CheckPlace(const Context& context, Block block) {
  const SmallVector<Block> predecessors = block.Predecessors();
  const auto is_first = [&](Block other) { return other == predecessors.front(); };
  return Verdict()
      .Require(block, "the block is missing")
      .Require(!predecessors.empty() && std::ranges::all_of(predecessors, is_first),
               "the block does not have exactly one predecessor")
      .Require(!block.MergeDeclaration() && !block.IsContinueTarget() && !block.is_loop_header(),
               "the block is a merge block, a continue target or a loop header")
      .Vouch(context.flow().IsReachable(block), "an unreachable loop breaks the structure")
      .Vouch(context.flow().NestingOf(block).depth + 2 < kMaxControlFlowNesting,
             "the nesting is too deep");
}

Verdict Check(const Context& context, const Message& step) {
  const Module& module = context.module();
  const Inst constant = module.value(step.constant_id());
  const Inst initial = module.value(step.initial_val_id());
  const Inst stride = module.value(step.step_val_id());
  const Inst iterations = module.value(step.num_iterations_id());
  const uint64_t count = iterations.ConstantBits();
  Verdict verdict = CheckPlace(context, module.block(step.block_after_loop_id()));
  for (Inst value : {constant, initial, stride, iterations}) {
    verdict = verdict.Require(value.IsFixedConstant(), "a constant is missing")
                  .Prove(CanHaveSynonyms(context, value), "a constant is irrelevant or decorated")
                  .And(CheckNewUse(value));
  }
  return verdict
      .Require(DiffersAtMostInSign(constant.type(), initial.type()) &&
                   DiffersAtMostInSign(constant.type(), stride.type()) &&
                   context.TraitsOf(constant.type()).is_data(),
               "the constants are not integers of one shape")
      .Require(iterations.type().is_int() && iterations.type().width() == 32,
               "the number of iterations is not a 32-bit integer")
      .Require(FindCount(context, 0) && FindCount(context, 1) && context.FindType({Op::OpTypeBool}),
               "the counter's 0, its 1 or the bool type is missing")
      .Prove(count >= 1 && count <= kMostIterations, "the loop does not run 1 to 32 times")
      .Prove(AddsUp(constant, initial, stride, count), "the loop does not arrive at the constant");
}

void Apply(Context& context, const Message& step) {
  const Module& module = context.module();
  const Block block = module.block(step.block_after_loop_id());
  const Block predecessor = block.Predecessors().front();
  const Inst zero = FindCount(context, 0);
  const Id type = module.value(step.initial_val_id()).type_id();
  const Id loop = step.loop_id();
  const Id latch = step.additional_block_id() ? step.additional_block_id() : loop;
  const Id next_count = step.incremented_ctr_id();
  const Id next_value = step.eventual_syn_id();
  Editor editor = context.Edit();

  const Inst branch = predecessor.terminator();
  for (uint32_t i = 0; i < branch.word_count(); ++i) {
    if (branch.operand(i) == block.label()) editor.SetOperand(branch.use(i), loop);
  }
  for (Inst phi : block.Phis()) editor.SetOperand(phi.use(at::OpPhi::kVariable + 1), latch);

  const auto add = [&](const NewInst& inst) { editor.InsertBefore(block.label(), inst); };
  const NewInst merge = {
      Op::OpLoopMerge, 0, 0, {block.id(), latch, Literal(spv::LoopControlMask::MaskNone)}};
  add({Op::OpLabel, 0, loop});
  add({Op::OpPhi, zero.type_id(), step.ctr_id(), {zero.id(), predecessor.id(), next_count, latch}});
  add({Op::OpPhi,
       type,
       step.temp_id(),
       {step.initial_val_id(), predecessor.id(), next_value, latch}});
  if (latch != loop) {
    add(merge);
    add({Op::OpBranch, 0, 0, {latch}});
    add({Op::OpLabel, 0, latch});
  }
  add({Op::OpISub, type, next_value, {step.temp_id(), step.step_val_id()}});
  add({Op::OpIAdd, zero.type_id(), next_count, {step.ctr_id(), FindCount(context, 1).id()}});
  add({Op::OpSLessThan,
       context.FindType({Op::OpTypeBool}).id(),
       step.cond_id(),
       {next_count, step.num_iterations_id()}});
  if (latch == loop) add(merge);
  add({Op::OpBranchConditional, 0, 0, {step.cond_id(), loop, block.id()}});

  const Inst synonym =
      editor.InsertAfter(block.label(), {Op::OpPhi, type, step.syn_id(), {next_value, latch}});
  if (context.facts().IsDead(block)) {
    context.facts().MarkDead(module.block(loop));
    context.facts().MarkDead(module.block(latch));
  }
  RecordSynonym(context, {synonym}, {module.value(step.constant_id())});
}

const RegisterTransformation kKind("Adds a loop that counts down to a constant.", Check, Apply);

}  // namespace
}  // namespace morph
