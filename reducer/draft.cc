#include "reducer/draft.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <variant>
#include <vector>

#include "core/semantics/real.h"
#include "reducer/repair.h"

namespace morph {
namespace {

// Whether a second one that says the same is of no use, or not allowed.
bool IsKnownByContents(const NewInst& inst) {
  switch (inst.opcode) {
    case Op::OpTypeStruct:
    case Op::OpTypeArray:
    case Op::OpTypeRuntimeArray:
    case Op::OpTypeForwardPointer:
      return false;
    case Op::OpConstant:
    case Op::OpConstantTrue:
    case Op::OpConstantFalse:
    case Op::OpConstantComposite:
    case Op::OpConstantNull:
      return true;
    default:
      return ClassOf(inst.opcode) == OpcodeClass::kTypeDeclaration;
  }
}

// The one value that it takes besides its own, or 0.
Id OnlyValueOf(const NewInst& phi) {
  Id only = 0;
  for (size_t i = 0; i < phi.operands.size(); i += 2) {
    const Id value = phi.operands[i].value;
    if (value == phi.result || value == only) continue;
    if (only != 0) return 0;
    only = value;
  }
  return only;
}

}  // namespace

DraftBase::DraftBase(Module parsed) : module(std::move(parsed)) {
  const Listing listing = ListingOf(module);
  unused = UnusedIds(listing);
  unreached_blocks = UnreachedBlocks(listing);
  for (const NewInst& inst : listing) {
    if (IsKnownByContents(inst)) declarations.try_emplace(ContentsKey(inst), inst.result);
  }
}

bool HasConstants(Type type) {
  if (!type.is_composite()) return type.is_scalar();
  const uint32_t distinct = type.is_struct() ? type.component_count() : 1;
  for (uint32_t i = 0; i < distinct; ++i) {
    // The validator judges what lies deeper, as a walk through shared members may be exponential.
    if (!type.component(i).is_scalar() && !type.component(i).is_composite()) return false;
  }
  return true;
}

uint64_t BitsOfNumber(Type scalar, int value) {
  return scalar.is_float() ? semantics::FloatToBits(value, scalar.width()) : value;
}

NewInst& Draft::Change(Inst inst) {
  std::optional<NewInst>& changed = rows_[inst.index()].changed;
  if (!changed) changed = inst.Copy();
  return *changed;
}

void Draft::RemoveWords(Inst inst, uint32_t first, uint32_t count) {
  for (uint32_t i = 0; i < count; ++i) rows_[inst.index()].removed_words.insert(first + i);
}

void Draft::Forward(Inst inst, Id to) {
  if (Resolve(to) == inst.id()) return;
  Remove(inst);
  Forward(inst.id(), to);
}

void Draft::Forward(Id from, Id to) {
  if (Resolve(to) != from) forwards_[from] = Resolve(to);
}

void Draft::InsertBefore(Inst point, const NewInst& inst) {
  rows_[point.index()].before.emplace_back(inst);
}

void Draft::InsertAtTop(Block block, const NewInst& inst) {
  auto& before = rows_[block.label().next().index()].before;
  before.emplace(before.begin(), inst);
}

void Draft::MoveBefore(Inst point, Inst inst) {
  if (std::exchange(rows_[inst.index()].is_moved, true)) return;
  rows_[point.index()].before.emplace_back(inst);
}

void Draft::Release(Inst inst) {
  kept_.erase(inst.id());
  kept_blocks_.erase(inst.id());
}

Id Draft::Declare(NewInst global) {
  std::vector<uint32_t> key = ContentsKey(global);
  if (const auto found = base_.declarations.find(key); found != base_.declarations.end()) {
    return found->second;
  }
  const auto [entry, is_new] = new_declarations_.try_emplace(std::move(key), next_id_);
  if (is_new) {
    global.result = FreshId();
    new_globals_.push_back(std::move(global));
  }
  return entry->second;
}

Id Draft::Constant(Type type, absl::Span<const uint64_t> bits) {
  if (type.is_bool())
    return Declare({bits[0] ? Op::OpConstantTrue : Op::OpConstantFalse, type.id()});
  if (type.is_number()) {
    // A narrow constant fills its word with its sign if its type has one, and else with zeros.
    const uint32_t width = std::min(type.width(), 64u);
    const uint64_t value =
        type.is_signed() ? semantics::SignExtend(bits[0], width) : bits[0] & semantics::Mask(width);
    NewInst constant = {Op::OpConstant, type.id(), 0, {Literal(value)}};
    if (type.width() > 32) constant.operands.emplace_back(value >> 32, WordKind::kContinuation);
    return Declare(constant);
  }
  if (!type.is_vector() || std::ranges::all_of(bits, std::logical_not())) {
    return Declare({Op::OpConstantNull, type.id()});
  }
  NewInst vector = {Op::OpConstantComposite, type.id()};
  for (uint32_t i = 0; i < type.component_count(); ++i) {
    vector.operands.emplace_back(Constant(type.scalar(), {bits[i % bits.size()]}));
  }
  return Declare(vector);
}

Id Draft::UintConstant(uint32_t value) {
  const Id type = Declare({Op::OpTypeInt, 0, 0, {Literal(32), Literal(0)}});
  return Declare({Op::OpConstant, type, 0, {Literal(value)}});
}

Listing Draft::Flatten() const {
  Listing listing;
  listing.reserve(base_.module.inst_bound());
  // Phis name a block for its terminator, which may have come to end another block.
  absl::flat_hash_map<Id, Id> new_parents;
  Id label = 0;
  const auto add = [&](const auto& self, Inst inst, bool is_at_home) -> void {
    static const Row kUntouched;
    const auto found = rows_.find(inst.index());
    const Row& row = found == rows_.end() ? kUntouched : found->second;
    if (row.is_moved && is_at_home) return;
    for (const auto& earlier : row.before) {
      if (const Inst* moved = std::get_if<Inst>(&earlier)) {
        self(self, *moved, false);
      } else {
        listing.push_back(std::get<NewInst>(earlier));
      }
    }
    if (row.is_removed) return;
    auto& operands = listing.emplace_back(row.changed ? *row.changed : inst.Copy()).operands;
    for (uint32_t position : row.removed_words) {
      if (position < operands.size()) operands.erase(operands.begin() + position);
    }
    if (inst.Is(Op::OpLabel)) label = inst.id();
    if (IsTerminator(inst.opcode())) new_parents[inst.block().id()] = label;
  };
  for (Inst inst : base_.module.instructions()) add(add, inst, true);

  for (NewInst& inst : listing) {
    for (size_t i = 1; inst.opcode == Op::OpPhi && i < inst.operands.size(); i += 2) {
      const auto found = new_parents.find(inst.operands[i].value);
      if (found != new_parents.end()) inst.operands[i].value = found->second;
    }
  }
  return listing;
}

Id Draft::Resolve(Id id) const {
  for (auto next = forwards_.find(id); next != forwards_.end(); next = forwards_.find(id)) {
    id = next->second;
  }
  return id;
}

// Annotations and places in interfaces are not handed on, but go with their target.
void Draft::Substitute(NewInst& inst) const {
  if (forwards_.empty() || inst.opcode == Op::OpEntryPoint) return;
  const Id target = IsAnnotation(inst.opcode) ? inst.operands.front().value : 0;
  ForEachUsedId(inst, [&](Id& id) { id = id == target ? id : Resolve(id); });
}

// Those that were trivial before the edits stay.
void Draft::ForwardTrivialPhis(Listing& listing) {
  const auto forward = [&](NewInst& inst) {
    if (inst.opcode != Op::OpPhi || forwards_.contains(inst.result)) return false;
    Substitute(inst);
    const Id only = OnlyValueOf(inst);
    const Inst old = base_.module.def(inst.result);
    if (only == 0 || (old && OnlyValueOf(old.Copy()) != 0)) return false;
    Forward(inst.result, only);
    return true;
  };
  while (std::ranges::count_if(listing, forward) != 0) continue;
  std::erase_if(listing, [&](const NewInst& inst) { return forwards_.contains(inst.result); });
}

// Those that were twins before the edits stay.
void Draft::MergeTwinGlobals(Listing& listing) {
  const auto is_as_before = [&](Id id, const std::vector<uint32_t>& key) {
    return ContentsKey(base_.module.def(id).Copy()) == key;
  };
  absl::flat_hash_map<std::vector<uint32_t>, Id> firsts;
  for (NewInst& inst : listing) {
    Substitute(inst);
    if (!IsKnownByContents(inst)) continue;
    const auto [first, is_new] = firsts.try_emplace(ContentsKey(inst), inst.result);
    const auto& [key, twin] = *first;
    if (!is_new && !(is_as_before(inst.result, key) && is_as_before(twin, key))) {
      Forward(inst.result, twin);
    }
  }
}

Listing Draft::Finish() && {
  const auto zero_for = [&](Id id) {
    const Inst value = base_.module.value(id);
    return value && HasConstants(value.type()) ? Resolve(Constant(value.type())) : 0;
  };
  Listing listing = Flatten();
  const auto add_new_globals = [&] {
    listing.insert(std::ranges::find(listing, Op::OpFunction, &NewInst::opcode),
                   new_globals_.begin(), new_globals_.end());
    new_globals_.clear();
    for (NewInst& inst : listing) Substitute(inst);
  };
  add_new_globals();
  RepairBlocks(listing, kept_blocks_, zero_for);
  ForwardTrivialPhis(listing);
  add_new_globals();
  RepairUses(listing, next_id_, zero_for);
  add_new_globals();
  OrderGlobals(listing);
  MergeTwinGlobals(listing);
  for (Inst inst : base_.module.instructions()) {
    if (keeps_all_code_ && inst.function()) Keep(inst);
  }
  absl::erase_if(kept_, [&](Id id) { return forwards_.contains(id); });
  Sweep(listing, kept_);
  return listing;
}

}  // namespace morph
