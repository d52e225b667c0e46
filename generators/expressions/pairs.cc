// Walks the table of aims. An aim is an operation, another that feeds one of its operands, what
// their other operands are, and the type of the value between them. Chance alone would try some
// many times and most never.

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "generators/expressions/expression.h"

namespace morph::generator {
namespace {

// The feeder's first two operands, and then any other of the user's, where `t` is the feeder.
constexpr std::array<std::array<std::string_view, 2>, 4> kFeederOperands = {
    {{"x", "c"}, {"x", "y"}, {"c", "x"}, {"x", "x"}}};
constexpr std::array<std::string_view, 5> kUserOperands = {"d", "z", "x", "c", "t"};

struct Pair {
  uint32_t feeder_forms() const { return feeder->operands.size() > 1 ? kFeederOperands.size() : 1; }
  uint32_t user_forms() const { return user->operands.size() > 1 ? kUserOperands.size() : 1; }
  uint32_t forms() const { return feeder_forms() * user_forms(); }

  const Operation* user;
  uint32_t position;
  const Operation* feeder;
  std::vector<Shape> shapes;
  uint32_t first_aim;
  // Of this pair and all before it.
  uint64_t weights;
};

bool Takes(const Operation& operation, const Slot& slot, const Shape& shape) {
  const bool has_width = slot.width >= 8               ? slot.width == shape.width
                         : slot.width == Slot::kCommon ? operation.TakesWidth(shape.width)
                                                       : true;
  const bool has_lanes =
      slot.lanes != 0 ? slot.lanes == shape.lanes : shape.lanes >= operation.least_lanes;
  return (AnySign(slot.scalars) & shape.scalar) != 0 && has_width && has_lanes;
}

std::vector<Shape> ShapesBetween(const Operation& user, const Slot& slot, const Operation& feeder) {
  constexpr std::pair<Scalars, uint32_t> kScalars[] = {{kBools, 1},   {kSigned, 8},  {kSigned, 16},
                                                       {kSigned, 32}, {kSigned, 64}, {kFloats, 16},
                                                       {kFloats, 32}, {kFloats, 64}};
  std::vector<Shape> shapes;
  for (const auto& [scalar, width] : kScalars) {
    for (const uint32_t lanes : {1, 2}) {
      const Shape shape = {scalar, width, lanes};
      if (Takes(user, slot, shape) && Takes(feeder, feeder.result, shape)) shapes.push_back(shape);
    }
  }
  return shapes;
}

std::vector<Pair> ListPairs() {
  std::vector<const Operation*> common;
  for (const Operation& operation : Operations()) {
    if (operation.weight > 1) common.push_back(&operation);
  }
  std::vector<Pair> pairs;
  uint32_t aims = 0;
  uint64_t weights = 0;
  for (const Operation* user : common) {
    for (uint32_t position = 0; position < user->operands.size(); ++position) {
      const Slot& slot = user->operands[position];
      for (const Operation* feeder : common) {
        std::vector<Shape> shapes = ShapesBetween(*user, slot, *feeder);
        if (shapes.empty() || slot.role == Slot::Role::kField) continue;
        weights +=
            uint64_t{user->weight} * feeder->weight * (slot.role == Slot::Role::kValue ? 4 : 1);
        const Pair& pair =
            pairs.emplace_back(user, position, feeder, std::move(shapes), aims, weights);
        aims += pair.forms() * pair.shapes.size();
      }
    }
  }
  return pairs;
}

const std::vector<Pair>& Pairs() {
  static const absl::NoDestructor pairs(ListPairs());
  return *pairs;
}

uint32_t CountAims() {
  const Pair& last = Pairs().back();
  return last.first_aim + last.forms() * last.shapes.size();
}

// Reads a fraction as the digits of a number whose base may differ at each place.
uint64_t TakeDigit(uint64_t& fraction, uint64_t base) {
  const unsigned __int128 product = static_cast<unsigned __int128>(fraction) * base;
  fraction = static_cast<uint64_t>(product);
  return static_cast<uint64_t>(product >> 64);
}

Pattern PatternOf(const Pair& pair, uint32_t form) {
  Pattern feeder = {.choices = {pair.feeder}, .name = "t"};
  const auto& words = kFeederOperands[form % pair.feeder_forms()];
  // A selection's condition, and a third operand, are left to chance.
  if (pair.feeder->opcode == Op::OpSelect) feeder.operands.push_back({"u"});
  feeder.operands.insert(feeder.operands.end(), {{words[0]}, {words[1]}});
  feeder.operands.resize(pair.feeder->operands.size(), {"_"});

  Pattern user = {.choices = {pair.user}};
  std::string_view other = kUserOperands[form / pair.feeder_forms()];
  for (uint32_t i = 0; i < pair.user->operands.size(); ++i) {
    const bool is_condition = pair.user->opcode == Op::OpSelect && i == 0;
    user.operands.push_back(
        i == pair.position ? feeder : Pattern{is_condition ? "v" : std::exchange(other, "_")});
  }
  return user;
}

bool Generate(ProbeBuilder& b) {
  // Multiples of the golden ratio fill the interval evenly, from wherever a seed starts.
  uint64_t fraction = b.serial() * 0x9E3779B97F4A7C15;
  const uint64_t point = TakeDigit(fraction, Pairs().back().weights);
  const Pair& pair = *std::ranges::upper_bound(Pairs(), point, {}, &Pair::weights);
  const auto form = static_cast<uint32_t>(TakeDigit(fraction, pair.forms()));

  // A vector takes more code than a scalar.
  SmallVector<uint32_t> choices;
  for (uint32_t i = 0; i < pair.shapes.size(); ++i) {
    const Shape& shape = pair.shapes[i];
    const auto& widths =
        shape.scalar == kFloats ? b.features().float_widths : b.features().int_widths;
    if (shape.scalar != kBools && std::ranges::count(widths, shape.width) == 0) continue;
    choices.insert(choices.end(), shape.lanes == 1 ? 3 : 1, i);
  }
  if (choices.empty()) return false;
  const uint32_t choice = choices[TakeDigit(fraction, choices.size())];
  b.Aim(pair.first_aim + choice * pair.forms() + form);

  Shape shape = pair.shapes[choice];
  Theme theme = Theme::Draw(b.random(), b.features());
  if (shape.lanes > 1) shape.lanes = b.random().Pick(std::array{2, 2, 3, 4});
  if (pair.user->operands[pair.position].lanes == 0) theme.lanes = shape.lanes;
  theme.mixed_widths_percent = 0;
  if (shape.scalar != kBools) {
    auto& widths = shape.scalar == kFloats ? theme.float_widths : theme.int_widths;
    const bool is_second = pair.user->operands[pair.position].width == Slot::kDifferent;
    if (widths[!is_second] == shape.width) widths[!is_second] = widths[is_second];
    widths[is_second] = shape.width;
  }
  theme.scalars = shape.scalar;
  return ProbeExpression(b, PatternOf(pair, form), {.theme = theme, .inner_shape = shape});
}

const RegisterGenerator kGenerator({
    .name = "pairs",
    .summary = "Every common operation feeding every other, by a table that the seed walks.",
    .family = "expressions",
    .weight = 32,
    .generate = Generate,
    .count_aims = CountAims,
});

}  // namespace
}  // namespace morph::generator
