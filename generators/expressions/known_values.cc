#include "generators/expressions/known_values.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <optional>
#include <vector>

#include "core/semantics/float_format.h"

namespace morph::generator {
namespace {

using semantics::Cell;

uint32_t ScalarsOf(Type type) {
  return type.is_struct() ? 2 * LanesOf(type.component(0)) : LanesOf(type);
}

// A driver may change the bits of any other float, merely in moving it.
bool IsOrdinary(const Cell& cell, uint32_t width) {
  const double size = std::fabs(semantics::FloatFromBits(cell.bits, width));
  const auto& format = semantics::StoredFormat({.width = static_cast<uint8_t>(width)});
  return cell.bits == 0 || (size >= format.smallest_normal && size <= format.largest);
}

bool IsCertain(const Cell& cell, Type scalar) {
  if (!scalar.is_float()) return cell.doubts == 0;
  const double size = std::fabs(semantics::FloatFromBits(cell.bits, scalar.width()));
  return semantics::ValueDoubts(cell.doubts) == 0 && !(cell.error > (size + 0.1) / 50);
}

}  // namespace

KnownValues::KnownValues(ProbeBuilder& builder, uint32_t candidates)
    : builder_(builder),
      setting_{.freedoms = builder.features().freedoms},
      count_(candidates),
      candidates_(candidates) {
  std::iota(candidates_.begin(), candidates_.end(), 0);
  cells_.reserve(size_t{16} * count_);
  for (Use use : builder.module().Functions()[0].definition().annotations()) {
    if (use.user().Is(Op::OpExecutionMode)) setting_.floats.Read(use.user());
  }
}

absl::Span<const Cell> KnownValues::Of(Inst value, uint32_t candidate) const {
  const Place place = places_.at(value.id());
  return {&cells_[place.first + candidate * place.scalars], place.scalars};
}

Cell* KnownValues::Allocate(Inst value, uint32_t scalars) {
  const auto first = static_cast<uint32_t>(cells_.size());
  places_[value.id()] = {first, scalars};
  cells_.resize(first + count_ * scalars);
  return &cells_[first];
}

void KnownValues::DropUnless(absl::FunctionRef<bool(uint32_t)> is_kept) {
  std::erase_if(candidates_, [&](uint32_t candidate) { return !is_kept(candidate); });
}

Inst KnownValues::AddHidden(Type type, absl::FunctionRef<uint64_t(uint32_t, uint32_t)> bits) {
  const Inst value = hidden_.emplace_back(builder_.LoadInput(type));
  const uint32_t lanes = LanesOf(type);
  Cell* const cells = Allocate(value, lanes);
  for (uint32_t candidate : candidates_) {
    for (uint32_t i = 0; i < lanes; ++i) cells[candidate * lanes + i].bits = bits(candidate, i);
  }
  if (!type.scalar().is_float() || type.scalar().width() != 16) return value;
  // It comes by a conversion, which may lose the sign of a zero.
  semantics::Evaluation narrowing(*semantics::RowOf(Op::OpFConvert), type.scalar(),
                                  {{builder_.Float()}}, builder_.none(), setting_);
  for (Cell& cell : absl::MakeSpan(cells, size_t{count_} * lanes)) {
    const auto wide = static_cast<float>(semantics::FloatFromBits(cell.bits, 16));
    narrowing.Set(0, {Cell{std::bit_cast<uint32_t>(wide)}});
    cell = narrowing.Run()->front();
  }
  return value;
}

Inst KnownValues::AddConstant(Inst constant, absl::Span<const uint64_t> bits) {
  Cell* const cells = Allocate(constant, bits.size());
  for (size_t i = 0; i < count_ * bits.size(); ++i) cells[i].bits = bits[i % bits.size()];
  return constant;
}

Inst KnownValues::AddComputed(Inst value, absl::Span<const Inst> operands) {
  computed_.push_back({value, {operands.begin(), operands.end()}});
  SmallVector<semantics::Argument> arguments;
  for (Inst operand : operands) arguments.push_back({operand.type()});
  const semantics::Opcode opcode =
      value.Is(Op::OpPhi) ? Op::OpSelect : semantics::Opcode::Of(value);
  semantics::Evaluation evaluation(*semantics::RowOf(opcode), value.type(), arguments, value,
                                   setting_);
  const Type scalar = value.type().scalar();
  const bool takes_any_bits =
      scalar.is_float() && (opcode == Op::OpBitcast || opcode == GLSLstd450PackDouble2x32);
  const uint32_t scalars = ScalarsOf(value.type());
  Cell* const cells = Allocate(value, scalars);
  DropUnless([&](uint32_t candidate) {
    for (uint32_t i = 0; i < operands.size(); ++i) evaluation.Set(i, Of(operands[i], candidate));
    const std::optional<SmallVector<Cell>> result = evaluation.Run();
    if (!result || (value.Is(Op::OpPhi) && Of(operands[0], candidate)[0].doubts != 0)) return false;
    std::ranges::copy(*result, cells + size_t{candidate} * scalars);
    // Poison may yet be left out by a selection, but nothing should hang on a rounding.
    return std::ranges::all_of(*result, [&](const Cell& one) {
      return (one.doubts & semantics::kFragile) == 0 &&
             (!takes_any_bits || IsOrdinary(one, scalar.width()));
    });
  });
  return value;
}

Inst KnownValues::AddMoved(Inst value, Inst from, absl::Span<const uint32_t> scalars) {
  if (scalars.empty()) {
    const Place place = places_.at(from.id());
    places_[value.id()] = place;
    return value;
  }
  Cell* const cells = Allocate(value, scalars.size());
  for (uint32_t candidate : candidates_) {
    for (size_t i = 0; i < scalars.size(); ++i) {
      cells[candidate * scalars.size() + i] = Of(from, candidate)[scalars[i]];
    }
  }
  return value;
}

Inst KnownValues::AddJoined(Inst value, absl::Span<const Inst> lanes) {
  Cell* const cells = Allocate(value, lanes.size());
  for (uint32_t candidate : candidates_) {
    for (size_t i = 0; i < lanes.size(); ++i)
      cells[candidate * lanes.size() + i] = Of(lanes[i], candidate)[0];
  }
  return value;
}

void KnownValues::RequireCertain(Inst value) {
  const Type scalar = value.type().scalar();
  DropUnless([&](uint32_t candidate) {
    return std::ranges::all_of(Of(value, candidate),
                               [&](const Cell& cell) { return IsCertain(cell, scalar); });
  });
}

bool KnownValues::IsExact(Inst value) const {
  return std::ranges::all_of(candidates_, [&](uint32_t candidate) {
    return std::ranges::all_of(Of(value, candidate),
                               [](const Cell& one) { return one.doubts == 0; });
  });
}

// A bit for each thing that a rule may hang on, in the first word if it holds and else in the
// second.
std::array<uint64_t, 2> KnownValues::TraitsOf(uint32_t candidate) const {
  std::array<uint64_t, 2> traits = {};
  uint64_t bit = 1;
  const auto note = [&](bool holds) {
    traits[!holds] |= bit;
    bit = std::rotl(bit, 1);
  };
  const auto top_of = [](Inst value) {
    return uint64_t{1} << (value.type().scalar().width() + 63) % 64;
  };
  for (const auto& [value, operands] : computed_) {
    const uint64_t result = Of(value, candidate)[0].bits;
    const uint64_t a = Of(operands.front(), candidate)[0].bits;
    const uint64_t b = Of(operands.back(), candidate)[0].bits;
    const uint64_t top = top_of(operands.front());
    note(result == 0);
    note((result & top_of(value)) != 0);
    note(result < a);
    note(a == b);
    note(a + 1 == b || b + 1 == a);
    note(a == top || b == top);
    note((a & top) != 0);
    note(((a ^ b) & top) != 0);
    note(operands.front().type().scalar().is_float() &&
         std::isnan(semantics::FloatFromBits(a, operands.front().type().scalar().width())));
  }
  return traits;
}

bool KnownValues::ChooseRows() {
  if (candidates_.empty()) return false;
  if (hidden_.empty()) return true;
  std::vector<std::array<uint64_t, 2>> traits(count_);
  for (uint32_t candidate : candidates_) traits[candidate] = TraitsOf(candidate);
  // The first is taken as it comes, since a row that is all edges may hide a plain mistake.
  std::array<uint64_t, 2> seen = traits[candidates_[0]];
  const auto novelty = [&](uint32_t candidate) {
    return std::popcount(traits[candidate][0] & ~seen[0]) +
           std::popcount(traits[candidate][1] & ~seen[1]);
  };
  for (size_t row = 1; row < std::min<size_t>(builder_.features().rows, candidates_.size());
       ++row) {
    const auto rest = absl::MakeSpan(candidates_).subspan(row);
    std::swap(candidates_[row], *std::ranges::max_element(rest, {}, novelty));
    for (size_t i = 0; i < seen.size(); ++i) seen[i] |= traits[candidates_[row]][i];
  }
  for (Inst value : hidden_) {
    builder_.SetInput(value, [&](uint32_t row, uint32_t lane) {
      return Of(value, candidates_[row % candidates_.size()])[lane].bits;
    });
  }
  return true;
}

}  // namespace morph::generator
