// Loads, copies and calls that see the wrong contents of a variable.

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "testing/planted/fault.h"
#include "testing/planted/shader.h"

namespace morph::planted {
namespace {

bool IsInternalVariable(const Shader& shader, const Inst& inst) {
  const spv::StorageClass storage = shader.StorageOf(inst.id);
  return inst.Is(Op::OpVariable) &&
         (storage == spv::StorageClass::Function || storage == spv::StorageClass::Private);
}

// A function that writes nothing counts as pure, though it reads private variables.
bool ReusedCall(Shader& shader) {
  std::set<Id> readers, writers;
  for (const Inst* inst : shader.code()) {
    const Id function = inst->block->function->definition->id;
    if (inst->Is(Op::OpFunctionCall, Op::OpStore, Op::OpCopyMemory)) writers.insert(function);
    if (inst->Is(Op::OpLoad) && shader.StorageOf(inst->arg(0)) == spv::StorageClass::Private)
      readers.insert(function);
  }
  bool changed = false;
  for (const Block& block : shader.blocks()) {
    std::map<std::vector<Id>, Id> results;
    for (Inst* inst : block.code) {
      if (!inst->Is(Op::OpFunctionCall) || !readers.contains(inst->arg(0)) ||
          writers.contains(inst->arg(0)) ||
          shader.TypeOf(inst->type).Is(Op::OpTypeVoid, Op::OpTypePointer))
        continue;
      const auto [first, is_new] = results.try_emplace(inst->args, inst->id);
      if (is_new) continue;
      shader.Forward(*inst, first->second);
      changed = true;
    }
  }
  return changed;
}

// An aggregate is passed by reference to the variable that it was loaded from, which has changed.
bool ArgumentByReference(Shader& shader, Block& block) {
  std::map<Id, size_t> last_store;
  bool changed = false;
  for (Inst* inst : block.code) {
    if (inst->Is(Op::OpStore)) last_store[shader.AccessOf(inst->arg(0)).root->id] = inst->position;
    if (!inst->Is(Op::OpFunctionCall)) continue;
    for (Id& argument : inst->args) {
      const Inst& load = shader.Source(argument);
      if (!load.Is(Op::OpLoad) || load.block != &block ||
          !shader.TypeOf(load.type).Is(Op::OpTypeArray, Op::OpTypeStruct))
        continue;
      const Inst& variable = shader.Source(load.arg(0));
      if (!IsInternalVariable(shader, variable) || last_store[variable.id] <= load.position)
        continue;
      argument = shader.Insert(*inst, Op::OpLoad, load.type, load.args);
      changed = true;
    }
  }
  return changed;
}

// A local's initialiser does not count as a store, so its one conditional store of a constant
// seems to be all that a load can see.
bool SingleStoreWins(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpVariable) || inst.args.size() != 2) return false;
  const Inst* store = nullptr;
  for (const Inst* user : shader.Users(inst.id)) {
    if (user->Is(Op::OpLoad)) continue;
    if (!user->Is(Op::OpStore) || user->arg(0) != inst.id || store != nullptr) return false;
    store = user;
  }
  if (store == nullptr || store->block == inst.block || !shader.IsConstant(store->arg(1)) ||
      shader.Same(store->arg(1), inst.arg(1)))
    return false;
  inst.args[1] = shader.Source(store->arg(1)).id;
  return true;
}

// An index and the same index after a mask or a modulo are taken to name different elements.
//
//   a[i] = x; a[i & 3] = y; z = a[i]   =>   z = x
bool WrappedIndexApart(Shader& shader, Block& block) {
  struct Known {
    Id index = 0;
    Id value = 0;
    bool is_stale = false;
  };
  std::map<Id, Known> known;
  bool changed = false;
  for (Inst* inst : block.code) {
    if (inst->Is(Op::OpFunctionCall, Op::OpCopyMemory)) known.clear();
    if (!inst->Is(Op::OpLoad, Op::OpStore)) continue;
    const Access access = shader.AccessOf(inst->arg(0));
    if (!IsInternalVariable(shader, *access.root)) continue;
    Known& element = known[access.root->id];
    if (access.indices.size() != 1 || !shader.Pointee(access.root->id).Is(Op::OpTypeArray)) {
      element = {};
      continue;
    }
    const Inst& index = shader.Source(access.indices[0]);
    if (inst->Is(Op::OpLoad)) {
      if (!element.is_stale || element.index != index.id) continue;
      shader.Forward(*inst, element.value);
      changed = true;
    } else if (index.Is(Op::OpBitwiseAnd, Op::OpUMod) && shader.Same(index.arg(0), element.index)) {
      element.is_stale = true;
    } else {
      element = {index.id, inst->arg(1), false};
    }
  }
  return changed;
}

// The copy of an array of arrays runs both loops to the outer length, so longer rows lose their
// ends.
bool SquareCopy(Shader& shader, Inst& inst) {
  constexpr uint32_t kMaxColumns = 8;
  const bool is_copy = inst.Is(Op::OpCopyMemory) ||
                       (inst.Is(Op::OpStore) && shader.Source(inst.arg(1)).Is(Op::OpLoad));
  if (!is_copy || !IsInternalVariable(shader, shader.Source(inst.arg(0)))) return false;
  const Inst& array = shader.Pointee(inst.arg(0));
  const Inst& row = shader.Def(array.arg(0));
  if (!array.Is(Op::OpTypeArray) || !row.Is(Op::OpTypeArray) || !shader.HasArithmetic(row.arg(0)))
    return false;
  const uint32_t rows = shader.MemberCount(array.id);
  const uint32_t columns = shader.MemberCount(row.id);
  if (rows == 0 || rows >= columns || columns > kMaxColumns) return false;
  Id value =
      inst.Is(Op::OpStore) ? inst.arg(1) : shader.Insert(inst, Op::OpLoad, array.id, {inst.arg(1)});
  for (uint32_t i = 0; i < rows; ++i) {
    for (uint32_t j = rows; j < columns; ++j)
      value = shader.Insert(inst, Op::OpCompositeInsert, array.id,
                            {shader.Null(row.arg(0)), value, i, j});
  }
  shader.Rewrite(inst, Op::OpStore, {inst.arg(0), value});
  return true;
}

const RegisterFaults kRegistered({
    {"4/reused-call", kMemory, "Reuses the result of a call that reads a private variable",
     ReusedCall},
    {"4/argument-by-reference", kMemory,
     "Passes an aggregate as its variable holds it at the call, not at the load",
     AtEachBlock<ArgumentByReference>},
    {"4/single-store-wins", kMemory,
     "Replaces a local's initialiser by the constant of its only store",
     AtEachInst<SingleStoreWins>},
    {"4/wrapped-index-apart", kMemory, "Keeps an element over a store at the same index, masked",
     AtEachBlock<WrappedIndexApart>},
    {"4/square-copy", kMemory, "Copies only a square part of an array of longer arrays",
     AtEachInst<SquareCopy>},
});

}  // namespace
}  // namespace morph::planted
