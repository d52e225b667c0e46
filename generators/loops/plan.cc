#include "generators/loops/plan.h"

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "core/semantics/cell.h"
#include "core/semantics/real.h"

namespace morph::generator::loops {
namespace {

using semantics::FloatFromBits;
using semantics::Mask;
using semantics::SignExtend;

constexpr uint32_t kAttempts = 12;

constexpr Op kScalings[] = {Op::OpIMul, Op::OpShiftLeftLogical, Op::OpShiftRightLogical,
                            Op::OpShiftRightArithmetic, Op::OpUDiv};

bool IsAddition(Op op) { return op == Op::OpIAdd || op == Op::OpISub; }

// Floats are small multiples of a quarter, so that every sum is exact. Nothing if that is lost.
std::optional<uint64_t> Apply(Op op, Type type, uint64_t x, uint64_t y) {
  const uint32_t width = type.width();
  if (type.is_float()) {
    const double p = FloatFromBits(x, width), q = FloatFromBits(y, width);
    const double result = op == Op::OpFAdd ? p + q : op == Op::OpFSub ? p - q : p * q;
    if (std::abs(result) > 128 || std::fmod(result, 0.25) != 0) return std::nullopt;
    return FloatBits(result, width);
  }
  switch (op) {
    case Op::OpIAdd:
      return (x + y) & Mask(width);
    case Op::OpISub:
      return (x - y) & Mask(width);
    case Op::OpIMul:
      return (x * y) & Mask(width);
    case Op::OpShiftLeftLogical:
      return (x << y) & Mask(width);
    case Op::OpShiftRightLogical:
      return x >> y;
    case Op::OpShiftRightArithmetic:
      return (SignExtend(x, width) >> y) & Mask(width);
    default:
      return x / y;
  }
}

std::optional<uint64_t> Next(const Plan& plan, const Run& run, uint64_t value) {
  return plan.is_step_on_left ? Apply(plan.step_op, plan.type, run.step, value)
                              : Apply(plan.step_op, plan.type, value, run.step);
}

// What is compared with the bound in the first `count` tests, or in fewer if a float is inexact.
std::vector<uint64_t> Trace(const Plan& plan, Run& run, uint32_t count) {
  std::vector<uint64_t> tested;
  run.values.clear();
  for (uint64_t value = run.start; tested.size() < count;) {
    const std::optional<uint64_t> next = Next(plan, run, value);
    if (!next) break;
    run.values.push_back(value);
    tested.push_back(plan.tested == Tested::kCounter ? value
                     : plan.tested == Tested::kNext  ? *next
                                                     : (value + 2) & Mask(plan.type.width()));
    value = *next;
  }
  return tested;
}

// Fills in the values. False unless the back edge is taken from `least` to `most` times.
bool Simulate(const Plan& plan, Run& run, uint32_t least, uint32_t most) {
  const std::vector<uint64_t> tested = Trace(plan, run, most + 1);
  for (uint32_t trips = 0; trips < tested.size(); ++trips) {
    if (plan.stays->Holds(tested[trips], run.bound, plan.type)) continue;
    run.values.resize(trips + 1);
    return trips >= least;
  }
  return false;
}

uint64_t Quarters(Type type, int count) { return FloatBits(count / 4.0, type.width()); }

uint64_t DrawStep(ProbeBuilder& b, const Plan& plan) {
  Random& random = b.random();
  if (plan.step_op == Op::OpFMul) return Quarters(plan.type, random.Pick(std::array{2, 8, -8}));
  if (plan.type.is_float()) return Quarters(plan.type, random.Pick(std::array{4, 4, 1, 2, 6, -4}));
  const uint64_t mask = Mask(plan.type.width());
  if (plan.step_op == Op::OpIMul) return random.Pick(std::array{2, 2, 3, 5, -1, -2}) & mask;
  if (plan.step_op == Op::OpUDiv) return random.Between(2, 5);
  if (!IsAddition(plan.step_op)) return random.Between(1, plan.counter == Counter::kAny ? 2 : 7);
  uint64_t step = random.Pick(std::array{1, 1, 1, 1, 1, 2, 2, 3});
  if (plan.counter != Counter::kPlain && random.Percent(30)) step = random.Below(9);
  if (plan.counter == Counter::kExtreme && random.Percent(30)) {
    step = (mask >> random.Between(1, 4)) + step;
  }
  return Draws(b, Oddity::kNegativeStep, 20) ? -step & mask : step;
}

uint64_t DrawStart(Random& random, const Plan& plan, uint64_t step, uint32_t trips) {
  if (plan.type.is_float()) {
    return Quarters(plan.type, (static_cast<int>(random.Below(17)) - 6) << random.Below(3));
  }
  const uint32_t width = plan.type.width();
  const uint64_t mask = Mask(width), sign = mask / 2 + 1;
  if (!IsAddition(plan.step_op)) {
    if (plan.counter == Counter::kExtreme) return DrawEdge(random, plan.type);
    const bool grows = plan.step_op == Op::OpIMul || plan.step_op == Op::OpShiftLeftLogical;
    const uint64_t size = random.Between(1, grows ? 5 : 127);
    return random.Percent(20) ? -size & mask : size;
  }
  const uint64_t distance = (plan.step_op == Op::OpIAdd ? step : -step) * trips;
  if (plan.counter == Counter::kExtreme) {
    // A 64-bit counter is also taken across the ends of 32 bits.
    const uint64_t low_end = width == 64 ? uint64_t{1} << random.Between(31, 32) : sign;
    const uint64_t edge = random.Pick(std::array<uint64_t, 4>{0, 0, sign, low_end});
    const uint64_t before_edge = random.Pick(std::array<uint64_t, 4>{0, distance, distance, step});
    return (edge - before_edge + random.Below(5) - 2) & mask;
  }
  uint64_t lowest = random.Coin() ? 0 : random.Below(4);
  if (plan.type.is_signed() && random.Percent(25)) lowest -= random.Between(1, 4);
  return (SignExtend(distance, width) < 0 ? lowest - distance : lowest) & mask;
}

// One that the counter meets, or passes by, after about so many trips.
uint64_t DrawBound(Random& random, const Plan& plan, Run& run, uint32_t trips) {
  const std::vector<uint64_t> tested = Trace(plan, run, trips + 1);
  if (tested.empty()) return run.start;
  const int miss = random.Pick(std::array{0, 0, 0, 1, -1});
  if (plan.type.is_float()) {
    return Apply(Op::OpFAdd, plan.type, tested.back(), Quarters(plan.type, miss)).value_or(0);
  }
  return (tested.back() + miss) & Mask(plan.type.width());
}

const Comparison* DrawComparison(ProbeBuilder& b, const Plan& plan, uint64_t step) {
  using enum Comparison::Domain;
  const bool is_signed = plan.type.is_signed() != Draws(b, Oddity::kOtherSign, 25);
  const bool rises = (SignExtend(step, plan.type.width()) > 0) == (plan.step_op == Op::OpIAdd);
  const uint32_t towards = rises ? Comparison::kLess : Comparison::kGreater;
  const uint32_t equalities = Draws(b, Oddity::kUnusualTest, 100) ? 2 : 0;
  std::vector<const Comparison*> choices;
  for (const Comparison& one : Comparison::All()) {
    if (!one.Takes(plan.type) || one.domain == (is_signed ? kUnsigned : kSigned)) continue;
    if (plan.counter != Counter::kPlain) {
      choices.push_back(&one);
    } else if (one.outcomes & towards) {
      const uint32_t inequalities = one.outcomes == towards ? 6 : 3;
      choices.insert(choices.end(), one.domain == kAnyInteger ? equalities : inequalities, &one);
    }
  }
  return b.random().Pick(choices);
}

Type DrawType(ProbeBuilder& b, Counter counter) {
  Random& random = b.random();
  const bool is_any_width = counter != Counter::kPlain && Draws(b, Oddity::kOtherWidth, 70);
  if (counter == Counter::kAny && random.Percent(18)) {
    return b.Float(is_any_width ? random.Pick(b.features().float_widths) : 32);
  }
  const uint32_t width = is_any_width ? random.Pick(b.features().int_widths) : 32;
  return b.Integer(width, random.Coin());
}

Op DrawStepOp(Random& random, const Plan& plan) {
  if (plan.type.is_float()) {
    return random.Pick(std::array{Op::OpFAdd, Op::OpFAdd, Op::OpFSub, Op::OpFMul});
  }
  if (plan.counter != Counter::kPlain && random.Percent(20)) {
    const Op op = random.Pick(kScalings);
    if (op != Op::OpUDiv || !plan.type.is_signed()) return op;
  }
  return random.Percent(70) ? Op::OpIAdd : Op::OpISub;
}

TestAt DrawTestAt(ProbeBuilder& b, Body body) {
  using enum TestAt;
  if (!Draws(b, Oddity::kLateTest, 50)) {
    return Draws(b, Oddity::kUnusualTest, 60) ? kHeader : kAfterHeader;
  }
  const TestAt at =
      b.random().Pick(std::array{kMiddle, kMiddle, kAfterBody, kBackEdge, kOnlyBlock});
  if (at == kOnlyBlock && body != Body::kOneBlock) return kBackEdge;
  // A continue would skip that test.
  return at == kAfterBody && body == Body::kJumps ? kMiddle : at;
}

// Each departure from the textbook loop is rare enough that many loops have only one.
Plan DrawShape(ProbeBuilder& b, Counter counter, Body body) {
  Random& random = b.random();
  const bool is_plain = counter == Counter::kPlain;
  Plan plan = {counter, body, DrawType(b, counter)};
  plan.step_op = DrawStepOp(random, plan);
  plan.test_at = DrawTestAt(b, body);
  plan.exits_on_true = Draws(b, Oddity::kExitOnTrue, is_plain ? 15 : 40);
  if (is_plain && !Draws(b, Oddity::kUnknownCount, 100)) return plan;

  const bool may_swap = plan.step_op == Op::OpIAdd || plan.step_op == Op::OpIMul ||
                        (!is_plain && (plan.step_op == Op::OpISub || plan.type.is_float()));
  plan.is_step_on_left = may_swap && random.Percent(is_plain ? 4 : 12);
  if (random.Percent(plan.test_at >= TestAt::kBackEdge ? 55 : is_plain ? 3 : 15)) {
    plan.tested = Tested::kNext;
  } else if (!is_plain && plan.type.is_int() && random.Percent(6)) {
    plan.tested = Tested::kCounterPlusTwo;
  }
  plan.is_counter_on_right = random.Percent(is_plain ? 6 : 20);
  if (random.Percent(is_plain ? 45 : 25)) plan.bound = Source::kHidden;
  if (!is_plain && random.Percent(15)) plan.start = Source::kHidden;
  if (!is_plain && random.Percent(8)) plan.step = Source::kHidden;
  if (plan.start == Source::kConstant && plan.step == Source::kConstant && plan.type.is_int() &&
      plan.type.width() == 32 && random.Percent(5)) {
    plan.bound = Source::kSpecialized;
  }
  return plan;
}

// It differs from the first in what is not constant.
Run DrawOtherRun(ProbeBuilder& b, const Plan& plan, uint32_t most) {
  for (uint32_t i = 0; i < kAttempts; ++i) {
    Run run = plan.runs[0];
    const uint32_t trips = b.random().Below(most + 1);
    if (plan.step != Source::kConstant) run.step = DrawStep(b, plan);
    if (plan.start != Source::kConstant) run.start = DrawStart(b.random(), plan, run.step, trips);
    if (plan.bound != Source::kConstant) run.bound = DrawBound(b.random(), plan, run, trips);
    if (Simulate(plan, run, i < kAttempts / 2 && trips > 0 ? 1 : 0, most)) return run;
  }
  return plan.runs[0];
}

}  // namespace

bool Draws(ProbeBuilder& b, Oddity oddity, uint32_t percent) {
  const bool is_textbook = b.ProgramRandom(100).Percent(25);
  if (is_textbook && oddity != Oddity::kUnroll) return false;
  Random of_program = b.ProgramRandom(static_cast<uint32_t>(oddity));
  return of_program.Percent(oddity == Oddity::kDecoration ? 25 : 75) && b.random().Percent(percent);
}

std::vector<int64_t> Plan::BodyValues(const Run& run) const {
  std::vector<int64_t> values;
  values.reserve(run.values.size());
  for (uint64_t value : run.values) values.push_back(SignExtend(value, type.width()));
  if (is_tested_first()) values.pop_back();
  return values;
}

Plan DrawPlan(ProbeBuilder& b, Counter counter, Body body, uint32_t least, uint32_t most) {
  Random& random = b.random();
  while (true) {
    Plan plan = DrawShape(b, counter, body);
    uint32_t trips = random.Between(least, most);
    if (trips == 0 && !Draws(b, Oddity::kNoTrips, 100)) trips = 1;
    for (uint32_t i = 0; i < kAttempts; ++i) {
      Run run = {.step = DrawStep(b, plan)};
      run.start = DrawStart(random, plan, run.step, trips);
      run.bound = DrawBound(random, plan, run, trips);
      plan.stays = DrawComparison(b, plan, run.step);
      if (!Simulate(plan, run, trips, trips == 0 ? 0 : most)) continue;
      plan.runs.push_back(std::move(run));
      while (plan.runs.size() < b.features().rows) plan.runs.push_back(DrawOtherRun(b, plan, most));
      return plan;
    }
  }
}

}  // namespace morph::generator::loops
