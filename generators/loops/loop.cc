#include "generators/loops/loop.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <numeric>
#include <utility>
#include <vector>

namespace morph::generator::loops {
namespace {

using spv::LoopControlMask;
using spv::StorageClass;

void Do(const std::function<void()>& part) {
  if (part) part();
}

// The comparison that gives the same with its operands exchanged.
Comparison Mirror(const Comparison& comparison) {
  constexpr uint32_t kBoth = Comparison::kLess | Comparison::kGreater;
  const uint32_t sides = comparison.outcomes & kBoth;
  if (sides == 0 || sides == kBoth) return comparison;
  return *std::ranges::find_if(Comparison::All(), [&](const Comparison& other) {
    return other.domain == comparison.domain && other.outcomes == (comparison.outcomes ^ kBoth);
  });
}

}  // namespace

Loop::Loop(ProbeBuilder& b, const Plan& plan)
    : b_(b), plan_(plan), start_(b.none()), step_(b.none()), bound_(b.none()), variable_(b.none()) {
  const auto either_sign = [&] {
    const bool is_other =
        plan.type.is_int() && plan.step_op != Op::OpUDiv && Draws(b, Oddity::kOtherSign, 8);
    return is_other ? b.Integer(plan.type.width(), !plan.type.is_signed()) : plan.type;
  };
  start_ = Value(plan.start, &Run::start, plan.type);
  step_ = Value(plan.step, &Run::step, either_sign());
  bound_ = Value(plan.bound, &Run::bound, either_sign());
  if (plan.counter != Counter::kPlain && plan.step_op != Op::OpFMul && b.random().Percent(8)) {
    lanes_ = b.random().Between(2, 4);
    lane_ = b.random().Below(lanes_);
    start_ = InLanes(start_);
    step_ = InLanes(step_);
  }
  variable_ = b.Variable(StorageClass::Function, start_.type());
}

Inst Loop::Value(Source source, uint64_t Run::* field, Type type) {
  const uint64_t first = plan_.runs[0].*field;
  if (source == Source::kSpecialized) return b_.Specialized(type, plan_.runs[1].*field, first);
  if (source == Source::kConstant) {
    return first == 0 && b_.random().Percent(5) ? b_.Null(type) : b_.Constant(type, first);
  }
  const Inst hidden =
      b_.Hidden(type, [&](uint32_t row, uint32_t) { return plan_.runs[row].*field; });
  if (type.is_float() || !b_.random().Percent(20)) return hidden;
  // A limit that changes nothing, from which a compiler may infer the most trips.
  const Comparison& less = *Comparison::Of(type.is_signed() ? Op::OpSLessThan : Op::OpULessThan);
  uint64_t most = first;
  for (const Run& run : plan_.runs) {
    if (less.Holds(most, run.*field, type)) most = run.*field;
  }
  return b_.Binary(type.is_signed() ? GLSLstd450SMin : GLSLstd450UMin, hidden,
                   b_.Constant(type, most));
}

Inst Loop::InLanes(Inst value) {
  SmallVector<Inst> lanes;
  for (uint32_t i = 0; i < lanes_; ++i) {
    lanes.push_back(i == lane_ ? value : b_.Number(value.type(), b_.random().Between(1, 7)));
  }
  const Type type = b_.Vector(value.type(), lanes_);
  return value.IsFixedConstant()
             ? b_.Composite(type, lanes)
             : b_.Emit(Op::OpCompositeConstruct, type, Args(lanes.begin(), lanes.end()));
}

void Loop::Override(Inst start, Inst bound) {
  follows_plan_ = false;
  if (start) start_ = b_.Bitcast(plan_.type, start);
  if (bound) bound_ = bound;
}

Inst Loop::Count() {
  const Inst counter = b_.Load(variable_);
  return lanes_ == 1 ? counter : b_.Extract(counter, {lane_});
}

Inst Loop::Next() {
  const Inst counter = b_.Load(variable_);
  const Inst next = b_.Emit(plan_.step_op, counter.type(),
                            plan_.is_step_on_left ? Args{step_, counter} : Args{counter, step_});
  if (!Draws(b_, Oddity::kDecoration, 15)) return next;
  if (plan_.type.is_float()) {
    b_.Decorate(next, spv::Decoration::NoContraction);
  } else if (plan_.counter == Counter::kPlain && b_.features().version >= Version(1, 4)) {
    b_.Decorate(next, spv::Decoration::NoSignedWrap);
  }
  return next;
}

void Loop::Step() { b_.Store(variable_, Next()); }

Inst Loop::Test(Inst counter, const Parts& parts) {
  if (lanes_ > 1) counter = b_.Extract(counter, {lane_});
  if (plan_.tested == Tested::kCounterPlusTwo) {
    counter = b_.Binary(Op::OpIAdd, counter, b_.Constant(plan_.type, 2));
  }
  const bool is_negated =
      Draws(b_, Oddity::kUnusualTest, plan_.counter == Counter::kPlain ? 5 : 15);
  const Comparison& comparison =
      plan_.exits_on_true != is_negated ? plan_.stays->Inverse() : *plan_.stays;
  Inst test = plan_.is_counter_on_right ? b_.Compare(Mirror(comparison).opcode, bound_, counter)
                                        : b_.Compare(comparison.opcode, counter, bound_);
  if (is_negated) test = b_.Emit(Op::OpLogicalNot, b_.Bool(), {test});
  if (!parts.leaves) return test;
  const Inst leaves = parts.leaves();
  if (plan_.exits_on_true) return b_.Binary(Op::OpLogicalOr, test, leaves);
  return b_.Binary(Op::OpLogicalAnd, test, b_.Emit(Op::OpLogicalNot, b_.Bool(), {leaves}));
}

// The specification does not say whether a last pass that only tests is an iteration, so what is
// claimed here holds either way.
void Loop::DeclareMerge() {
  Random& random = b_.random();
  LoopControlMask control = Draws(b_, Oddity::kUnroll, 75) ? LoopControlMask::Unroll
                            : random.Percent(25)           ? LoopControlMask::DontUnroll
                                                           : LoopControlMask::MaskNone;
  Args operands = {merge_, continue_, Literal(0)};
  if (b_.features().version >= Version(1, 4) && random.Percent(30)) {
    const bool may_unroll = control != LoopControlMask::DontUnroll;
    const bool is_exact = follows_plan_ && plan_.body != Body::kJumps;
    size_t least = plan_.runs[0].values.size(), most = 0, divisor = 0;
    for (const Run& run : plan_.runs) {
      least = std::min(least, run.values.size());
      most = std::max(most, run.values.size());
      divisor = std::gcd(divisor, run.values.size());
    }
    const auto offer = [&](bool is_allowed, LoopControlMask bit, size_t literal) {
      if (!is_allowed || !random.Percent(40)) return;
      control = control | bit;
      operands.emplace_back(Literal(literal));
    };
    offer(is_exact, LoopControlMask::MinIterations, least - 1);
    offer(follows_plan_, LoopControlMask::MaxIterations, most);
    offer(is_exact, LoopControlMask::IterationMultiple,
          plan_.test_at >= TestAt::kBackEdge ? divisor : 1);
    offer(may_unroll, LoopControlMask::PeelCount, random.Between(1, 3));
    offer(may_unroll, LoopControlMask::PartialCount, random.Between(2, 4));
  }
  operands[2] = Literal(control);
  b_.Emit(Op::OpLoopMerge, operands);
}

void Loop::BranchOn(Inst test, Label onward) {
  b_.Emit(Op::OpBranchConditional,
          plan_.exits_on_true ? Args{test, merge_, onward} : Args{test, onward, merge_});
}

void Loop::Emit(const Parts& parts) {
  const Label header = b_.NewLabel();
  continue_ = plan_.test_at == TestAt::kOnlyBlock ? header : b_.NewLabel();
  merge_ = b_.NewLabel();
  b_.Store(variable_, start_);
  b_.Branch(header);
  b_.Begin(header);
  if (plan_.test_at >= TestAt::kBackEdge) {
    EmitTestedOnBackEdge(parts, header);
  } else {
    EmitTestedInside(parts, header);
  }
  b_.Begin(merge_);
}

void Loop::EmitTestedInside(const Parts& parts, Label header) {
  Random& random = b_.random();
  const bool is_first_in_header =
      plan_.test_at == TestAt::kHeader || (plan_.test_at != TestAt::kMiddle && random.Coin());
  if (is_first_in_header) Do(parts.first);
  if (plan_.test_at != TestAt::kHeader) {
    const Label next = b_.NewLabel();
    DeclareMerge();
    b_.Branch(next);
    b_.Begin(next);
  }
  if (!is_first_in_header) Do(parts.first);
  if (!plan_.is_tested_first()) Do(parts.body);

  const Inst tested = plan_.tested == Tested::kNext ? Next() : b_.Load(variable_);
  const Inst test = Test(tested, parts);
  if (plan_.test_at == TestAt::kHeader) DeclareMerge();
  const bool has_body_block = plan_.is_tested_first() && (plan_.body == Body::kJumps ||
                                                          !Draws(b_, Oddity::kBodyInContinue, 15));
  if (plan_.test_at == TestAt::kMiddle && random.Coin()) {
    const auto leave = [&] { b_.Branch(merge_); };
    if (plan_.exits_on_true) {
      b_.If(test, leave);
    } else {
      b_.If(test, [] {}, leave);
    }
  } else {
    const Label onward = has_body_block ? b_.NewLabel() : continue_;
    BranchOn(test, onward);
    if (has_body_block) b_.Begin(onward);
  }
  if (has_body_block) Do(parts.body);
  if (b_.is_block_open()) b_.Branch(continue_);

  b_.Begin(continue_);
  if (plan_.is_tested_first() && !has_body_block) Do(parts.body);
  Do(parts.last);
  if (plan_.tested == Tested::kNext && random.Coin()) {
    b_.Store(variable_, tested);
  } else {
    Step();
  }
  b_.Branch(header);
}

void Loop::EmitTestedOnBackEdge(const Parts& parts, Label header) {
  const bool is_one_block = plan_.test_at == TestAt::kOnlyBlock;
  Do(parts.first);
  if (is_one_block) {
    Do(parts.body);
  } else {
    const Label body = b_.NewLabel();
    DeclareMerge();
    b_.Branch(body);
    b_.Begin(body);
    Do(parts.body);
    b_.Branch(continue_);
    b_.Begin(continue_);
  }
  Do(parts.last);
  if (plan_.tested == Tested::kNext) Step();
  const Inst tested = b_.Load(variable_);
  if (plan_.tested != Tested::kNext) Step();
  const Inst test = Test(tested, parts);
  if (is_one_block) DeclareMerge();
  BranchOn(test, header);
}

void Loop::JumpIf(Inst condition, Label target, const std::function<void()>& on_the_way) {
  if (!on_the_way && b_.random().Coin()) {
    const Label onward = b_.NewLabel();
    b_.Emit(Op::OpBranchConditional, {condition, target, onward});
    b_.Begin(onward);
    return;
  }
  b_.If(condition, [&] {
    Do(on_the_way);
    b_.Branch(target);
  });
}

void Loop::BreakIf(Inst condition, const std::function<void()>& on_the_way) {
  JumpIf(condition, merge_, on_the_way);
}

void Loop::ContinueIf(Inst condition, const std::function<void()>& on_the_way) {
  JumpIf(condition, continue_, on_the_way);
}

Log::Log(ProbeBuilder& b) : b_(b), pointer_(b.none()) {
  const uint32_t draw = b.random().Below(100);
  if (draw < 15) {
    pointer_ = b.OutputWord();
    return;
  }
  pointer_ = b.Variable(draw < 23 ? StorageClass::Private : StorageClass::Function, b.Uint());
  b.Store(pointer_, b.random().Coin() ? b.U32(1) : b.Hidden(b.Uint()));
}

void Log::Add(Inst value) {
  const Type type = value.type();
  for (uint32_t i = 0; i < type.component_count(); ++i) Add(b_.Extract(value, {i}));
  if (type.is_vector()) return;
  if (type.is_float()) {
    const Inst quarters = b_.Binary(Op::OpFMul, value, b_.Number(type, 4));
    value = b_.Emit(Op::OpConvertFToS, b_.Int(), {quarters});
  }
  const bool is_word = value.type().is_int() && value.type().width() == 32;
  for (Inst word : is_word ? SmallVector<Inst>{value} : b_.ToWords(value)) {
    const Inst before = b_.Load(pointer_);
    b_.Store(pointer_, b_.Binary(Op::OpIAdd, With(b_, Op::OpIMul, before, 31), word));
  }
}

Inst With(ProbeBuilder& b, Op op, Inst x, uint64_t bits) {
  const Inst constant = b.Constant(x.type(), bits);
  return Comparison::Of(op) ? b.Compare(op, x, constant) : b.Binary(op, x, constant);
}

Inst Affine(ProbeBuilder& b, Type type, std::vector<Term> terms, int64_t constant) {
  Random& random = b.random();
  const auto number = [&](int64_t value) { return b.Constant(type, value); };
  const auto commuted = [&](Op op, Inst x, Inst y) {
    return b.Emit(op, type, random.Percent(30) ? Args{y, x} : Args{x, y});
  };
  std::erase_if(terms, [&](const Term& term) { return term.factor == 0 && random.Percent(90); });
  if (!terms.empty() && random.Percent(15)) {
    // (x + 1) * factor, or x * (factor - 1) + x.
    Term& term = terms[0];
    if (random.Coin()) {
      term.value = commuted(Op::OpIAdd, term.value, number(1));
      constant -= term.factor;
    } else {
      --term.factor;
      terms.push_back({term.value, 1});
    }
  }
  if (constant != 0 || terms.empty()) terms.push_back({b.none(), constant});
  if (random.Percent(35)) random.Shuffle(terms);

  Inst sum = b.none();
  for (auto [value, factor] : terms) {
    const bool subtracts = sum && factor < 0 && random.Percent(75);
    if (subtracts) factor = -factor;
    if (!value) {
      value = number(factor);
    } else if (factor == -1 && random.Coin()) {
      value = b.Emit(Op::OpSNegate, type, {value});
    } else if (factor != 1) {
      value = commuted(Op::OpIMul, value, number(factor));
    }
    sum = sum ? b.Emit(subtracts ? Op::OpISub : Op::OpIAdd, type, {sum, value}) : value;
  }
  return sum;
}

Inst DistinctConstants(ProbeBuilder& b, Type array) {
  if (array.is_scalar()) return b.U32(b.random().Between(100, 1 << 24));
  SmallVector<Inst> elements;
  for (uint32_t i = 0; i < array.component_count(); ++i) {
    elements.push_back(DistinctConstants(b, array.component(i)));
  }
  return b.Composite(array, elements);
}

void HereOrInFunction(ProbeBuilder& b, absl::FunctionRef<void()> code) {
  if (b.random().Coin()) {
    code();
  } else {
    b.Call(b.Define(b.Void(), {}, [&](auto) { code(); }));
  }
}

}  // namespace morph::generator::loops
