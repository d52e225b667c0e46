#include "transformations/operations/known.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <utility>

#include "core/analysis/constant_values.h"
#include "core/rules/equations.h"
#include "core/semantics/evaluate.h"

namespace morph {
namespace {

using semantics::Argument;
using semantics::Cell;

constexpr int kMostVisits = 128;
constexpr size_t kMostSynonyms = 64;

// As Evaluation::Exactly, but a zero of either sign passes, so that `x - x` may feed a comparison.
bool IsExact(Type type, absl::Span<Cell> cells) {
  const Type scalar = type.scalar();
  if (!scalar.is_scalar() || cells.size() != std::max(type.component_count(), 1u)) return false;
  const bool is_float = scalar.is_float();
  for (Cell& cell : cells) {
    if (is_float && !IsOrdinaryFloat(cell.bits, scalar)) return false;
    const bool is_float_zero = is_float && CutToWidth(cell.bits << 1, scalar) == 0;
    const semantics::Doubts allowed = is_float_zero ? semantics::kInexact : 0;
    cell.doubts |= allowed;
    if (cell.doubts != allowed || cell.error != 0) return false;
  }
  return true;
}

// The functions below fill `cells`, which must be empty, and say whether the value is known.
// Handing each value up from an operand to its user would cost more than computing it.
using Cells = SmallVector<Cell>;

bool ReadBits(Type type, absl::Span<const uint64_t> bits, Cells& cells) {
  const Type scalar = type.scalar();
  for (uint64_t lane : bits)
    cells.push_back({scalar.is_bool() ? lane & 1 : CutToWidth(lane, scalar)});
  return IsExact(type, absl::MakeSpan(cells));
}

bool Compute(semantics::Opcode opcode, Type type, absl::Span<const Argument> arguments,
             Cells& cells) {
  if (opcode == Op::OpCopyObject || opcode == Op::OpCompositeConstruct) {
    for (const Argument& part : arguments) std::ranges::copy(part.cells, std::back_inserter(cells));
  } else if (const semantics::Row* row = semantics::RowOf(opcode)) {
    cells =
        semantics::Evaluation(*row, type, arguments, type.module().none()).Run().value_or(Cells());
  }
  return IsExact(type, absl::MakeSpan(cells));
}

bool FindResult(const Context& context, const NewInst& inst, int& visits, Cells& cells);

bool FindValue(const Context& context, Inst value, int& visits, Cells& cells) {
  if (--visits < 0 || !CanBeInEquations(context, value)) return false;
  if (value.IsFixedConstant()) return ReadBits(value.type(), ScalarBitsOf(value), cells);
  for (Id id : context.facts().synonyms().ClassOf(value).subspan(0, kMostSynonyms)) {
    const Inst synonym = context.module().def(id);
    if (synonym.IsFixedConstant()) return ReadBits(value.type(), ScalarBitsOf(synonym), cells);
  }
  return value.block() && FindResult(context, value.Copy(), visits, cells);
}

bool FindResult(const Context& context, const NewInst& inst, int& visits, Cells& cells) {
  const Module& module = context.module();
  SmallVector<Argument> arguments;
  for (Operand word : absl::MakeSpan(inst.operands).subspan(semantics::FirstOperand(inst.opcode))) {
    const Inst operand = module.value(word.kind == WordKind::kId ? word.value : 0);
    if (!FindValue(context, operand, visits, arguments.emplace_back(operand.type()).cells)) {
      return false;
    }
  }
  return Compute(OpcodeOf(module, inst), module.type(inst.type), arguments, cells);
}

template <typename Fill>
std::optional<Known> KnownBy(Type type, Fill fill) {
  std::optional<Known> known(std::in_place, type);
  if (!fill(known->cells)) known.reset();
  return known;
}

}  // namespace

semantics::Opcode OpcodeOf(const Module& module, const NewInst& inst) {
  if (inst.opcode != Op::OpExtInst) return inst.opcode;
  return semantics::Opcode::OfExtended(module.def(inst.operands[at::OpExtInst::kSet].value),
                                       inst.operands[at::OpExtInst::kInstruction].value);
}

std::optional<Known> Known::OfBits(Type type, absl::Span<const uint64_t> bits) {
  return KnownBy(type, [&](Cells& cells) { return ReadBits(type, bits, cells); });
}

std::optional<Known> Known::OfOperation(semantics::Opcode opcode, Type type,
                                        absl::Span<const Known> operands) {
  SmallVector<Argument> arguments;
  for (const Known& operand : operands) arguments.emplace_back(operand.type).cells = operand.cells;
  return KnownBy(type, [&](Cells& cells) { return Compute(opcode, type, arguments, cells); });
}

std::optional<Known> Known::OfValue(const Context& context, Inst value) {
  int visits = kMostVisits;
  return KnownBy(value.type(),
                 [&](Cells& cells) { return FindValue(context, value, visits, cells); });
}

std::optional<Known> Known::OfResult(const Context& context, const NewInst& inst) {
  int visits = kMostVisits;
  return KnownBy(context.module().type(inst.type),
                 [&](Cells& cells) { return FindResult(context, inst, visits, cells); });
}

SmallVector<uint64_t> Known::bits() const {
  SmallVector<uint64_t> lanes;
  for (const Cell& cell : cells) lanes.push_back(cell.bits);
  return lanes;
}

bool Known::IsSplatOf(uint64_t lane) const {
  return std::ranges::all_of(cells, [&](const Cell& cell) { return cell.bits == lane; });
}

}  // namespace morph
