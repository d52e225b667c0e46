// Loads and stores that see the wrong address, time or initial value.

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "testing/planted/fault.h"
#include "testing/planted/shader.h"

namespace morph::planted {
namespace {

bool IsChain(const Inst& inst) { return inst.Is(Op::OpAccessChain, Op::OpInBoundsAccessChain); }

// After Tint's fixes to the order in which the two sides of an assignment are evaluated.
bool LateIndex(Shader& shader, Block& block) {
  std::map<Id, size_t> last_stores;
  bool changed = false;
  for (Inst* store : block.code) {
    if (!store->Is(Op::OpStore)) continue;
    last_stores[store->arg(0)] = store->position;
    const Inst& chain = shader.Def(store->arg(0));
    const spv::StorageClass storage = shader.StorageOf(chain.id);
    if (!IsChain(chain) || chain.block != &block) continue;
    if (storage != spv::StorageClass::Function && storage != spv::StorageClass::Private) continue;
    const Inst& index = shader.Source(chain.args.back());
    if (chain.args.size() < 2 || !index.Is(Op::OpLoad) ||
        !shader.Def(index.arg(0)).Is(Op::OpVariable))
      continue;
    if (last_stores[index.arg(0)] < index.position) continue;
    std::vector<uint32_t> args = chain.args;
    args.back() = shader.Insert(*store, index.op, index.type, index.args);
    store->args[0] = shader.Insert(*store, chain.op, chain.type, args);
    changed = true;
  }
  return changed;
}

bool MayWriteOrSynchronize(const Shader& shader, const Inst& inst) {
  return inst.Is(Op::OpFunctionCall, Op::OpCopyMemory, Op::OpControlBarrier, Op::OpMemoryBarrier) ||
         (inst.op >= Op::OpAtomicLoad && inst.op <= Op::OpAtomicXor) ||
         shader.Glsl(inst) == GLSLstd450Modf || shader.Glsl(inst) == GLSLstd450Frexp;
}

// After the fixes in SPIRV-Cross and SPIRV-Tools to the memory that variable pointers can reach.
bool StoreThroughChoice(Shader& shader, Block& block) {
  struct Contents {
    Id value = 0;
    size_t position = 0;
  };
  std::map<Id, Contents> known;
  std::map<spv::StorageClass, size_t> overlooked_stores;
  bool changed = false;
  for (Inst* inst : block.code) {
    if (MayWriteOrSynchronize(shader, *inst)) known.clear();
    if (!inst->Is(Op::OpLoad, Op::OpStore)) continue;
    const Id pointer = inst->arg(0);
    size_t& overlooked = overlooked_stores[shader.StorageOf(pointer)];
    if (shader.AccessOf(pointer).root->Is(Op::OpSelect, Op::OpPhi)) {
      if (inst->Is(Op::OpStore)) overlooked = inst->position;
    } else if (inst->Is(Op::OpStore)) {
      known = {{pointer, {inst->arg(1), inst->position}}};
    } else if (shader.HasArithmetic(inst->type)) {
      const Contents& contents =
          known.try_emplace(pointer, Contents{inst->id, inst->position}).first->second;
      if (contents.position > overlooked) continue;
      shader.Forward(*inst, contents.value);
      changed = true;
    }
  }
  return changed;
}

// After SPIRV-Cross's fix to a loop's variable that has an initialiser and is read before the loop.
bool ReadBeforeLoop(Shader& shader, Inst& variable) {
  if (!variable.Is(Op::OpVariable) || shader.Bits(variable.arg(1)).value_or(0) == 0) return false;
  const std::vector<Inst*>& users = shader.Users(variable.id);
  const auto is_step = [](const Inst* user) {
    return user->Is(Op::OpStore) && user->block->continue_of != nullptr;
  };
  if (std::ranges::none_of(users, is_step)) return false;
  bool changed = false;
  for (Inst* user : users) {
    if (!user->Is(Op::OpLoad) || user->block != variable.block) break;
    shader.Forward(*user, shader.Null(user->type));
    changed = true;
  }
  return changed;
}

// After Tint's fix to the initialisers of structures at module scope.
bool NestedInitializer(Shader& shader, Inst& variable) {
  if (!variable.Is(Op::OpVariable) || shader.StorageOf(variable.id) != spv::StorageClass::Private)
    return false;
  const Inst& type = shader.Pointee(variable.id);
  if (!type.Is(Op::OpTypeStruct) || !shader.Def(variable.arg(1)).Is(Op::OpConstantComposite))
    return false;
  const auto is_nested = [&](Id member) {
    return shader.Def(member).Is(Op::OpTypeStruct, Op::OpTypeArray);
  };
  const auto is_access = [&](const Inst* user) {
    return (IsChain(*user) || user->Is(Op::OpLoad, Op::OpStore)) && user->arg(0) == variable.id;
  };
  const std::vector<Inst*>& users = shader.Users(variable.id);
  if (users.empty() || std::ranges::none_of(type.args, is_nested) ||
      !std::ranges::all_of(users, is_access)) {
    return false;
  }
  // A new null is declared after the variable, so that cannot simply be given it.
  const Id zeroed = shader.AddPrivateVariable(type.id, shader.Null(type.id));
  for (Inst* user : users) user->args[0] = zeroed;
  return true;
}

// After SPIRV-Tools' changes to how it reads 64-bit indices in access chains.
bool HighWordIndex(Shader& shader, Inst& chain) {
  if (!IsChain(chain) || shader.StorageOf(chain.id) != spv::StorageClass::Function) return false;
  bool changed = false;
  Id container = shader.Pointee(chain.arg(0)).id;
  for (size_t i = 1; i < chain.args.size(); ++i) {
    const Shape shape = shader.ShapeOf(chain.args[i]);
    const uint64_t index = shader.Bits(chain.args[i]).value_or(0);
    if (shape.width == 64 && index != 0 && shader.Def(container).Is(Op::OpTypeArray)) {
      chain.args[i] = shader.Constant(shape.scalar, index >> 32);
      changed = true;
    }
    container = shader.MemberType(container, static_cast<uint32_t>(index));
  }
  return changed;
}

const RegisterFaults kRegistered({
    {"2/late-index", kMemory, "Reads a store's index again after its variable has changed",
     AtEachBlock<LateIndex>},
    {"2/store-through-choice", kMemory,
     "Keeps known contents over a store through a select or phi of pointers",
     AtEachBlock<StoreThroughChoice>},
    {"2/read-before-loop", kMemory,
     "Ignores the initialiser of a loop's variable in a read before the loop",
     AtEachInst<ReadBeforeLoop>},
    {"2/nested-initializer", kMemory, "Zeroes a private structure whose initialiser is nested",
     AtEachGlobal<NestedInitializer>},
    {"2/high-word-index", kMemory, "Indexes a local array by the high word of a 64-bit constant",
     AtEachInst<HighWordIndex>},
});

}  // namespace
}  // namespace morph::planted
