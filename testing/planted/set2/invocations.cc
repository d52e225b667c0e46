// Mistakes in what the invocations of a subgroup see of each other.

#include <algorithm>
#include <cstdint>
#include <vector>

#include "testing/planted/fault.h"
#include "testing/planted/shader.h"

namespace morph::planted {
namespace {

// After Mesa's fix to subgroup arithmetic that it does in 32 bits and then narrows as an integer.
bool TruncatedHalfReduction(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpGroupNonUniformFAdd, Op::OpGroupNonUniformFMul, Op::OpGroupNonUniformFMin,
               Op::OpGroupNonUniformFMax)) {
    return false;
  }
  const Shape shape = shader.ShapeOf(inst.type);
  if (shape.width != 16 || shape.lanes != 1 || !shader.HasArithmetic(inst.type)) return false;
  const Id result = shader.Insert(inst, inst.op, inst.type, inst.args);
  const Id wide = shader.Insert(inst, Op::OpFConvert, shader.FloatType(32), {result});
  const Id pair = shader.Declare(Op::OpTypeVector, 0, {inst.type, 2});
  shader.Rewrite(inst, Op::OpCompositeExtract,
                 {shader.Insert(inst, Op::OpBitcast, pair, {wide}), 0});
  return true;
}

// After Mesa's fix to the mask that ACO makes of a comparison with the index in the subgroup.
bool LaneMaskBoundary(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpUGreaterThan, Op::OpULessThanEqual) || !shader.IsConstant(inst.arg(1)))
    return false;
  const Inst& load = shader.Source(inst.arg(0));
  constexpr auto kIndex = static_cast<uint32_t>(spv::BuiltIn::SubgroupLocalInvocationId);
  if (!load.Is(Op::OpLoad) || shader.Decoration(load.arg(0), spv::Decoration::BuiltIn) != kIndex)
    return false;
  inst.op = inst.Is(Op::OpUGreaterThan) ? Op::OpUGreaterThanEqual : Op::OpULessThan;
  return true;
}

// After Mesa's fix to ACO folding a fixed shuffle into an instruction that uses it twice. Only the
// first operand can come from another invocation.
bool ShuffledOnce(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpIAdd, Op::OpIMul, Op::OpFAdd, Op::OpFMul) ||
      !shader.Same(inst.arg(0), inst.arg(1))) {
    return false;
  }
  const Inst& shuffle = shader.Source(inst.arg(0));
  if (!shuffle.Is(Op::OpGroupNonUniformShuffleXor, Op::OpGroupNonUniformQuadSwap,
                  Op::OpGroupNonUniformQuadBroadcast) ||
      !shader.IsConstant(shuffle.arg(2))) {
    return false;
  }
  inst.args[1] = shuffle.arg(1);
  return true;
}

// After Mesa's fixes to what its code motion may push into a conditional block.
bool SunkReduction(Shader& shader, Inst& inst) {
  if (inst.op < Op::OpGroupNonUniformIAdd || inst.op > Op::OpGroupNonUniformLogicalXor)
    return false;
  const std::vector<Inst*>& users = shader.Users(inst.id);
  if (users.size() != 1 || !inst.block->terminator().Is(Op::OpBranchConditional)) return false;
  Inst& user = *users[0];
  const Block& arm = *user.block;
  if (arm.predecessors.size() != 1 || arm.dominator != inst.block || arm.merge_of != nullptr)
    return false;
  // In these, no literal comes before an id that it could be mistaken for.
  const bool is_arithmetic = user.op >= Op::OpConvertFToU && user.op <= Op::OpBitCount;
  if (!is_arithmetic && !user.Is(Op::OpStore)) return false;
  const auto operand = std::ranges::find(user.args, inst.id);
  if (operand == user.args.end()) return false;
  *operand = shader.Insert(user, inst.op, inst.type, inst.args);
  return true;
}

const RegisterFaults kRegistered({
    {"2/truncated-half-reduction", kInvocations,
     "Narrows a subgroup's 16-bit float result as if it were an integer",
     AtEachInst<TruncatedHalfReduction>},
    {"2/lane-mask-boundary", kInvocations,
     "Counts an invocation as above a constant that equals its index in the subgroup",
     AtEachInst<LaneMaskBoundary>},
    {"2/shuffled-once", kInvocations, "Shuffles only one operand where both are the same shuffle",
     AtEachInst<ShuffledOnce>},
    {"2/sunk-reduction", kInvocations,
     "Moves a reduction or scan into the conditional block that uses it",
     AtEachInst<SunkReduction>},
});

}  // namespace
}  // namespace morph::planted
