#include "core/rules/domains.h"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "core/analysis/constant_values.h"
#include "core/analysis/domains.h"
#include "core/ir/module.h"

namespace morph {
namespace {

constexpr uint64_t kAnything = ~uint64_t{0};

uint64_t MostOfConstant(Inst value) {
  const SmallVector<uint64_t> scalars = ScalarBitsOf(value);
  return scalars.empty() ? kAnything : std::ranges::max(scalars);
}

uint64_t MostOfMasked(Inst value, DefinitionOf def) {
  const bool is_masked = value.Is(Op::OpBitwiseAnd);
  return MostOfConstant(is_masked ? def(value.word(at::OpBitwiseAnd::kOperand2)) : value);
}

const semantics::Row* RowOf(const NewInst& inst, DefinitionOf def) {
  if (inst.opcode != Op::OpExtInst) return semantics::RowOf(inst.opcode);
  return semantics::RowOf(
      semantics::Opcode::OfExtended(def(inst.operands[at::OpExtInst::kSet].value),
                                    inst.operands[at::OpExtInst::kInstruction].value));
}

SmallVector<OperandRange> RangesWithin(const semantics::Domain& domain, const Module& module,
                                       const NewInst& inst, DefinitionOf def) {
  if (domain.safe_ranges == nullptr) return {};
  const uint32_t first = semantics::FirstOperand(inst.opcode);
  SmallVector<OperandRange> ranges =
      domain.safe_ranges(std::clamp(module.type(inst.type).scalar().width(), 1u, 64u),
                         module.type(def(inst.operands[first].value).type_id()).component_count());
  for (OperandRange& range : ranges) range.position += first;
  return ranges;
}

bool StaysInItsDomains(const semantics::Row& row, const Module& module, const NewInst& inst,
                       DefinitionOf def) {
  SmallVector<Inst> operands;
  for (size_t i = semantics::FirstOperand(inst.opcode); i < inst.operands.size(); ++i) {
    if (inst.operands[i].kind == WordKind::kId) operands.push_back(def(inst.operands[i].value));
  }
  const auto is_guarded = [&](const semantics::Domain& domain) {
    const SmallVector<OperandRange> ranges = RangesWithin(domain, module, inst, def);
    return !ranges.empty() && std::ranges::all_of(ranges, [&](const OperandRange& range) {
      return IsInRange(inst.operands[range.position].value, range, def);
    });
  };
  return std::ranges::all_of(DomainsAtRisk(row, module.type(inst.type), operands, module.none()),
                             is_guarded);
}

}  // namespace

SmallVector<OperandRange> SafeRanges(const Module& module, const NewInst& inst, DefinitionOf def) {
  const semantics::Row* row = RowOf(inst, def);
  SmallVector<OperandRange> all;
  if (row == nullptr) return all;
  for (const semantics::Domain& domain : DomainsOf(*row, module, module.none())) {
    for (const OperandRange& range : RangesWithin(domain, module, inst, def)) {
      const auto same = std::ranges::find(all, range.position, &OperandRange::position);
      OperandRange& both = same != all.end() ? *same : all.emplace_back(range);
      both.most = std::min(both.most, range.most);
      both.excludes_zero |= range.excludes_zero;
    }
  }
  return all;
}

bool IsInRange(Id value, const OperandRange& range, DefinitionOf def) {
  const Inst inst = def(value);
  uint64_t most = MostOfMasked(inst, def);
  SmallVector<uint64_t> set_bits = ScalarBitsOf(inst);
  if (inst.Is(Op::OpBitwiseOr)) {
    const Inst constant = def(inst.word(at::OpBitwiseOr::kOperand2));
    const uint64_t either =
        MostOfMasked(def(inst.word(at::OpBitwiseOr::kOperand1)), def) | MostOfConstant(constant);
    most = kAnything >> std::countl_zero(either | 1);
    set_bits = ScalarBitsOf(constant);
  }
  return most <= range.most &&
         (!range.excludes_zero || (!set_bits.empty() && std::ranges::min(set_bits) > 0));
}

bool IsTotal(const Module& module, const NewInst& inst, DefinitionOf def) {
  // With it, an execution mode may make the result undefined where it would be infinite or a NaN.
  if (module.Has(spv::Capability::FloatControls2)) {
    const auto holds_floats = [&](Id id) {
      const Type type = module.type(id);
      return type.scalar().is_float() || type.Is(Op::OpTypeMatrix);
    };
    const auto is_float = [&](Operand word) {
      return word.kind == WordKind::kId && holds_floats(def(word.value).type_id());
    };
    if (holds_floats(inst.type) || std::ranges::any_of(inst.operands, is_float)) return false;
  }
  if (const semantics::Row* row = RowOf(inst, def))
    return StaysInItsDomains(*row, module, inst, def);
  if (inst.opcode == Op::OpVariable) return inst.operands.size() > at::OpVariable::kInitializer;
  return inst.opcode != Op::OpExtInst && inst.opcode != Op::OpControlBarrier &&
         ClassOf(inst.opcode) != OpcodeClass::kDerivative;
}

}  // namespace morph
