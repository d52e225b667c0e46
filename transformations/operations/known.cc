#include "transformations/operations/known.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "core/analysis/constant_values.h"
#include "core/rules/equations.h"
#include "core/semantics/evaluate.h"

namespace morph {
namespace {

using semantics::Cell;

constexpr int kMostVisits = 128;
constexpr size_t kMostSynonyms = 64;

// As Evaluation::Exactly, but a zero of either sign passes, so that `x - x` may feed a comparison.
std::optional<Known> IfExact(Type type, SmallVector<Cell> cells) {
  const Type scalar = type.scalar();
  if (!scalar.is_scalar() || cells.size() != std::max(type.component_count(), 1u))
    return std::nullopt;
  for (Cell& cell : cells) {
    if (scalar.is_float() && !IsOrdinaryFloat(cell.bits, scalar)) return std::nullopt;
    const bool is_float_zero = scalar.is_float() && CutToWidth(cell.bits << 1, scalar) == 0;
    const semantics::Doubts allowed = is_float_zero ? semantics::kInexact : 0;
    cell.doubts |= allowed;
    if (cell.doubts != allowed || cell.error != 0) return std::nullopt;
  }
  return Known{type, std::move(cells)};
}

std::optional<Known> ResultOf(const Context& context, const NewInst& inst, int& visits);

std::optional<Known> ValueOf(const Context& context, Inst value, int& visits) {
  if (--visits < 0 || !CanBeInEquations(context, value)) return std::nullopt;
  if (value.IsFixedConstant()) return Known::OfBits(value.type(), ScalarBitsOf(value));
  for (Id id : context.facts().synonyms().ClassOf(value).subspan(0, kMostSynonyms)) {
    const Inst synonym = context.module().def(id);
    if (synonym.IsFixedConstant()) return Known::OfBits(value.type(), ScalarBitsOf(synonym));
  }
  return value.block() ? ResultOf(context, value.Copy(), visits) : std::nullopt;
}

std::optional<Known> ResultOf(const Context& context, const NewInst& inst, int& visits) {
  const Module& module = context.module();
  const semantics::Opcode opcode =
      inst.opcode == Op::OpExtInst
          ? semantics::Opcode::OfExtended(module.def(inst.operands[at::OpExtInst::kSet].value),
                                          inst.operands[at::OpExtInst::kInstruction].value)
          : semantics::Opcode(inst.opcode);
  SmallVector<Known> operands;
  for (Operand word : absl::MakeSpan(inst.operands).subspan(semantics::FirstOperand(inst.opcode))) {
    std::optional<Known> operand =
        ValueOf(context, module.value(word.kind == WordKind::kId ? word.value : 0), visits);
    if (!operand) return std::nullopt;
    operands.push_back(*std::move(operand));
  }
  return Known::OfOperation(opcode, module.type(inst.type), operands);
}

}  // namespace

std::optional<Known> Known::OfBits(Type type, absl::Span<const uint64_t> bits) {
  SmallVector<Cell> cells;
  for (uint64_t lane : bits)
    cells.push_back({type.scalar().is_bool() ? lane & 1 : CutToWidth(lane, type.scalar())});
  return IfExact(type, std::move(cells));
}

std::optional<Known> Known::OfOperation(semantics::Opcode opcode, Type type,
                                        absl::Span<const Known> operands) {
  if (opcode == Op::OpCopyObject || opcode == Op::OpCompositeConstruct) {
    SmallVector<Cell> cells;
    for (const Known& part : operands)
      cells.insert(cells.end(), part.cells.begin(), part.cells.end());
    return IfExact(type, std::move(cells));
  }
  const semantics::Row* row = semantics::RowOf(opcode);
  if (row == nullptr) return std::nullopt;
  SmallVector<semantics::Argument> arguments;
  for (const Known& operand : operands)
    arguments.push_back({.type = operand.type, .cells = operand.cells});
  std::optional<SmallVector<Cell>> cells =
      semantics::Evaluation(*row, type, arguments, type.module().none()).Run();
  return cells ? IfExact(type, *std::move(cells)) : std::nullopt;
}

std::optional<Known> Known::OfValue(const Context& context, Inst value) {
  int visits = kMostVisits;
  return ValueOf(context, value, visits);
}

std::optional<Known> Known::OfResult(const Context& context, const NewInst& inst) {
  int visits = kMostVisits;
  return ResultOf(context, inst, visits);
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
