#include "reducer/sweep.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"

namespace morph {
namespace {

// An instruction is live if a live one uses it. An effect or an annotation is live once all its
// triggers are: its function, the variable that it writes, or its target.
class Liveness {
 public:
  Liveness(const Listing& listing, const IdSet& kept)
      : listing_(listing), is_live_(listing.size()), awaited_(listing.size()) {
    for (uint32_t i = 0; i < listing.size(); ++i) {
      if (listing[i].result != 0) definitions_[listing[i].result] = i;
    }
    Id function = 0;
    std::vector<uint32_t> roots;
    for (uint32_t i = 0; i < listing.size(); ++i) {
      const NewInst& inst = listing[i];
      if (inst.opcode == Op::OpFunction) {
        function = inst.result;
        if (kept.contains(function)) roots.push_back(i);
      } else if (IsAnnotation(inst.opcode)) {
        AddTrigger(inst.operands.front().value, i);
      } else if (kept.contains(inst.result) || IsNeededUnused(inst)) {
        function != 0 ? AddTrigger(function, i) : roots.push_back(i);
        if (const Id variable = PrivateVariableWrittenBy(inst)) AddTrigger(variable, i);
      }
      if (inst.opcode == Op::OpFunctionEnd) function = 0;
    }
    for (uint32_t root : roots) Mark(root);
  }

  bool IsLive(uint32_t index) const { return is_live_[index]; }
  bool IsLiveId(Id id) const { return definitions_.contains(id) && is_live_[definitions_.at(id)]; }

  void Mark(uint32_t first) {
    std::vector<uint32_t> stack = {first};
    while (!stack.empty()) {
      const uint32_t index = stack.back();
      stack.pop_back();
      if (is_live_[index]) continue;
      is_live_[index] = true;
      const NewInst& inst = listing_[index];
      ForEachUsedId(inst, [&](Id id) {
        const auto found = definitions_.find(id);
        if (found == definitions_.end()) return;
        // To be in an interface is no use.
        if (inst.opcode == Op::OpEntryPoint && listing_[found->second].opcode != Op::OpFunction) {
          return;
        }
        stack.push_back(found->second);
      });
      const auto triggered = triggered_.find(inst.result);
      if (triggered == triggered_.end()) continue;
      for (uint32_t next : triggered->second) {
        if (--awaited_[next] == 0) stack.push_back(next);
      }
    }
  }

 private:
  void AddTrigger(Id trigger, uint32_t index) {
    triggered_[trigger].push_back(index);
    ++awaited_[index];
  }

  const NewInst* Definition(Id id) const {
    const auto found = definitions_.find(id);
    return found == definitions_.end() ? nullptr : &listing_[found->second];
  }

  bool IsNeededUnused(const NewInst& inst) const {
    if (inst.result == 0 || inst.opcode == Op::OpLabel || inst.opcode == Op::OpFunctionParameter) {
      return true;
    }
    const NewInst* type = Definition(inst.type);
    return type != nullptr && HasEffect(inst.opcode, type->opcode != Op::OpTypeVoid);
  }

  Id PrivateVariableWrittenBy(const NewInst& inst) const {
    if (inst.opcode != Op::OpStore) return 0;
    const NewInst* pointer = Definition(inst.operands[at::OpStore::kPointer].value);
    while (pointer != nullptr &&
           (pointer->opcode == Op::OpAccessChain || pointer->opcode == Op::OpInBoundsAccessChain)) {
      pointer = Definition(pointer->operands[at::OpAccessChain::kBase].value);
    }
    if (pointer == nullptr || pointer->opcode != Op::OpVariable) return 0;
    const auto storage = static_cast<spv::StorageClass>(pointer->operands.front().value);
    const bool is_private = storage == spv::StorageClass::Function ||
                            storage == spv::StorageClass::Private ||
                            storage == spv::StorageClass::Workgroup;
    return is_private ? pointer->result : 0;
  }

  const Listing& listing_;
  absl::flat_hash_map<Id, uint32_t> definitions_;
  absl::flat_hash_map<Id, SmallVector<uint32_t>> triggered_;
  std::vector<bool> is_live_;
  // How many of each instruction's triggers are not yet live.
  std::vector<uint8_t> awaited_;
};

}  // namespace

void Sweep(Listing& listing, const IdSet& kept) {
  const Liveness liveness(listing, kept);
  const auto is_dead_id = [&](Operand operand) {
    return operand.kind == WordKind::kId && !liveness.IsLiveId(operand.value);
  };
  Listing live;
  live.reserve(listing.size());
  for (uint32_t i = 0; i < listing.size(); ++i) {
    if (!liveness.IsLive(i)) continue;
    auto& operands = live.emplace_back(std::move(listing[i])).operands;
    if (live.back().opcode == Op::OpEntryPoint) {
      operands.erase(std::remove_if(operands.begin(), operands.end(), is_dead_id), operands.end());
    }
  }
  listing = std::move(live);
}

IdSet UnusedIds(const Listing& listing) {
  Liveness liveness(listing, {});
  IdSet unused;
  // Functions and variables come first, since they bring their effects to life. Then users come
  // before what they use.
  for (Op only : {Op::OpFunction, Op::OpVariable, Op::Max}) {
    for (uint32_t i = listing.size(); i-- > 0;) {
      const NewInst& inst = listing[i];
      if (liveness.IsLive(i) || inst.result == 0 || (only != Op::Max && inst.opcode != only)) {
        continue;
      }
      unused.insert(inst.result);
      liveness.Mark(i);
    }
  }
  return unused;
}

}  // namespace morph
