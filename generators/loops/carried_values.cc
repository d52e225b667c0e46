// for (i = 0; t = a + b, i < n; ++i, b = a) { a += 3; if (a == c) break; ... }
// observe(a, b, t);
//
// Values that go round a loop: counters, sums, and copies that lag or change places. They are
// updated in every part of the loop, and used after each of its exits.

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "generators/loops/loop.h"

namespace morph::generator::loops {
namespace {

Type DrawCarriedType(ProbeBuilder& b) {
  Random& random = b.random();
  const uint32_t draw = random.Below(100);
  if (draw < 60) return b.Uint();
  if (draw < 66) return b.Bool();
  if (draw < 78) return b.Float(random.Pick(b.features().float_widths));
  if (draw < 86) return b.Vector(b.Uint(), 2);
  const uint32_t width = random.Pick(b.features().int_widths);
  return b.Integer(width, random.Coin());
}

class CarriedValues {
 public:
  CarriedValues(ProbeBuilder& b, Body body)
      : b_(b),
        random_(b.random()),
        type_(DrawCarriedType(b)),
        plan_(DrawPlan(b, random_.Percent(80) ? Counter::kPlain : Counter::kAny, body, 0, 7)),
        loop_(b, plan_),
        log_(b) {}

  void Emit() {
    for (uint32_t count = random_.Between(2, 4); count > 0; --count) {
      variables_.push_back(b_.Local(random_.Percent(60) ? b_.Hidden(type_) : Number()));
    }
    const bool has_jumps = plan_.body == Body::kJumps;
    Parts parts = {.body = [&] { EmitBody(); }};
    if (Draws(b_, Oddity::kWorkBeforeTest, 65)) parts.first = [&] { EmitFirst(); };
    if (random_.Percent(40)) parts.last = [&] { Statement(); };
    if (has_jumps && random_.Percent(25)) parts.leaves = [&] { return Condition(); };
    loop_.Emit(parts);

    for (Inst variable : variables_) b_.Observe(b_.Load(variable));
    for (Inst value : used_after_) b_.Observe(value);
    if (random_.Coin()) log_.Add(loop_.Count());
    log_.Observe();
  }

 private:
  Inst Any() { return random_.Pick(variables_); }
  Inst Number() { return b_.Number(type_, random_.Below(type_.is_bool() ? 2 : 12)); }
  // Null unless it can have the variables' type.
  Inst CounterAsValue() {
    const bool fits = type_.is_int() && plan_.type.is_int() && plan_.type.width() == type_.width();
    return fits ? b_.Bitcast(type_, loop_.Count()) : b_.none();
  }

  // Floats grow only by constants, and so stay exact.
  Inst Plus(Inst x, Inst y) {
    if (type_.is_bool()) return b_.Binary(Op::OpLogicalNotEqual, x, y);
    if (type_.is_float()) return b_.Binary(Op::OpFAdd, x, Number());
    return b_.Binary(random_.Percent(80) ? Op::OpIAdd : Op::OpISub, x, y);
  }

  Inst Stepped(Inst x) { return Plus(x, Number()); }

  // As a rule it holds on some iterations only.
  Inst Condition() {
    if (type_.is_bool() && random_.Coin()) return b_.Load(Any());
    if (type_.is_int() && random_.Percent(40)) {
      const Inst low = With(b_, Op::OpBitwiseAnd, b_.Load(Any()), 3);
      return With(b_, Op::OpIEqual, low, random_.Below(4));
    }
    const auto met = [&](uint32_t row, uint32_t) { return random_.Pick(plan_.runs[row].values); };
    const Inst limit =
        random_.Coin() ? b_.Constant(plan_.type, met(0, 0)) : b_.Hidden(plan_.type, met);
    const Op equal = plan_.type.is_float() ? Op::OpFOrdEqual : Op::OpIEqual;
    return b_.Compare(random_.Coin() ? equal : plan_.stays->Inverse().opcode, loop_.Count(), limit);
  }

  // Gives the value that it stores, or one that it overwrites.
  Inst Assign() {
    random_.Shuffle(variables_);
    const Inst target = variables_[0], other = variables_[1];
    const Inst old = b_.Load(target);
    Inst value = b_.none();
    switch (random_.Below(10)) {
      case 0:
      case 1: {
        // A rotation, or a queue that a new value enters.
        const uint32_t length = random_.Between(2, variables_.size());
        value = b_.Load(other);
        for (uint32_t i = 2; i < length; ++i) b_.Store(variables_[i - 1], b_.Load(variables_[i]));
        b_.Store(variables_[length - 1], random_.Coin() ? old : Plus(old, value));
        break;
      }
      case 2:
        value = b_.Load(other);
        b_.Store(other, Stepped(value));
        break;
      case 3:
        value = CounterAsValue();
        break;
      case 4:
        if (const Inst counter = CounterAsValue()) value = Plus(old, counter);
        break;
      case 5:
        value = Plus(old, b_.Load(other));
        break;
      case 6:
        value = random_.Coin() ? Number() : b_.Load(other);
        break;
      case 7:
        if (type_.is_scalar()) value = b_.Emit(Op::OpSelect, type_, {Condition(), Number(), old});
        break;
      default:
        break;
    }
    if (!value) value = Stepped(old);
    b_.Store(target, value);
    return random_.Coin() ? old : value;
  }

  Inst Statement() {
    const Inst value = Assign();
    if (random_.Percent(45)) log_.Add(value);
    if (random_.Percent(10)) b_.Observe(value);
    return value;
  }

  void EmitFirst() {
    // With no store here, a pass may still take the loop for one that tests first.
    const Inst value = random_.Percent(35) ? Stepped(b_.Load(Any())) : Statement();
    used_after_.push_back(value);
  }

  void EmitBody() {
    const uint32_t count = random_.Between(1, 3), jump_at = random_.Below(count);
    for (uint32_t i = 0; i < count; ++i) {
      if (plan_.body == Body::kJumps && i == jump_at) Jump();
      if (plan_.body == Body::kOneBlock || random_.Coin()) {
        const Inst value = Statement();
        const bool dominates_exit = !plan_.is_tested_first() && plan_.body != Body::kJumps;
        if (dominates_exit && random_.Coin()) used_after_.push_back(value);
      } else if (random_.Coin()) {
        b_.If(Condition(), [&] { Statement(); });
      } else {
        b_.If(Condition(), [&] { Statement(); }, [&] { Assign(); });
      }
    }
  }

  void Jump() {
    std::function<void()> on_the_way;
    if (random_.Coin()) on_the_way = [&] { Assign(); };
    const bool breaks = random_.Percent(75);
    if (breaks) loop_.BreakIf(Condition(), on_the_way);
    if (!breaks || random_.Percent(15)) loop_.ContinueIf(Condition(), on_the_way);
  }

  ProbeBuilder& b_;
  Random& random_;
  const Type type_;
  const Plan plan_;
  Loop loop_;
  Log log_;
  std::vector<Inst> variables_, used_after_;
};

bool Generate(ProbeBuilder& b) {
  const Body body = b.random().Pick(std::array{Body::kOneBlock, Body::kBranches, Body::kJumps});
  HereOrInFunction(b, [&] { CarriedValues(b, body).Emit(); });
  return true;
}

const RegisterGenerator kGenerator({
    .name = "carried_values",
    .summary = "Counters, sums and lagging copies that go round a loop and are used after it.",
    .family = "loops",
    .weight = 7,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator::loops
