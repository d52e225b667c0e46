// Wrong exchanges between invocations: subgroup operations, shared memory and atomics.

#include <cstddef>
#include <map>
#include <utility>
#include <vector>

#include "testing/planted/fault.h"
#include "testing/planted/shader.h"

namespace morph::planted {
namespace {

bool IsReductionOrScan(const Inst& inst) {
  return inst.op >= Op::OpGroupNonUniformIAdd && inst.op <= Op::OpGroupNonUniformLogicalXor;
}

// A select of two shuffles becomes one shuffle, whose indices are selected the wrong way round.
bool SelectOfShuffles(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpSelect)) return false;
  const Inst& a = shader.Source(inst.arg(1));
  const Inst& b = shader.Source(inst.arg(2));
  if (a.op != b.op || !a.Is(Op::OpGroupNonUniformShuffle, Op::OpGroupNonUniformShuffleXor))
    return false;
  if (a.block != inst.block || b.block != inst.block) return false;
  if (!shader.Same(a.arg(1), b.arg(1)) || shader.Same(a.arg(2), b.arg(2))) return false;
  std::swap(inst.args[1], inst.args[2]);
  return true;
}

// Value numbering overlooks the group operation, so a scan and a reduction of one value are merged.
bool MergedScans(Shader& shader, Block& block) {
  std::map<std::pair<Op, Id>, const Inst*> seen;
  bool changed = false;
  for (Inst* inst : block.code) {
    if (!IsReductionOrScan(*inst)) continue;
    const Inst& first =
        *seen.try_emplace({inst->op, shader.Source(inst->arg(2)).id}, inst).first->second;
    if (first.arg(1) == inst->arg(1)) continue;
    shader.Forward(*inst, first.id);
    changed = true;
  }
  return changed;
}

// The first invocation of a signed exclusive scan gets the identity of the unsigned operation.
bool UnsignedScanIdentity(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpGroupNonUniformSMin, Op::OpGroupNonUniformSMax)) return false;
  const Shape shape = shader.ShapeOf(inst.type);
  if (spv::GroupOperation{inst.arg(1)} != spv::GroupOperation::ExclusiveScan || shape.lanes != 1)
    return false;
  const Id identity =
      shader.Constant(inst.type, inst.Is(Op::OpGroupNonUniformSMin) ? shape.Mask() : 0);
  const Id scan = shader.Insert(inst, inst.op, inst.type, inst.args);
  const Id is_first =
      shader.Insert(inst, Op::OpGroupNonUniformElect, shader.BoolType(), {inst.arg(0)});
  shader.Rewrite(inst, Op::OpSelect, {is_first, identity, scan});
  return true;
}

// A store to shared memory counts as dead if the invocation stores there again without reading it
// back, though a barrier has shown it to the others.
bool DeadBeforeBarrier(Shader& shader, Block& block) {
  struct Pending {
    Inst* store = nullptr;
    size_t barriers_before = 0;
  };
  // By the variable and the indices.
  std::map<std::vector<Id>, Pending> pending;
  size_t barriers = 0;
  bool changed = false;
  for (Inst* inst : block.code) {
    if (inst->Is(Op::OpControlBarrier)) ++barriers;
    if (inst->Is(Op::OpFunctionCall)) pending.clear();
    if (!inst->Is(Op::OpLoad, Op::OpStore) ||
        shader.StorageOf(inst->arg(0)) != spv::StorageClass::Workgroup)
      continue;
    const Access access = shader.AccessOf(inst->arg(0));
    std::vector<Id> place = {access.root->id};
    for (Id index : access.indices) place.push_back(shader.Source(index).id);
    const Pending last =
        std::exchange(pending[place], {inst->Is(Op::OpStore) ? inst : nullptr, barriers});
    if (!inst->Is(Op::OpStore) || last.store == nullptr || last.barriers_before == barriers)
      continue;
    Shader::Remove(*last.store);
    changed = true;
  }
  return changed;
}

// After Tint, which passed on the value and the comparator in SPIR-V's order, and not in WGSL's.
bool SwappedComparator(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpAtomicCompareExchange) || shader.Same(inst.arg(4), inst.arg(5))) return false;
  std::swap(inst.args[4], inst.args[5]);
  return true;
}

const RegisterFaults kRegistered({
    {"3/select-of-shuffles", kInvocations, "Selects the wrong one of two shuffles of a value",
     AtEachInst<SelectOfShuffles>},
    {"3/merged-scans", kInvocations,
     "Reuses a reduction or scan for one of another kind on the same value",
     AtEachBlock<MergedScans>},
    {"3/unsigned-scan-identity", kInvocations,
     "Starts an exclusive signed minimum or maximum from the unsigned identity",
     AtEachInst<UnsignedScanIdentity>},
    {"3/dead-before-barrier", kInvocations,
     "Drops a store to shared memory that is overwritten after a barrier",
     AtEachBlock<DeadBeforeBarrier>},
    {"3/swapped-comparator", kInvocations,
     "Swaps the value and the comparator of an atomic exchange", AtEachInst<SwappedComparator>},
});

}  // namespace
}  // namespace morph::planted
