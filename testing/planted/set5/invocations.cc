// Optimisations that forget the other invocations.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include "testing/planted/fault.h"
#include "testing/planted/shader.h"

namespace morph::planted {
namespace {

// Mesa stopped moving memory accesses to before a control barrier. Here a load of shared memory
// takes the value of the same load before the barrier.
bool SharedLoadAcrossBarrier(Shader& shader, Block& block) {
  std::map<std::vector<Id>, std::pair<const Inst*, size_t>> loads;
  size_t barriers = 0;
  bool changed = false;
  for (Inst* inst : block.code) {
    if (inst->Is(Op::OpControlBarrier)) ++barriers;
    if (inst->Is(Op::OpFunctionCall)) loads.clear();
    if (!inst->Is(Op::OpLoad, Op::OpStore) ||
        shader.StorageOf(inst->arg(0)) != spv::StorageClass::Workgroup)
      continue;
    Access access = shader.AccessOf(inst->arg(0));
    access.indices.push_back(access.root->id);
    if (inst->Is(Op::OpStore)) {
      loads.erase(access.indices);
      continue;
    }
    const auto [load, barriers_before] =
        loads.try_emplace(access.indices, inst, barriers).first->second;
    if (barriers_before == barriers || load->type != inst->type ||
        !shader.HasArithmetic(inst->type))
      continue;
    shader.Forward(*inst, load->id);
    changed = true;
  }
  return changed;
}

// When all invocations apply the same atomic, it is combined as if repeats made no difference.
bool UniformAtomicXor(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpAtomicXor) || !shader.IsConstant(inst.arg(3))) return false;
  const Access access = shader.AccessOf(inst.arg(0));
  if (!std::ranges::all_of(access.indices, [&](Id index) { return shader.IsConstant(index); }))
    return false;
  inst.op = Op::OpAtomicOr;
  return true;
}

// A scan of a uniform value is that value for these operations, but an exclusive one must still
// give the identity to the first invocation.
bool ExclusiveScanOfUniform(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpGroupNonUniformUMin, Op::OpGroupNonUniformUMax, Op::OpGroupNonUniformSMin,
               Op::OpGroupNonUniformSMax, Op::OpGroupNonUniformBitwiseAnd,
               Op::OpGroupNonUniformBitwiseOr))
    return false;
  if (spv::GroupOperation{inst.arg(1)} != spv::GroupOperation::ExclusiveScan ||
      !shader.IsConstant(inst.arg(2)))
    return false;
  shader.Forward(inst, inst.arg(2));
  return true;
}

bool DependsOnActiveSet(const Inst& inst) {
  return inst.Is(Op::OpGroupNonUniformBallot, Op::OpGroupNonUniformAll, Op::OpGroupNonUniformAny) ||
         (inst.op >= Op::OpGroupNonUniformIAdd && inst.op <= Op::OpGroupNonUniformLogicalXor);
}

// Value numbering reuses a subgroup operation from before a branch, where more invocations ran it.
bool SubgroupResultReusedInBranch(Shader& shader) {
  std::map<std::tuple<const Block*, Op, Id, std::vector<uint32_t>>, Id> seen;
  bool changed = false;
  for (Inst* inst : shader.code()) {
    if (!DependsOnActiveSet(*inst)) continue;
    seen.try_emplace({inst->block, inst->op, inst->type, inst->args}, inst->id);
    const Block* header = inst->block->dominator;
    if (header == nullptr || header->successors.size() < 2 || inst->block->merge_of != nullptr)
      continue;
    const auto found = seen.find({header, inst->op, inst->type, inst->args});
    if (found == seen.end()) continue;
    shader.Forward(*inst, found->second);
    changed = true;
  }
  return changed;
}

const RegisterFaults kInvocationsFaults({
    {"5/shared-load-across-barrier", kInvocations, "Reuses a load of shared memory after a barrier",
     AtEachBlock<SharedLoadAcrossBarrier>},
    {"5/uniform-atomic-xor", kInvocations,
     "Treats an atomic xor of a constant at a fixed address as idempotent",
     AtEachInst<UniformAtomicXor>},
    {"5/exclusive-scan-of-uniform", kInvocations,
     "Folds an exclusive min, max, and or or scan of a constant to it",
     AtEachInst<ExclusiveScanOfUniform>},
    {"5/subgroup-reuse-in-branch", kInvocations,
     "Reuses a subgroup result from outside a divergent branch", SubgroupResultReusedInBranch},
});

}  // namespace
}  // namespace morph::planted
