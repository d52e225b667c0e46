#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/descriptors.h"
#include "core/engine/shrinker/edits.h"

namespace morph::shrinker {
namespace {

constexpr size_t kMostChoices = 8;

// The module before some step, with and without the one that is dropped.
struct Worlds {
  Context with;
  Context without;
};

// The nearest instruction at or before `inst` that has an id in both worlds, as it is without.
Inst SurvivorAt(const Worlds& worlds, Inst inst) {
  while (inst && !worlds.without.module().def(inst.id())) inst = inst.previous();
  return worlds.without.module().def(inst.id());
}

// The nearest block, and then those on either side of the newest labels, which splits have made.
std::vector<Id> BlocksLike(const Worlds& worlds, Inst label) {
  const Module& module = worlds.without.module();
  std::vector<Id> ids = {SurvivorAt(worlds, label).block().id()};
  for (uint32_t index = module.block_bound() - 1; index > 0 && ids.size() < kMostChoices; --index) {
    const Block block(module, index);
    ids.insert(ids.end(), {block.id(), block.label().previous().block().id()});
  }
  return ids;
}

std::vector<Id> StandIns(const Worlds& worlds, Inst lost) {
  const Module& module = worlds.without.module();
  if (lost.Is(Op::OpLabel)) return BlocksLike(worlds, lost);
  std::vector<Id> ids;
  // Each source may fill the list up to `most`.
  const auto offer = [&](Inst other, size_t most) {
    const bool is_alike =
        lost.type() ? other.type_id() == lost.type_id() : other.opcode() == lost.opcode();
    if (other.id() && is_alike && ids.size() < most) ids.push_back(other.id());
  };
  for (uint32_t i = 0; i < lost.word_count(); ++i) offer(module.def(lost.operand(i).id()), 2);
  // What it is a copy of.
  for (Inst inst : module.instructions()) {
    if (inst.opcode() == lost.opcode() && inst.word(0) == lost.word(0)) offer(inst, 4);
  }
  for (Inst global : module.globals()) offer(global, 6);
  for (Inst inst = SurvivorAt(worlds, lost); inst.function(); inst = inst.previous()) {
    offer(inst, kMostChoices);
  }
  return ids;
}

void ForEachPlace(Step& step, absl::FunctionRef<void(proto::InstructionDescriptor&)> visit) {
  ForEachMessage(step, [&](Step& part) {
    auto* place = google::protobuf::DynamicCastMessage<proto::InstructionDescriptor>(&part);
    if (place != nullptr) visit(*place);
  });
}

// Moves each place that is lost to the `choice`th instruction after the nearest survivor.
void MovePlaces(const Worlds& worlds, size_t choice, Step& step) {
  ForEachPlace(step, [&](proto::InstructionDescriptor& place) {
    if (Find(worlds.without.module(), place)) return;
    Inst inst = SurvivorAt(worlds, Find(worlds.with.module(), place));
    for (size_t i = 0; i <= choice; ++i) inst = inst.next();
    if (inst.block()) place = Describe(inst);
  });
}

std::optional<Entry> Repaired(const Worlds& worlds, const Entry& entry) {
  for (size_t place = 0; place < kMostChoices; ++place) {
    const Entry moved = Altered(entry, [&](Step& step) { MovePlaces(worlds, place, step); });
    for (size_t choice = 0; choice < kMostChoices; ++choice) {
      bool has_choice = false;
      Entry repaired = Altered(moved, [&](Step& step) {
        for (Id id : MentionedIds(moved)) {
          const Inst lost = worlds.with.module().def(id);
          if (!lost || worlds.without.module().def(id)) continue;
          const std::vector<Id> ids = StandIns(worlds, lost);
          has_choice |= choice + 1 < ids.size();
          if (!ids.empty()) ReplaceId(step, id, ids[std::min(choice, ids.size() - 1)]);
        }
      });
      if (Applies(worlds.without, repaired)) return repaired;
      if (!has_choice) break;
    }
    if (moved.step->SerializeAsString() == entry.step->SerializeAsString()) break;
  }
  return std::nullopt;
}

}  // namespace

Edit DropStep(const Context& start, uint32_t origin) {
  return [&start, origin](const Entries& entries) -> std::optional<Entries> {
    Worlds worlds = {start, start};
    Entries kept;
    for (const Entry& entry : entries) {
      if (entry.origin != origin) {
        const std::optional<Entry> next =
            Applies(worlds.without, entry) ? entry : Repaired(worlds, entry);
        if (!next) return std::nullopt;
        next->kind->Apply(worlds.without, *next->step);
        kept.push_back(*next);
      }
      entry.kind->Apply(worlds.with, *entry.step);
    }
    return kept;
  };
}

}  // namespace morph::shrinker
