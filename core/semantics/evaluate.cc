#include "core/semantics/evaluate.h"

#include <algorithm>
#include <cstdint>
#include <optional>

#include "core/ir/decorations.h"
#include "core/semantics/float_controls.h"

namespace morph::semantics {
namespace {

constexpr uint32_t kMostComponents = 4;

// A scalar, a vector, a matrix, or a pair of scalars or vectors. Anything else has no cells.
Value ShapeOf(Type type) {
  if (type.is_bool()) return {.count = 1, .width = 1};
  if (type.is_number()) {
    const uint32_t width = type.width();
    const bool is_known =
        width == 16 || width == 32 || width == 64 || (width == 8 && type.is_int());
    return {0, is_known ? 1u : 0u, static_cast<uint8_t>(width), 0, type.is_float()};
  }
  const uint32_t length = type.component_count();
  if (type.is_struct() && length == 2 && !type.component(0).is_struct() &&
      !type.component(1).is_struct()) {
    Value pair = ShapeOf(type.component(0));
    const Value second = ShapeOf(type.component(1));
    pair.count = pair.count == second.count ? 2 * pair.count : 0;
    pair.last_width = second.width;
    return pair;
  }
  if (!type.Is(Op::OpTypeVector, Op::OpTypeMatrix) || length > kMostComponents) return {};
  Value value = ShapeOf(type.component(0));
  if (!type.is_vector()) value.rows = value.count;
  value.count *= length;
  return value;
}

}  // namespace

Evaluation::Evaluation(const Row& row, Type result, absl::Span<const Argument> arguments,
                       Inst decorated, const Setting& setting)
    : row_(row),
      decorated_(decorated),
      domains_(DomainsOf(row, decorated.module(), decorated, setting.freedoms)) {
  op_.result = Place(result);
  is_supported_ &= !arguments.empty() && arguments.size() <= op_.in.size();
  for (size_t n = 0; is_supported_ && n < arguments.size(); ++n) {
    const Value value = op_.in[n] = Place(arguments[n].type);
    if (arguments[n].cells.size() == value.count) {
      std::ranges::copy(arguments[n].cells, cells_.begin() + value.slot);
    }
    if (arguments[n].bits.size() != value.count) continue;
    for (uint32_t i = 0; i < value.count; ++i) {
      cells_[value.slot + i] = {arguments[n].bits[i] & Mask(value.width)};
    }
  }
  // An evaluator reads no further than this, even if a message has given it the wrong types.
  cells_.resize(cells_.size() + std::max(op_.result.count, op_.in[0].count), kUndefinedCell);
  if (is_supported_) op_.floats = setting.floats.RulesFor(row.opcode, decorated, op_);
}

void Evaluation::Set(uint32_t argument, absl::Span<const Cell> cells) {
  if (argument >= op_.in.size() || cells.size() != op_.in[argument].count) return;
  std::ranges::copy(cells, cells_.begin() + op_.in[argument].slot);
}

Value Evaluation::Place(Type type) {
  Value value = ShapeOf(type);
  is_supported_ &= value.count != 0;
  value.slot = cells_.size();
  cells_.resize(cells_.size() + value.count, kUndefinedCell);
  return value;
}

bool Evaluation::IsInside(const Domain& domain) const {
  return is_supported_ && IsCertainlyInside(domain, op_, cells_.data());
}

std::optional<SmallVector<Cell>> Evaluation::Run() const {
  if (!is_supported_) return std::nullopt;
  Cells cells = cells_;
  row_.evaluate(op_, cells.data());
  for (const Domain& domain : domains_) {
    const Enforcement enforcement = Enforce(domain, op_, cells.data());
    if (domain.outside == Outside::kUndefinedBehaviour &&
        (enforcement.is_undefined_behaviour || enforcement.is_fragile)) {
      return std::nullopt;
    }
  }
  SmallVector<Cell> result(cells.begin(), cells.begin() + op_.result.count);
  if (!op_.floats.is_relaxed && HasDecoration(decorated_, spv::Decoration::RelaxedPrecision)) {
    for (Cell& cell : result) cell.doubts |= kFragile;
  }
  return result;
}

std::optional<SmallVector<uint64_t>> Evaluation::Exactly() const {
  const std::optional<SmallVector<Cell>> cells = Run();
  if (!cells) return std::nullopt;
  SmallVector<uint64_t> bits;
  for (const Cell& cell : *cells) {
    if (cell.doubts != 0) return std::nullopt;
    bits.push_back(cell.bits);
  }
  return bits;
}

}  // namespace morph::semantics
