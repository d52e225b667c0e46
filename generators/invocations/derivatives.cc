// d = dFdx(a * gl_FragCoord.x + b * gl_FragCoord.y); if (p) use(d);
//
// The operand is linear, so coarse and fine derivatives agree, and are exact. It must be computed
// by helper invocations too, and the derivative must not move into a branch that only some take.

#include <array>
#include <cstdint>

#include "generator/generator.h"
#include "generators/invocations/workgroups.h"

namespace morph::generator {
namespace {

// The same on every row. It is not 0, whose sign would be in doubt.
Inst Slope(ProbeBuilder& b, Type type) {
  Random& random = b.random();
  const double sign = random.Coin() ? 1 : -1, size = random.Between(1, 9);
  if (random.Percent(30)) return b.Number(type, sign * size);
  return b.Hidden(type,
                  [&](uint32_t, uint32_t lane) { return FloatBits(sign * (size + lane), 32); });
}

Inst Plane(ProbeBuilder& b, Type type) {
  const Inst position = b.Load(b.BuiltIn(spv::BuiltIn::FragCoord, b.Vector(b.Float(), 4)));
  const auto term = [&](uint32_t axis) {
    const Inst slope = Slope(b, type);
    return b.Binary(type.is_vector() ? Op::OpVectorTimesScalar : Op::OpFMul, slope,
                    b.Extract(position, {axis}));
  };
  const Inst across = term(0);
  return b.Binary(b.random().Coin() ? Op::OpFAdd : Op::OpFSub, across, term(1));
}

bool Generate(ProbeBuilder& b) {
  Random& random = b.random();
  const Type type = b.Vector(b.Float(), random.Percent(30) ? random.Between(2, 4) : 1);
  Inst value = Plane(b, type);
  if (random.Percent(25)) {
    // The quad parts, and gets the same value by both paths.
    const Inst variable = b.Local(b.Null(type));
    const auto assign = [&] { b.Store(variable, value); };
    b.If(DivergentCondition(b), assign, assign);
    value = b.Load(variable);
  }
  if (random.Percent(25)) value = b.Emit(Op::OpFNegate, type, {value});
  for (uint32_t count = random.Between(1, 2); count > 0; --count) {
    const Op op = random.Pick(std::array{Op::OpDPdx, Op::OpDPdy, Op::OpFwidth});
    const auto in_callee = [&](absl::Span<const Inst> parameters) {
      b.Emit(Op::OpReturnValue, {b.Emit(op, type, {parameters[0]})});
    };
    const Inst derivative = random.Percent(25) ? b.Call(b.Define(type, {type}, in_callee), {value})
                                               : b.Emit(op, type, {value});
    const uint32_t draw = random.Below(5);
    if (draw < 2) {
      b.If(DivergentCondition(b), [&] { b.Observe(derivative); });
    } else if (draw == 2) {
      b.Repeat(b.HiddenBelow(b.Uint(), 3), [&](Inst) { b.Observe(derivative); });
    } else {
      b.Observe(derivative);
    }
  }
  return true;
}

const RegisterGenerator kGenerator({
    .name = "derivatives",
    .summary = "Exact derivatives, used where only a part of the quad goes.",
    .family = "invocations",
    .weight = 3,
    .suits = [](const Features& features) { return !features.is_compute(); },
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
