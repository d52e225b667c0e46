#include "core/rules/code_motion.h"

#include <algorithm>
#include <cstdint>

#include "absl/functional/function_ref.h"
#include "core/analysis/effects.h"
#include "core/analysis/regions.h"
#include "core/context.h"
#include "core/ir/decorations.h"
#include "core/ir/module.h"
#include "core/rules/values.h"
#include "core/verdict.h"

namespace morph {
namespace {

bool DescribesTheValue(const Decoration& decoration) {
  return decoration.kind == spv::Decoration::RelaxedPrecision ||
         decoration.kind == spv::Decoration::NonUniform;
}

}  // namespace

bool IsNominallyPure(Op opcode) {
  const auto is_between = [opcode](Op first, Op last) { return first <= opcode && opcode <= last; };
  return opcode == Op::OpUndef || opcode == Op::OpPhi || opcode == Op::OpArrayLength ||
         opcode == Op::OpBitcast || is_between(Op::OpAccessChain, Op::OpInBoundsAccessChain) ||
         is_between(Op::OpVectorExtractDynamic, Op::OpTranspose) ||
         is_between(Op::OpConvertFToU, Op::OpQuantizeToF16) ||
         is_between(Op::OpSatConvertSToU, Op::OpSatConvertUToS) ||
         is_between(Op::OpSNegate, Op::OpBitCount) ||
         is_between(Op::OpCopyLogical, Op::OpPtrNotEqual);
}

bool IsPureValue(Inst inst) {
  return inst.block() && inst.IsValue() && !inst.Is(Op::OpPhi) && !inst.IsVariable() &&
         EffectsOf(inst).is_pure();
}

bool FollowsACall(Inst inst) {
  while (inst && !inst.Is(Op::OpLabel)) {
    inst = inst.previous();
    if (inst.Is(Op::OpFunctionCall) || (!inst.Is(Op::OpLabel) && EffectsOf(inst).is_opaque)) {
      return true;
    }
  }
  return false;
}

bool HasConvergentInstruction(Block block) {
  for (Inst inst : block.instructions()) {
    if (EffectsOf(inst).is_convergent) return true;
  }
  return false;
}

SmallVector<Block> DistinctPredecessors(Block block) {
  SmallVector<Block> blocks = block.Predecessors();
  std::ranges::sort(blocks, [](Block a, Block b) { return a.label().IsBefore(b.label()); });
  blocks.erase(std::ranges::unique(blocks).begin(), blocks.end());
  return blocks;
}

Inst EndOf(Block block) { return block.merge() ? block.merge() : block.terminator(); }

Inst StartOf(Block block) {
  const SmallVector<Inst> phis = block.Phis();
  return (phis.empty() ? block.label() : phis.back()).next();
}

Use IncomingUse(Inst phi, Block parent) {
  uint32_t position = 0;
  while (position < phi.word_count() && phi.word(position + 1) != parent.id()) position += 2;
  return phi.use(position);
}

NewInst CopyWithIds(Inst inst, Id result, absl::FunctionRef<Id(Inst)> map) {
  NewInst copy = inst.Copy();
  copy.result = result;
  for (uint32_t i = 0; i < inst.word_count(); ++i) {
    if (inst.operand(i)) copy.operands[i] = map(inst.operand(i));
  }
  return copy;
}

bool AllowsPhiOfPointer(Type type) {
  const Module& module = type.module();
  return (type.storage_class() == spv::StorageClass::StorageBuffer &&
          module.Has(spv::Capability::VariablePointersStorageBuffer)) ||
         (type.storage_class() == spv::StorageClass::Workgroup &&
          module.Has(spv::Capability::VariablePointers));
}

Verdict CheckPhiOf(const Context& context, Inst value) {
  const bool is_data = context.TraitsOf(value.type()).is_data();
  return CheckNewUse(value)
      .Vouch(is_data, "a phi may not take a value of that type")
      .Prove(is_data, "what a phi of a pointer or a handle leads to is not followed");
}

bool HasOnlyValueDecorations(Inst inst) {
  return std::ranges::all_of(DecorationsOf(inst), DescribesTheValue);
}

void CopyValueDecorations(Context& context, Inst from, Id to) {
  for (const Decoration& decoration : DecorationsOf(from)) {
    if (!DescribesTheValue(decoration)) continue;
    context.Edit().AddDecoration({Op::OpDecorate, 0, 0, {to, Literal(decoration.kind)}});
  }
}

Verdict CheckSelectionAround(const Context& context, const Region& region, Inst condition,
                             Inst point) {
  const bool is_dead = context.IsDead(point);
  Verdict verdict =
      CheckNewUse(context, condition, point)
          .Require(context.IsAvailable(condition, point), "the condition is not available there")
          .Prove(is_dead || context.definedness().IsDefined(condition),
                 "the condition may be undefined")
          .Vouch(!region.HasUnreachablePredecessor(), "an unreachable block enters the region");
  for (Block block : region.blocks()) verdict = verdict.And(CheckNesting(context, block));
  return verdict;
}

Verdict CheckStaysConverged(const Context& context, const Region& region, Inst condition) {
  const bool is_uniform = condition.IsConstant() && !context.facts().IsIrrelevant(condition);
  return Verdict().Prove(
      is_uniform || context.facts().IsDead(region.entry()) ||
          (region && std::ranges::none_of(region.blocks(), HasConvergentInstruction)),
      "invocations that must stay together might diverge");
}

Verdict CheckNesting(const Context& context, Block block) {
  return Verdict().Vouch(context.flow().NestingOf(block).depth + 2 < kMaxControlFlowNesting,
                         "the nesting is too deep");
}

}  // namespace morph
