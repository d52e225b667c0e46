// Loads that miss a write, and variables that miss their initialiser.

#include <algorithm>
#include <cstddef>
#include <map>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "testing/planted/fault.h"
#include "testing/planted/shader.h"

namespace morph::planted {
namespace {

// The header of the innermost loop around each block, or null. Dominators come first in a module.
std::unordered_map<const Block*, const Block*> InnermostLoops(Shader& shader) {
  std::unordered_map<const Block*, const Block*> loops;
  for (const Block& block : shader.blocks()) {
    const bool is_exit = block.merge_of != nullptr && block.merge_of->IsLoopHeader();
    const Block* outer = loops[is_exit ? block.merge_of->dominator : block.dominator];
    if (block.dominator != nullptr) loops[&block] = block.IsLoopHeader() ? &block : outer;
  }
  return loops;
}

bool IsInternalVariable(const Shader& shader, const Inst& inst) {
  const spv::StorageClass storage = shader.StorageOf(inst.id);
  return inst.Is(Op::OpVariable) &&
         (storage == spv::StorageClass::Function || storage == spv::StorageClass::Private);
}

// Whether the code only loads and stores the variable, as a whole.
bool IsPlain(const Shader& shader, const Inst& variable) {
  return shader.HasArithmetic(shader.Pointee(variable.id).id) &&
         std::ranges::all_of(shader.Users(variable.id), [&](const Inst* user) {
           return user->Is(Op::OpLoad) || (user->Is(Op::OpStore) && user->arg(1) != variable.id);
         });
}

// After SPIRV-Tools, which hoisted loads out of loops that write to their memory.
bool HoistedLoad(Shader& shader) {
  auto loops = InnermostLoops(shader);
  const auto is_fixed = [&](const Access& access) {
    return std::ranges::all_of(access.indices, [&](Id id) { return shader.IsConstant(id); });
  };
  // For a loop and a variable that it writes, whether any of those writes is to a fixed place.
  std::map<std::pair<const Block*, Id>, bool> writes;
  for (const Inst* inst : shader.code()) {
    if (!inst->Is(Op::OpStore) || loops[inst->block] == nullptr) continue;
    const Access access = shader.AccessOf(inst->arg(0));
    writes[{loops[inst->block], access.root->id}] |= is_fixed(access);
  }
  bool changed = false;
  for (Inst* inst : shader.code()) {
    if (!inst->Is(Op::OpLoad) || !shader.HasArithmetic(inst->type)) continue;
    const Access access = shader.AccessOf(inst->arg(0));
    if (!IsInternalVariable(shader, *access.root) || access.indices.empty() || !is_fixed(access))
      continue;
    const Block* loop = loops[inst->block];
    const auto found = writes.find({loop, access.root->id});
    if (found == writes.end() || found->second) continue;
    std::vector<Id> path = {access.root->id};
    for (Id index : access.indices) path.push_back(shader.Source(index).id);
    const Inst& place = loop->dominator->terminator();
    const Id pointer =
        shader.Insert(place, Op::OpAccessChain, shader.TypeOf(inst->arg(0)).id, path);
    shader.Forward(*inst, shader.Insert(place, Op::OpLoad, inst->type, {pointer}));
    changed = true;
  }
  return changed;
}

// After SPIRV-Tools' fixes to the propagation of arrays, and to what it counts as a write.
//
//   b = a; a[i] = x; ... b[j]   =>   ... a[j]
bool PropagatedArray(Shader& shader, Block& block) {
  const auto is_local_array = [&](const Inst& inst) {
    return inst.Is(Op::OpVariable) && inst.block != nullptr &&
           shader.Pointee(inst.id).Is(Op::OpTypeArray);
  };
  struct Copy {
    Id source = 0;
    size_t position = 0;
  };
  std::unordered_map<Id, Copy> copies;
  std::unordered_map<Id, size_t> last_partial_write;
  bool changed = false;
  for (Inst* inst : block.code) {
    if (!inst->Is(Op::OpLoad, Op::OpStore, Op::OpCopyMemory)) continue;
    const Access access = shader.AccessOf(inst->arg(0));
    const Id array = access.root->id;
    if (!is_local_array(*access.root)) continue;
    if (inst->Is(Op::OpLoad)) {
      const auto copy = copies.find(array);
      if (copy == copies.end() || access.indices.empty()) continue;
      if (last_partial_write[copy->second.source] < copy->second.position) continue;
      std::vector<Id> path = {copy->second.source};
      path.insert(path.end(), access.indices.begin(), access.indices.end());
      inst->args[0] = shader.Insert(*inst, Op::OpAccessChain, shader.TypeOf(inst->arg(0)).id, path);
      changed = true;
      continue;
    }
    copies.erase(array);
    if (!access.indices.empty()) {
      last_partial_write[array] = inst->position;
      continue;
    }
    const Inst& value = shader.Source(inst->arg(1));
    const Inst& source =
        inst->Is(Op::OpStore) && value.Is(Op::OpLoad) ? shader.Source(value.arg(0)) : value;
    if (source.id != array && is_local_array(source) &&
        shader.Pointee(source.id).id == shader.Pointee(array).id)
      copies[array] = {source.id, inst->position};
  }
  return changed;
}

// After SPIRV-Cross's fixes to which forwarded loads a call invalidates. Only the callee's own
// stores are seen, and not those of the functions that it calls.
bool ForwardedOverNestedCall(Shader& shader) {
  std::unordered_set<Id> variables, callers;
  for (const Inst* inst : shader.globals()) {
    if (IsInternalVariable(shader, *inst) && IsPlain(shader, *inst)) variables.insert(inst->id);
  }
  if (variables.empty()) return false;
  std::set<std::pair<Id, Id>> stores;
  for (const Inst* inst : shader.code()) {
    const Id function = inst->block->function->definition->id;
    if (inst->Is(Op::OpFunctionCall)) callers.insert(function);
    if (inst->Is(Op::OpStore) && variables.contains(inst->arg(0)))
      stores.emplace(function, inst->arg(0));
  }
  struct Known {
    Id value = 0;
    size_t calls_before = 0;
  };
  bool changed = false;
  for (const Block& block : shader.blocks()) {
    std::unordered_map<Id, Known> known;
    size_t calls = 0;
    Id callee = 0;
    for (Inst* inst : block.code) {
      if (inst->Is(Op::OpFunctionCall)) {
        ++calls;
        callee = inst->arg(0);
      }
      const Id variable = inst->arg(0);
      if (!inst->Is(Op::OpLoad, Op::OpStore) || !variables.contains(variable)) continue;
      const Known before =
          std::exchange(known[variable], {inst->Is(Op::OpLoad) ? inst->id : inst->arg(1), calls});
      if (!inst->Is(Op::OpLoad) || before.value == 0 || before.calls_before + 1 != calls) continue;
      if (!callers.contains(callee) || stores.contains({callee, variable})) continue;
      shader.Forward(*inst, before.value);
      changed = true;
    }
  }
  return changed;
}

// After naga's fixes to local variables whose initialiser ran once, and not in each iteration. Here
// they are those of a function that a loop calls.
bool InitializedOnce(Shader& shader) {
  auto loops = InnermostLoops(shader);
  std::unordered_set<Id> called_in_loop;
  for (const Inst* inst : shader.code()) {
    if (inst->Is(Op::OpFunctionCall) && loops[inst->block] != nullptr)
      called_in_loop.insert(inst->arg(0));
  }
  bool changed = false;
  for (const Inst* inst : shader.code()) {
    if (!inst->Is(Op::OpVariable) || !shader.IsConstant(inst->arg(1))) continue;
    if (!called_in_loop.contains(inst->block->function->definition->id)) continue;
    const std::vector<Inst*>& users = shader.Users(inst->id);
    const auto is_store = [](const Inst* user) { return user->Is(Op::OpStore); };
    if (!IsPlain(shader, *inst) || std::ranges::none_of(users, is_store)) continue;
    const Id lasting = shader.AddPrivateVariable(shader.Pointee(inst->id).id, inst->arg(1));
    for (Inst* user : users) user->args[0] = lasting;
    changed = true;
  }
  return changed;
}

const RegisterFaults kRegistered({
    {"1/hoisted-load", kMemory,
     "Hoists the load of an element from a loop that stores at a dynamic index", HoistedLoad},
    {"1/propagated-array", kMemory,
     "Reads an array in place of its copy after an element has changed",
     AtEachBlock<PropagatedArray>},
    {"1/forwarded-over-nested-call", kMemory,
     "Keeps a private variable's value over a call whose own callee may store to it",
     ForwardedOverNestedCall},
    {"1/initialized-once", kMemory,
     "Initialises the variables of a function called in a loop only once", InitializedOnce},
});

}  // namespace
}  // namespace morph::planted
