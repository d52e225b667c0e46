#include "execution/inputs/specialization.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "core/ir/decorations.h"
#include "execution/block_layout.h"
#include "execution/format.h"
#include "execution/inputs/tame_values.h"

namespace morph {
namespace {

constexpr Format kWord = ScalarFormat(Format::Kind::kUint, 32);

// Whether every value leaves the module valid and its interface the same.
bool IsFree(Inst constant) {
  std::set<Id> seen;
  for (std::vector<Inst> pending = {constant}; !pending.empty();) {
    const Inst inst = pending.back();
    pending.pop_back();
    if (!seen.insert(inst.id()).second) continue;
    if (HasDecoration(inst, spv::Decoration::BuiltIn)) return false;
    for (Use use : inst.annotations()) {
      if (use.user().Is(Op::OpExecutionModeId, Op::OpDecorateId)) return false;
    }
    for (Use use : inst.uses()) {
      const Inst user = use.user();
      if (user.AsType() || ScopeAndSemanticsOperands(user.opcode()) != 0 ||
          ClassOf(user.opcode()) == OpcodeClass::kImage) {
        return false;
      }
      if (user.IsConstant()) pending.push_back(user);
    }
  }
  return true;
}

// AmberScript can specialize only 32 bits.
std::optional<uint64_t> NearDefault(Inst constant) {
  if (constant.type().is_bool()) return constant.Is(Op::OpSpecConstantFalse) ? 1 : 0;
  const std::optional<Format> format = FormatOf(constant.type());
  if (!format || format->component_bits != 32) return std::nullopt;
  const long double value = StoredNumber(*format, constant.word(at::OpSpecConstant::kValue));
  if (format->kind == Format::Kind::kFloat) return BitsOf(*format, value == 0 ? 0.5 : value / 2);
  // A count or an index that shrinks stays in bounds, and a divisor must not reach zero.
  return BitsOf(*format, value == 0 || value == 1 ? value + 1 : value - 1);
}

bool IsWidthOfWorkgroup(Inst constant) {
  for (Use use : constant.annotations()) {
    const Inst mode = use.user();
    if (mode.Is(Op::OpExecutionModeId) && use.position() == at::OpExecutionMode::kMode + 1 &&
        mode.word(at::OpExecutionMode::kMode) ==
            static_cast<uint32_t>(spv::ExecutionMode::LocalSizeId)) {
      return true;
    }
  }
  for (Use use : constant.uses()) {
    if (use.position() == 0 && HasDecoration(use.user(), spv::Decoration::BuiltIn)) return true;
  }
  return false;
}

// The value that the constants with one SpecId must be given, if their defaults will not do.
std::optional<uint32_t> RequiredValue(const std::vector<Inst>& constants, bool widens_workgroups) {
  constexpr uint32_t kWiderWorkgroup = 8;
  std::set<uint32_t> defaults;
  for (Inst constant : constants) {
    if (!constant.type().is_int() || constant.type().width() != 32) return std::nullopt;
    defaults.insert(constant.word(at::OpSpecConstant::kValue));
  }
  const uint32_t greatest = *defaults.rbegin();
  if (widens_workgroups && greatest == 1 && std::ranges::any_of(constants, IsWidthOfWorkgroup)) {
    return kWiderWorkgroup;
  }
  return defaults.size() > 1 ? std::optional(greatest) : std::nullopt;
}

}  // namespace

std::map<uint32_t, Bytes> GenerateSpecialization(const Module& module, uint64_t seed,
                                                 bool widens_workgroups) {
  std::map<uint32_t, std::vector<Inst>> by_id;
  std::map<uint32_t, Bytes> values;
  // Constants may share a SpecId, and then all must be free.
  std::set<uint32_t> kept;
  for (Inst inst : module.globals()) {
    const std::optional<uint32_t> id = FindDecoration(inst, spv::Decoration::SpecId);
    if (!id) continue;
    by_id[*id].push_back(inst);
    const std::optional<uint64_t> bits = NearDefault(inst);
    if (!bits || !IsFree(inst) || values.contains(*id) ||
        TameValues(seed, {*id}, TameValues::Purpose::kParameters).Below(2) == 0) {
      kept.insert(*id);
      continue;
    }
    StoreComponent(kWord, *bits, values[*id] = Bytes(kWord.size()), 0);
  }
  for (uint32_t id : kept) values.erase(id);
  for (const auto& [id, constants] : by_id) {
    if (const std::optional<uint32_t> value = RequiredValue(constants, widens_workgroups)) {
      StoreComponent(kWord, *value, values[id] = Bytes(kWord.size()), 0);
    }
  }
  return values;
}

}  // namespace morph
