// Writes that a load misses, and stores that are dropped or moved past a read.

#include <cstdint>
#include <map>
#include <optional>

#include "testing/planted/fault.h"
#include "testing/planted/shader.h"

namespace morph::planted {
namespace {

bool IsInternalVariable(const Shader& shader, const Inst& inst) {
  const spv::StorageClass storage = shader.StorageOf(inst.id);
  return inst.Is(Op::OpVariable) &&
         (storage == spv::StorageClass::Function || storage == spv::StorageClass::Private);
}

// Keeps what a whole variable is known to hold over the writes that `kMissed` picks out. That gives
// the variable which an instruction writes, or zero.
template <Id (*kMissed)(const Shader&, const Inst&)>
bool ForwardOver(Shader& shader, Block& block) {
  struct Known {
    Id value = 0;
    bool is_stale = false;
  };
  std::map<Id, Known> known;
  bool changed = false;
  for (Inst* inst : block.code) {
    if (inst->Is(Op::OpFunctionCall)) known.clear();
    if (const Id variable = kMissed(shader, *inst)) {
      known[variable].is_stale = true;
      continue;
    }
    if (!inst->Is(Op::OpLoad, Op::OpStore, Op::OpCopyMemory)) continue;
    const Access access = shader.AccessOf(inst->arg(0));
    if (!IsInternalVariable(shader, *access.root)) continue;
    Known& contents = known[access.root->id];
    if (!inst->Is(Op::OpLoad)) {
      contents = {access.indices.empty() && inst->Is(Op::OpStore) ? inst->arg(1) : 0, false};
    } else if (access.indices.empty() && contents.value == 0) {
      contents = {inst->id, false};
    } else if (access.indices.empty() && contents.is_stale) {
      shader.Forward(*inst, contents.value);
      changed = true;
    }
  }
  return changed;
}

// After SPIRV-Cross, which did not count the pointer of Modf and Frexp as written.
Id SecondResult(const Shader& shader, const Inst& inst) {
  const GLSLstd450 kind = shader.Glsl(inst);
  return kind == GLSLstd450Modf || kind == GLSLstd450Frexp ? shader.Source(inst.arg(3)).id : 0;
}

// After Mesa's fix to the propagation of a vector over a store to one of its lanes.
Id VectorStoredByLane(const Shader& shader, const Inst& inst) {
  if (!inst.Is(Op::OpStore)) return 0;
  const Access access = shader.AccessOf(inst.arg(0));
  if (access.indices.size() != 1 || shader.IsConstant(access.indices[0])) return 0;
  return shader.Pointee(access.root->id).Is(Op::OpTypeVector) ? access.root->id : 0;
}

// After Mesa, which combined two stores though a load between them might alias the first.
//
//   a[0] = x; y = a[i]; a[1] = z   =>   y = a[i]; a[0] = x; a[1] = z
bool CombinedStores(Shader& shader, Block& block) {
  struct Pending {
    Inst* store = nullptr;
    uint64_t index = 0;
    bool may_be_read = false;
  };
  std::map<Id, Pending> pending;
  bool changed = false;
  for (Inst* inst : block.code) {
    if (inst->Is(Op::OpFunctionCall, Op::OpCopyMemory, Op::OpControlBarrier, Op::OpMemoryBarrier))
      pending.clear();
    if (!inst->Is(Op::OpLoad, Op::OpStore)) continue;
    const Access access = shader.AccessOf(inst->arg(0));
    const Id array = access.root->id;
    const bool is_shared = shader.StorageOf(array) == spv::StorageClass::Workgroup;
    if (!is_shared && !IsInternalVariable(shader, *access.root)) continue;
    if (access.indices.size() != 1 || !shader.Pointee(array).Is(Op::OpTypeArray)) {
      pending.erase(array);
      continue;
    }
    const std::optional<uint64_t> index = shader.Bits(access.indices[0]);
    Pending& first = pending[array];
    if (inst->Is(Op::OpLoad)) {
      first.may_be_read |= !index;
      if (index == first.index) first = {};
    } else if (first.store != nullptr && first.may_be_read && index == first.index + 1) {
      shader.Insert(*inst, Op::OpStore, 0, first.store->args);
      Shader::Remove(*first.store);
      first = {};
      changed = true;
    } else {
      first = {index ? inst : nullptr, index.value_or(0), false};
    }
  }
  return changed;
}

// The source of an OpCopyMemory does not count as read, so a store before the copy looks dead.
bool UnreadCopySource(Shader& shader, Block& block) {
  struct Pending {
    Inst* store = nullptr;
    bool is_copied = false;
  };
  std::map<Id, Pending> pending;
  bool changed = false;
  for (Inst* inst : block.code) {
    if (inst->Is(Op::OpFunctionCall)) pending.clear();
    if (inst->Is(Op::OpCopyMemory))
      pending[shader.AccessOf(inst->arg(1)).root->id].is_copied = true;
    if (inst->Is(Op::OpLoad)) pending.erase(shader.AccessOf(inst->arg(0)).root->id);
    if (!inst->Is(Op::OpStore)) continue;
    const Inst& variable = shader.Source(inst->arg(0));
    if (!IsInternalVariable(shader, variable)) continue;
    Pending& last = pending[variable.id];
    if (last.store != nullptr && last.is_copied) {
      Shader::Remove(*last.store);
      changed = true;
    }
    last = {inst, false};
  }
  return changed;
}

// What a function stores to a parameter just before it returns early never reaches its caller.
bool NoCopyOut(Shader& shader, Block& block) {
  if (!block.terminator().Is(Op::OpReturn, Op::OpReturnValue) ||
      &block == block.function->blocks.back())
    return false;
  bool changed = false;
  for (Inst* inst : block.code) {
    if (!inst->Is(Op::OpStore) || !shader.Source(inst->arg(0)).Is(Op::OpFunctionParameter))
      continue;
    if (shader.StorageOf(inst->arg(0)) != spv::StorageClass::Function) continue;
    Shader::Remove(*inst);
    changed = true;
  }
  return changed;
}

const RegisterFaults kRegistered({
    {"3/unseen-second-result", kMemory,
     "Keeps a variable's value over a Modf or Frexp that writes to it",
     AtEachBlock<ForwardOver<SecondResult>>},
    {"3/unseen-lane-store", kMemory, "Keeps a vector's value over a store to a dynamic lane",
     AtEachBlock<ForwardOver<VectorStoredByLane>>},
    {"3/combined-stores", kMemory,
     "Delays a store until that of the next element, past a load at a dynamic index",
     AtEachBlock<CombinedStores>},
    {"3/unread-copy-source", kMemory,
     "Drops a store that only an OpCopyMemory reads before the next",
     AtEachBlock<UnreadCopySource>},
    {"3/no-copy-out", kMemory, "Loses a store to a parameter before an early return",
     AtEachBlock<NoCopyOut>},
});

}  // namespace
}  // namespace morph::planted
