// uint f(int x) { switch (x) { case 3: return 17; case 4: case 5: return 2; ... } return 9; }
//
// A wide switch that only chooses a value, which a compiler may turn into a table, a bit test or a
// binary search. The value leaves by a return, a phi or a variable.

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "generator/generator.h"
#include "generators/control_flow/parts.h"

namespace morph::generator {
namespace {

enum class Delivery { kReturn, kPhi, kVariable };

void WriteSwitch(ProbeBuilder& b, Inst selector, const std::vector<uint64_t>& literals,
                 uint32_t case_count) {
  Random& random = b.random();
  const Delivery delivery =
      random.Pick(std::array{Delivery::kReturn, Delivery::kPhi, Delivery::kVariable});
  const Label header = b.block(), merge = b.NewLabel();
  std::vector<Label> cases(case_count);
  for (Label& label : cases) label = b.NewLabel();
  const Label fallback = random.Coin() ? merge : random.Pick(cases);
  std::vector<Label> targets = {fallback};
  for (size_t i = 0; i < literals.size(); ++i) {
    targets.push_back(cases[i * case_count / literals.size()]);
  }

  const Inst initial = DrawCarriedConstant(b, b.Uint());
  const Inst variable = delivery == Delivery::kVariable ? b.Local(initial) : b.none();
  std::vector<Incoming> incoming;
  if (fallback == merge) incoming.push_back({initial, header});
  EmitSelectionMerge(b, merge);
  EmitSwitch(b, selector, literals, targets);
  // Values in a progression can be computed from the selector.
  const uint32_t step = random.Pick(std::array{0, 0, 1, 3});
  const uint32_t fall_percent = variable ? random.Pick(std::array{0, 40, 100}) : 0;
  for (uint32_t i = 0; i < case_count; ++i) {
    b.Begin(cases[i]);
    const Inst value =
        step == 0 || random.Percent(10) ? DrawCarriedConstant(b, b.Uint()) : b.U32(10 + i * step);
    if (delivery == Delivery::kReturn) {
      b.Emit(Op::OpReturnValue, {value});
      continue;
    }
    if (variable) {
      b.Store(variable, fall_percent == 0 ? value : b.Binary(Op::OpIAdd, b.Load(variable), value));
    }
    incoming.push_back({value, cases[i]});
    b.Branch(i + 1 < case_count && random.Percent(fall_percent) ? cases[i + 1] : merge);
  }
  b.Begin(merge);
  Inst result = variable ? b.Load(variable) : initial;
  if (delivery == Delivery::kPhi) {
    result = b.Emit(Op::OpPhi, b.Uint(), {});
    FillPhi(b, result, incoming);
  }
  b.Emit(Op::OpReturnValue, {result});
}

bool Generate(ProbeBuilder& b) {
  Random& random = b.random();
  const Type type = DrawSelectorType(b);
  const uint32_t case_count = random.Between(3, random.Percent(15) ? 36 : 12);
  const uint32_t count = case_count + (random.Coin() ? 0 : random.Below(2 * case_count));
  std::vector<uint64_t> literals = DrawCaseLiterals(random, type, count);
  // The ends of a range come first, since a bounds check goes wrong there.
  std::vector<uint64_t> selectors = {literals.front(), literals.back(), literals.front() - 1,
                                     literals.back() + 1};
  if (random.Percent(40)) random.Shuffle(literals);
  const Inst function = b.Define(b.Uint(), {type}, [&](absl::Span<const Inst> parameters) {
    WriteSwitch(b, parameters[0], literals, case_count);
  });

  const uint32_t rows = b.features().rows, calls = std::max(2u, 16 / rows);
  selectors.push_back(literals.back());
  random.Shuffle(literals);
  for (uint32_t i = 0; selectors.size() < size_t{calls} * rows; ++i) {
    const uint64_t literal = literals[i % count];
    selectors.push_back(i >= count || random.Percent(20) ? DrawNearMiss(random, type, literal)
                                                         : literal);
  }
  for (uint32_t call = 0; call < calls; ++call) {
    const Inst selector =
        b.Hidden(type, [&](uint32_t row, uint32_t) { return selectors[call * rows + row]; });
    b.Observe(b.Call(function, {selector}));
  }
  if (random.Percent(30)) b.Observe(b.Call(function, {b.Constant(type, random.Pick(selectors))}));
  return true;
}

const RegisterGenerator kGenerator({
    .name = "jump_tables",
    .summary = "Wide switches that only choose a value.",
    .family = "control_flow",
    .weight = 2,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
