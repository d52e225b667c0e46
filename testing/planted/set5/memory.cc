// Loads and stores that are moved or dropped across something that touches the same memory.

#include <algorithm>
#include <cstddef>
#include <set>
#include <utility>
#include <vector>

#include "testing/planted/fault.h"
#include "testing/planted/shader.h"

namespace morph::planted {
namespace {

// How far a rule looks along a block.
constexpr size_t kWindow = 48;

// The instructions that come before one in its block, nearest first.
std::vector<Inst*> Preceding(const Inst& inst) {
  const std::vector<Inst*>& code = inst.block->code;
  auto at = std::ranges::lower_bound(code, inst.position, {}, &Inst::position);
  std::vector<Inst*> found;
  while (at != code.begin() && found.size() < kWindow) found.push_back(*--at);
  return found;
}

bool IsLocalVariable(const Shader& shader, Id id) {
  const spv::StorageClass storage = shader.StorageOf(id);
  return shader.Def(id).Is(Op::OpVariable) &&
         (storage == spv::StorageClass::Function || storage == spv::StorageClass::Private);
}

bool WritesTo(const Shader& shader, const Inst& inst, Id variable) {
  return inst.Is(Op::OpStore, Op::OpCopyMemory) &&
         shader.AccessOf(inst.arg(0)).root->id == variable;
}

bool IsInLoop(const Shader& shader, const Block& block) {
  const Block* above = &block;
  for (size_t i = 0; i < kWindow && above != nullptr; ++i, above = above->dominator) {
    if (above->IsLoopHeader() && !Shader::Dominates(*shader.BlockOf(above->merge->arg(0)), block))
      return true;
  }
  return false;
}

// Inlining moves a variable to the caller's entry with its initialiser, which then runs only once.
// A private variable carries the value from one call to the next.
bool InitializerRunsOnce(Shader& shader) {
  bool changed = false;
  for (const Function& function : shader.functions()) {
    const auto is_looped = [&](const Inst* user) {
      return user->Is(Op::OpFunctionCall) && IsInLoop(shader, *user->block);
    };
    if (function.blocks.empty() ||
        std::ranges::none_of(shader.Users(function.definition->id), is_looped))
      continue;
    const std::vector<Inst*>& entry = function.blocks.front()->code;
    const auto variable = std::ranges::find_if(entry, [&](const Inst* inst) {
      return inst->Is(Op::OpVariable) && shader.IsConstant(inst->arg(1)) &&
             shader.HasArithmetic(inst->arg(1));
    });
    if (variable == entry.end()) continue;
    const auto last = std::find_if(entry.rbegin(), entry.rend(),
                                   [](const Inst* inst) { return inst->Is(Op::OpVariable); });
    const Id local = (*variable)->id;
    const Id type = shader.Pointee(local).id;
    const Id kept = shader.AddPrivateVariable(type, (*variable)->arg(1));
    const auto copy = [&](const Inst& place, Id to, Id from) {
      shader.Insert(place, Op::OpStore, 0, {to, shader.Insert(place, Op::OpLoad, type, {from})});
    };
    copy(**last.base(), local, kept);
    for (const Block* block : function.blocks) {
      if (block->terminator().Is(Op::OpReturn, Op::OpReturnValue))
        copy(block->terminator(), kept, local);
    }
    changed = true;
  }
  return changed;
}

// Mesa fixed copy propagation that was confused by indexing into a vector.
bool DynamicLaneStoreOverlooked(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpLoad) || shader.ShapeOf(inst.type).lanes < 2 ||
      !IsLocalVariable(shader, inst.arg(0)))
    return false;
  bool overlooked = false;
  for (const Inst* earlier : Preceding(inst)) {
    if (earlier->Is(Op::OpFunctionCall)) return false;
    if (!WritesTo(shader, *earlier, inst.arg(0))) continue;
    const Access access = shader.AccessOf(earlier->arg(0));
    if (access.indices.empty()) {
      if (!overlooked || !earlier->Is(Op::OpStore)) return false;
      shader.Forward(inst, earlier->arg(1));
      return true;
    }
    if (shader.IsConstant(access.indices[0])) return false;
    overlooked = true;
  }
  return false;
}

// An element of a copied array is read from the original, which has been written in part since.
bool ArrayCopyReadsOriginal(Shader& shader, Inst& inst) {
  const Id copy = inst.arg(0);
  if (!inst.Is(Op::OpAccessChain) || !IsLocalVariable(shader, copy) ||
      !shader.Pointee(copy).Is(Op::OpTypeArray))
    return false;
  if (!std::ranges::all_of(shader.Users(inst.id),
                           [](const Inst* user) { return user->Is(Op::OpLoad); }))
    return false;
  std::set<Id> written;
  for (const Inst* earlier : Preceding(inst)) {
    if (!earlier->Is(Op::OpStore)) continue;
    const Access access = shader.AccessOf(earlier->arg(0));
    if (access.root->id != copy) {
      if (!access.indices.empty()) written.insert(access.root->id);
      continue;
    }
    const Inst& load = shader.Source(earlier->arg(1));
    const Inst& original = shader.Def(load.arg(0));
    if (!access.indices.empty() || !load.Is(Op::OpLoad) || !written.contains(original.id))
      return false;
    if (!original.Is(Op::OpVariable) || original.type != shader.Def(copy).type) return false;
    inst.args[0] = original.id;
    return true;
  }
  return false;
}

// The summary of what a function writes leaves out the functions that it calls.
bool NestedCallWriteOverlooked(Shader& shader) {
  std::set<Id> callers;
  std::set<std::pair<Id, Id>> writes;
  for (const Inst* inst : shader.code()) {
    const Id function = inst->block->function->definition->id;
    if (inst->Is(Op::OpFunctionCall)) callers.insert(function);
    if (inst->Is(Op::OpStore, Op::OpCopyMemory))
      writes.emplace(function, shader.AccessOf(inst->arg(0)).root->id);
  }
  bool changed = false;
  for (Inst* inst : shader.code()) {
    const Id variable = inst->arg(0);
    if (!inst->Is(Op::OpLoad) || !IsLocalVariable(shader, variable) ||
        shader.StorageOf(variable) != spv::StorageClass::Private)
      continue;
    bool overlooked = false;
    for (const Inst* earlier : Preceding(*inst)) {
      if (earlier->Is(Op::OpFunctionCall)) {
        if (writes.contains({earlier->arg(0), variable})) break;
        overlooked |= callers.contains(earlier->arg(0));
      }
      if (!WritesTo(shader, *earlier, variable)) continue;
      if (overlooked && earlier->Is(Op::OpStore) && earlier->arg(0) == variable) {
        shader.Forward(*inst, earlier->arg(1));
        changed = true;
      }
      break;
    }
  }
  return changed;
}

// The source of an OpCopyMemory does not count as read, so the store before it looks dead.
bool StoreBeforeCopyDropped(Shader& shader, Inst& inst) {
  const Id variable = inst.arg(0);
  if (!inst.Is(Op::OpStore) || !IsLocalVariable(shader, variable)) return false;
  bool is_copied = false;
  for (Inst* earlier : Preceding(inst)) {
    if (earlier->Is(Op::OpFunctionCall)) return false;
    if (earlier->Is(Op::OpLoad) && shader.AccessOf(earlier->arg(0)).root->id == variable)
      return false;
    is_copied |=
        earlier->Is(Op::OpCopyMemory) && shader.AccessOf(earlier->arg(1)).root->id == variable;
    if (!earlier->Is(Op::OpStore) || earlier->arg(0) != variable) continue;
    if (is_copied) Shader::Remove(*earlier);
    return is_copied;
  }
  return false;
}

const RegisterFaults kMemoryFaults({
    {"5/initializer-runs-once", kMemory,
     "Initialises a variable only once if its function is called in a loop", InitializerRunsOnce},
    {"5/dynamic-lane-store", kMemory,
     "Forwards a vector past a store to a lane with a dynamic index",
     AtEachInst<DynamicLaneStoreOverlooked>},
    {"5/array-copy-reads-original", kMemory,
     "Reads a copied array's element from the changed original",
     AtEachInst<ArrayCopyReadsOriginal>},
    {"5/nested-call-write", kMemory, "Forwards a private variable past a write two calls deep",
     NestedCallWriteOverlooked},
    {"5/store-before-copy", kMemory, "Drops an overwritten store that only OpCopyMemory reads",
     AtEachInst<StoreBeforeCopyDropped>},
});

}  // namespace
}  // namespace morph::planted
