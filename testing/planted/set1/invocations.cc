// Wrong values from other invocations.

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "testing/planted/fault.h"
#include "testing/planted/shader.h"

namespace morph::planted {
namespace {

// After Mesa's fixes to scans of a uniform value, which it turns into a product with a lane count.
bool UniformExclusiveScan(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpGroupNonUniformIAdd, Op::OpGroupNonUniformBitwiseXor)) return false;
  if (spv::GroupOperation{inst.arg(1)} != spv::GroupOperation::ExclusiveScan) return false;
  if (!shader.IsConstant(inst.arg(2))) return false;
  inst.args[1] = static_cast<uint32_t>(spv::GroupOperation::InclusiveScan);
  return true;
}

// After Mesa's fixes to its divergence analysis. A phi of uniform values is divergent if the branch
// that chooses between them is.
bool UniformPhi(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpGroupNonUniformBroadcastFirst, Op::OpGroupNonUniformBroadcast)) return false;
  const Inst& phi = shader.Source(inst.arg(1));
  if (!phi.Is(Op::OpPhi) || phi.args.size() != 4) return false;
  if (!shader.IsConstant(phi.arg(0)) || !shader.IsConstant(phi.arg(2))) return false;
  shader.Forward(inst, inst.arg(1));
  return true;
}

// After SPIRV-Cross's fix to shuffles of 64 bits, which Metal must do a word at a time.
bool HalfShuffled(Shader& shader, Inst& inst) {
  constexpr uint64_t kLowWord = 0xFFFFFFFF;
  if (!inst.Is(Op::OpGroupNonUniformShuffle, Op::OpGroupNonUniformShuffleXor,
               Op::OpGroupNonUniformShuffleUp, Op::OpGroupNonUniformShuffleDown))
    return false;
  const Shape shape = shader.ShapeOf(inst.type);
  if (!shape.IsInt() || shape.width != 64) return false;
  const auto masked = [&](Id value, uint64_t mask) {
    return shader.Insert(inst, Op::OpBitwiseAnd, inst.type,
                         {value, shader.Constant(inst.type, mask)});
  };
  const Id shuffled = shader.Insert(inst, inst.op, inst.type, inst.args);
  shader.Rewrite(inst, Op::OpBitwiseOr,
                 {masked(shuffled, kLowWord), masked(inst.arg(1), ~kLowWord)});
  return true;
}

// After SPIRV-Cross's fixes to loads that it forwarded although another invocation could write in
// between.
bool ForwardedOverBarrier(Shader& shader, Block& block) {
  // By the variable and the indices.
  std::map<std::vector<Id>, const Inst*> loads;
  size_t last_barrier = 0;
  bool changed = false;
  for (Inst* inst : block.code) {
    if (inst->Is(Op::OpControlBarrier)) last_barrier = inst->position;
    if (!inst->Is(Op::OpLoad, Op::OpStore)) continue;
    if (shader.StorageOf(inst->arg(0)) != spv::StorageClass::Workgroup) continue;
    const Access access = shader.AccessOf(inst->arg(0));
    std::vector<Id> place = {access.root->id};
    for (Id index : access.indices) place.push_back(shader.Source(index).id);
    const Inst*& earlier = loads[place];
    if (inst->Is(Op::OpStore)) {
      earlier = nullptr;
    } else if (earlier == nullptr) {
      earlier = inst;
    } else if (earlier->position < last_barrier && earlier->type == inst->type) {
      shader.Forward(*inst, earlier->id);
      changed = true;
    }
  }
  return changed;
}

const RegisterFaults kRegistered({
    {"1/uniform-exclusive-scan", kInvocations,
     "Counts an invocation's own share in an exclusive scan of a constant",
     AtEachInst<UniformExclusiveScan>},
    {"1/uniform-phi", kInvocations, "Drops the broadcast of a phi of constants",
     AtEachInst<UniformPhi>},
    {"1/half-shuffled", kInvocations, "Shuffles only the low word of a 64-bit integer",
     AtEachInst<HalfShuffled>},
    {"1/forwarded-over-barrier", kInvocations,
     "Reuses a load of shared memory from before a barrier", AtEachBlock<ForwardedOverBarrier>},
});

}  // namespace
}  // namespace morph::planted
