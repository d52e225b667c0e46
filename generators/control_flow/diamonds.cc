// if (d != 0) r = x / d; else r = y;
//
// Diamonds and triangles that invite a compiler to select in place of branching. An arm is empty,
// does nearly what the other does, stores, or does what would be undefined if it were not taken.

#include <array>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "generator/generator.h"
#include "generators/control_flow/parts.h"

namespace morph::generator {
namespace {

using ArmWriter = absl::FunctionRef<std::vector<Inst>(bool side)>;

// Gives a phi for each value of the arms. `write` gets the condition's value. If there is a
// `bare_side`, its edge goes straight to the merge block, and its code before the branch.
std::vector<Inst> Choose(ProbeBuilder& b, Inst condition, std::optional<bool> bare_side,
                         ArmWriter write) {
  std::vector<std::vector<Incoming>> arms;
  const auto add = [&](bool side) {
    const std::vector<Inst> values = write(side);
    arms.resize(values.size());
    for (size_t i = 0; i < values.size(); ++i) arms[i].push_back({values[i], b.block()});
  };
  const Label merge = b.NewLabel();
  std::array<Label, 2> labels = {b.NewLabel(), b.NewLabel()};
  if (bare_side) {
    add(*bare_side);
    labels[*bare_side] = merge;
  }
  EmitSelectionMerge(b, merge);
  EmitConditional(b, condition, labels[1], labels[0]);
  const bool first = b.random().Percent(75);
  for (bool side : {first, !first}) {
    if (side == bare_side) continue;
    b.Begin(labels[side]);
    add(side);
    b.Branch(merge);
  }
  b.Begin(merge);
  std::vector<Inst> phis;
  for (const std::vector<Incoming>& incoming : arms) {
    phis.push_back(b.Emit(Op::OpPhi, incoming[0].value.type(), {}));
    FillPhi(b, phis.back(), incoming);
  }
  return phis;
}

std::optional<bool> DrawBareSide(Random& random) {
  return random.Coin() ? std::optional(random.Coin()) : std::nullopt;
}

Inst HiddenCondition(ProbeBuilder& b) {
  const Inst condition = b.HiddenBelow(b.Bool(), 2);
  return b.random().Percent(20) ? b.Emit(Op::OpLogicalNot, b.Bool(), {condition}) : condition;
}

// Arms that choose among what is already there, or hold another such selection.
std::vector<Inst> ChooseAmong(ProbeBuilder& b, const std::vector<Inst>& values, uint32_t count,
                              absl::Span<const Inst> conditions) {
  Random& random = b.random();
  const std::optional<bool> bare_side = DrawBareSide(random);
  const bool nesting_side = random.Coin();
  return Choose(b, conditions[0], bare_side, [&](bool side) {
    if (conditions.size() > 1 && side == nesting_side) {
      return ChooseAmong(b, values, count, conditions.subspan(1));
    }
    std::vector<Inst> chosen;
    for (uint32_t i = 0; i < count; ++i) {
      const Inst value = values[(i + side) % values.size()];
      const uint32_t draw = random.Below(100);
      chosen.push_back(draw < 55   ? value
                       : draw < 85 ? DrawCarriedConstant(b, value.type())
                                   : Altered(b, value));
    }
    return chosen;
  });
}

std::vector<Inst> Plain(ProbeBuilder& b) {
  const Type type = DrawCarriedType(b);
  const std::vector<Inst> values = {HiddenCarried(b, type), HiddenCarried(b, type)};
  std::vector<Inst> conditions = {HiddenCondition(b)};
  while (conditions.size() < 3 && b.random().Percent(35)) conditions.push_back(HiddenCondition(b));
  return ChooseAmong(b, values, b.random().Between(1, 3), conditions);
}

// a && b, or a || b, as a front end writes it, and its neighbours.
std::vector<Inst> ShortCircuit(ProbeBuilder& b) {
  Random& random = b.random();
  const Inst first = b.Hidden(b.Bool(), [](uint32_t row, uint32_t) { return row & 1; });
  const Inst word = b.Hidden(b.Uint(), [](uint32_t row, uint32_t) { return row & 2; });
  const bool skipping_side = random.Coin();
  const std::optional<bool> bare_side =
      random.Percent(70) ? std::optional(skipping_side) : std::nullopt;
  return Choose(b, first, bare_side, [&](bool side) -> std::vector<Inst> {
    if (side != skipping_side && random.Percent(70)) {
      return {b.Compare(Op::OpINotEqual, word, b.U32(0))};
    }
    return {random.Coin() ? first : b.Constant(b.Bool(), random.Below(2))};
  });
}

// The arms give the values that were compared, as a minimum or maximum does.
std::vector<Inst> Extremum(ProbeBuilder& b) {
  constexpr Op kComparisons[] = {Op::OpULessThan,         Op::OpSLessThan, Op::OpUGreaterThanEqual,
                                 Op::OpSGreaterThanEqual, Op::OpIEqual,    Op::OpINotEqual};
  Random& random = b.random();
  const Type type = DrawSelectorType(b);
  const uint64_t bits = DrawEdge(random, type);
  const Inst x = b.Hidden(
      type, [&](uint32_t row, uint32_t) { return row < 3 ? bits + row - 1 : random.Bits(); });
  const Inst y = random.Coin() ? b.Constant(type, bits)
                               : b.Hidden(type, [&](uint32_t, uint32_t) { return bits; });
  const Inst condition = b.Compare(random.Pick(kComparisons), x, y);
  const bool x_side = random.Coin();
  return Choose(b, condition, DrawBareSide(random),
                [&](bool side) { return std::vector{side == x_side ? x : y}; });
}

// Both arms compute the same, so that it can be hoisted, or differ in one detail.
std::vector<Inst> Twins(ProbeBuilder& b) {
  Random& random = b.random();
  const std::array<Inst, 3> in = {HiddenCarried(b, b.Uint()), HiddenCarried(b, b.Uint()),
                                  DrawCarriedConstant(b, b.Uint())};
  const Op op = random.Pick(std::array{Op::OpISub, Op::OpISub, Op::OpIAdd, Op::OpIMul});
  enum Difference { kNone, kOrder, kOperand, kOpcode };
  const Difference difference = random.Pick(std::array{kNone, kNone, kOrder, kOperand, kOpcode});
  const bool is_chain = random.Coin();
  return Choose(b, HiddenCondition(b), std::nullopt, [&](bool side) {
    const auto differs = [&](Difference how) { return side && difference == how; };
    Inst x = in[0], y = in[differs(kOperand) ? 2 : 1];
    if (differs(kOrder)) std::swap(x, y);
    const Inst value = b.Binary(differs(kOpcode) ? Op::OpBitwiseXor : op, x, y);
    return std::vector{is_chain ? b.Binary(Op::OpBitwiseXor, value, in[2]) : value};
  });
}

// Where the guard fails, the operand is 0 for a division, and far too large for the rest.
std::vector<Inst> Guarded(ProbeBuilder& b) {
  Random& random = b.random();
  const Op op = random.Pick(std::array{Op::OpUDiv, Op::OpSDiv, Op::OpUMod, Op::OpShiftLeftLogical,
                                       Op::OpVectorExtractDynamic, Op::OpLoad, Op::OpStore});
  const bool divides = op == Op::OpUDiv || op == Op::OpSDiv || op == Op::OpUMod;
  const Inst operand = b.Hidden(b.Uint(), [&](uint32_t row, uint32_t) -> uint32_t {
    if (row % 2 == 0) return random.Between(1, 3);
    return divides ? 0 : random.Pick(std::array{32u, 0x10000000u, 0xFFFFFFFFu});
  });
  const Inst x = HiddenCarried(b, b.Uint());
  const bool is_memory = op == Op::OpLoad || op == Op::OpStore;
  const Inst array = is_memory ? b.Local(DrawCarriedConstant(b, b.Array(b.Uint(), 4))) : b.none();
  const bool safe_side = random.Coin();
  const Inst guard =
      divides ? b.Compare(safe_side ? Op::OpINotEqual : Op::OpIEqual, operand, b.U32(0))
              : b.Compare(safe_side ? Op::OpULessThan : Op::OpUGreaterThanEqual, operand, b.U32(4));
  const std::optional<bool> bare_side = random.Coin() ? std::optional(!safe_side) : std::nullopt;
  std::vector<Inst> results = Choose(b, guard, bare_side, [&](bool side) -> std::vector<Inst> {
    if (side != safe_side) return {random.Coin() ? x : DrawCarriedConstant(b, b.Uint())};
    if (op == Op::OpVectorExtractDynamic) {
      return {b.Emit(op, b.Uint(), {DrawCarriedConstant(b, b.Vector(b.Uint(), 4)), operand})};
    }
    if (!is_memory) return {b.Binary(op, x, operand)};
    const Inst element = b.AccessChain(array, {operand});
    if (op == Op::OpLoad) return {b.Load(element)};
    b.Store(element, x);
    return {operand};
  });
  if (op == Op::OpStore) results.push_back(b.Load(array));
  return results;
}

// Each arm may store, to the same place or to another, and load before or after that.
std::vector<Inst> Stores(ProbeBuilder& b) {
  Random& random = b.random();
  std::vector<Inst> places;
  for (uint32_t count = random.Between(1, 2); count > 0; --count) {
    const auto storage = random.Coin() ? spv::StorageClass::Private : spv::StorageClass::Function;
    places.push_back(random.Coin() ? b.OutputWord() : b.Variable(storage, b.Uint()));
    b.Store(places.back(), DrawCarriedConstant(b, b.Uint()));
  }
  const Inst x = HiddenCarried(b, b.Uint());
  const Inst condition = HiddenCondition(b);
  std::vector<Inst> results = Choose(b, condition, DrawBareSide(random), [&](bool) {
    Inst loaded = random.Coin() ? b.Load(random.Pick(places)) : b.none();
    if (random.Percent(75)) {
      const Inst value = random.Coin() ? Altered(b, loaded ? loaded : x) : x;
      b.Store(random.Pick(places), value);
    }
    return std::vector{loaded ? loaded : b.Load(random.Pick(places))};
  });
  for (Inst place : places) results.push_back(b.Load(place));
  return results;
}

bool Generate(ProbeBuilder& b) {
  constexpr std::array kShapes = {Plain,    Plain, Plain,   ShortCircuit,
                                  Extremum, Twins, Guarded, Stores};
  for (Inst result : b.random().Pick(kShapes)(b)) b.Observe(result);
  return true;
}

const RegisterGenerator kGenerator({
    .name = "diamonds",
    .summary = "Small selections that invite if-conversion.",
    .family = "control_flow",
    .weight = 3,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
