#include "execution/inputs/specialization.h"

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

}  // namespace

std::map<uint32_t, Bytes> GenerateSpecialization(const Module& module, uint64_t seed) {
  std::map<uint32_t, Bytes> values;
  // Constants may share a SpecId, and then all must be free.
  std::set<uint32_t> kept;
  for (Inst inst : module.globals()) {
    const std::optional<uint32_t> id = FindDecoration(inst, spv::Decoration::SpecId);
    if (!id) continue;
    const std::optional<uint64_t> bits = NearDefault(inst);
    if (!bits || !IsFree(inst) || values.contains(*id) ||
        TameValues(seed, {*id}, TameValues::Purpose::kParameters).Below(2) == 0) {
      kept.insert(*id);
      continue;
    }
    StoreComponent(kWord, *bits, values[*id] = Bytes(kWord.size()), 0);
  }
  for (uint32_t id : kept) values.erase(id);
  return values;
}

}  // namespace morph
