// a = f(x);  state = y;  b = f(x);  if (c) use(a);  use(b);
//
// Calls that a compiler would like to merge, move or drop. The function depends on its arguments
// alone, or also reads memory, or also writes it, and its function control may truthfully say so.

#include <array>
#include <cstdint>
#include <vector>

#include "generator/generator.h"
#include "generators/memory/objects.h"

namespace morph::generator {
namespace {

using Control = spv::FunctionControlMask;

enum class Effect { kNone, kReads, kWrites };

Control DrawControl(Random& random, Effect effect) {
  const Control inlining = random.Pick(
      std::array{Control::MaskNone, Control::MaskNone, Control::Inline, Control::DontInline});
  if (effect == Effect::kWrites || random.Percent(35)) return inlining;
  return inlining |
         (effect == Effect::kNone && random.Percent(70) ? Control::Const : Control::Pure);
}

// `state` is null for a function without effects.
void Body(Memory& m, Effect effect, Inst x, Inst y, const Place* state) {
  ProbeBuilder& b = m.builder();
  Random& random = m.random();
  const auto mix = [&](Inst first, Inst second) {
    const Inst factor = b.U32(2 * random.Between(1, 50) + 1);
    return b.Binary(Op::OpIAdd, b.Binary(Op::OpIMul, first, factor), second);
  };
  const auto return_early = [&](Inst value) {
    const Inst bit = b.Binary(Op::OpBitwiseAnd, x, b.U32(1 << random.Below(2)));
    b.If(b.Compare(Op::OpINotEqual, bit, b.U32(0)), [&] { b.Emit(Op::OpReturnValue, {value}); });
  };
  Inst value = mix(x, y);
  if (random.Percent(20)) return_early(value);
  if (state) value = mix(value, m.Load(*state));
  if (effect == Effect::kWrites) m.Store(*state, value);
  if (random.Percent(20)) return_early(value);
  b.Emit(Op::OpReturnValue, {mix(value, x)});
}

bool Generate(ProbeBuilder& b) {
  Memory m(b);
  Random& random = b.random();
  const Type uint = b.Uint();
  const Effect effect = random.Pick(std::array{Effect::kNone, Effect::kReads, Effect::kReads,
                                               Effect::kWrites, Effect::kWrites, Effect::kWrites});
  Place state = m.Create(random.Coin() ? uint : b.Array(uint, 2));
  if (state.type() != uint) state = m.Member(state, random.Below(2));
  const bool is_passed = state.base.function() || (state.is_passable() && random.Percent(25));
  std::vector<Type> types = {uint, uint};
  if (is_passed) types.push_back(state.base.type());

  Inst callee = b.Define(
      uint, types,
      [&](absl::Span<const Inst> parameters) {
        const Place seen = is_passed ? state.Through(parameters[2]) : state;
        Body(m, effect, parameters[0], parameters[1], effect == Effect::kNone ? nullptr : &seen);
      },
      DrawControl(random, effect));
  // The effect is then a level further down.
  if (random.Percent(25)) {
    callee = b.Define(
        uint, types,
        [&](absl::Span<const Inst> parameters) {
          b.Emit(Op::OpReturnValue, {b.Call(callee, parameters)});
        },
        DrawControl(random, effect));
  }

  const Inst x = b.HiddenBelow(uint, 8), y = m.Fresh(uint);
  const auto call = [&](Inst first, Inst second) {
    return is_passed ? b.Call(callee, {first, second, state.base})
                     : b.Call(callee, {first, second});
  };
  const auto change = [&] {
    if (effect == Effect::kReads || random.Percent(25)) m.Write(state);
  };
  const Inst first = call(x, y);
  change();
  switch (random.Below(6)) {
    case 0:
      m.Loop([&] {
        m.Log(call(x, y));
        change();
      });
      break;
    case 1:
      m.Log(call(y, x));
      break;
    case 2:
      m.Log(call(x, call(x, y)));
      break;
    case 3:
      break;
    default:
      m.Somewhere([&] { m.Log(call(x, y)); });
  }
  if (random.Percent(80)) m.Somewhere([&] { m.Log(first); });
  m.Log(m.Load(state));
  return true;
}

const RegisterGenerator kGenerator({
    .name = "repeated_calls",
    .summary = "Calls with equal arguments, whose results are used late or not at all.",
    .family = "memory",
    .weight = 3,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
