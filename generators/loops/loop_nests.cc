// for (i = 0; i < 4; ++i) for (j = i; j < 5; ++j) log(2 * i + j);
//
// Two or three loops in one another. An inner one may start or end at an outer counter, go on from
// where it last stopped, or break out of both, and what it leaves is used in the outer one.

#include <array>
#include <cstdint>
#include <vector>

#include "generators/loops/loop.h"

namespace morph::generator::loops {
namespace {

// The signed inequality that ends the loop from any small start, at any small bound.
const Comparison* SafeComparison(const Plan& plan, bool is_strict) {
  const bool is_step_positive = static_cast<int32_t>(plan.runs[0].step) > 0;
  if (is_step_positive == (plan.step_op == Op::OpIAdd)) {
    return Comparison::Of(is_strict ? Op::OpSLessThan : Op::OpSLessThanEqual);
  }
  return Comparison::Of(is_strict ? Op::OpSGreaterThan : Op::OpSGreaterThanEqual);
}

class Nest {
 public:
  explicit Nest(ProbeBuilder& b)
      : b_(b),
        random_(b.random()),
        depth_(random_.Percent(20) ? 3 : 2),
        log_(b),
        carried_(random_.Coin() ? b.Local(b.U32(random_.Below(4))) : b.none()),
        is_done_(random_.Percent(15) ? b.Local(b.Number(b.Bool(), 0)) : b.none()) {}

  void Emit() {
    EmitLoop();
    if (carried_) log_.Add(b_.Load(carried_));
    log_.Observe();
  }

 private:
  void EmitLoop() {
    const bool is_innermost = loops_.size() + 1 == depth_;
    const bool has_jumps = is_done_ || random_.Percent(20);
    const Body body = has_jumps ? Body::kJumps : is_innermost ? Body::kOneBlock : Body::kBranches;
    Plan plan = DrawPlan(b_, Counter::kPlain, body, 1, depth_ == 2 ? 4 : 3);
    const bool is_dependent = !loops_.empty() && random_.Percent(55);
    if (is_dependent) plan.stays = SafeComparison(plan, random_.Percent(65));
    Loop loop(b_, plan);
    const Inst resumed = is_dependent ? Depend(loop, plan) : b_.none();

    loops_.push_back(&loop);
    loop.Emit({.body = [&] {
      if (has_jumps && random_.Coin()) Jump(plan);
      if (is_innermost) return Work();
      if (random_.Percent(30)) Work();
      EmitLoop();
      if (is_done_) loop.BreakIf(b_.Load(is_done_));
      if (depth_ == 2 && random_.Percent(15)) EmitLoop();
      if (random_.Percent(40)) Work();
      if (has_jumps && random_.Coin()) Jump(plan);
    }});
    loops_.pop_back();
    if (resumed) b_.Store(resumed, loop.Count());
    if (random_.Percent(35)) log_.Add(loop.Count());
  }

  // Gives the variable that the loop starts from, if it is to go on from where it stopped.
  Inst Depend(Loop& loop, const Plan& plan) {
    const Inst outer = random_.Pick(loops_)->Count();
    const auto near_outer = [&] {
      return Affine(b_, plan.type, {{outer, 1}}, random_.Pick(std::array{0, 0, 0, 1, -1, 2}));
    };
    const uint32_t draw = random_.Below(100);
    if (draw < 15) {
      const Inst resumed = b_.Variable(spv::StorageClass::Function, plan.type,
                                       b_.Constant(plan.type, plan.runs[0].start));
      loop.Override(b_.Load(resumed), outer);
      return resumed;
    }
    const Inst start = draw < 60 ? near_outer() : b_.none();
    loop.Override(start, draw >= 50 ? near_outer() : b_.none());
    return b_.none();
  }

  void Work() {
    if (carried_ && random_.Percent(60)) {
      // A constant from an inner loop reaches the outer one only if that loop ran.
      const Inst number = b_.U32(random_.Between(4, 30));
      b_.Store(carried_,
               random_.Percent(40) ? number : b_.Binary(Op::OpIAdd, b_.Load(carried_), number));
      if (random_.Coin()) return log_.Add(b_.Load(carried_));
    }
    std::vector<Term> terms;
    terms.reserve(loops_.size());
    for (Loop* loop : loops_) {
      terms.push_back({loop->Count(), random_.Pick(std::array{1, 1, 2, 5, -1, -3})});
    }
    if (terms.size() > 1 && random_.Percent(15)) {
      terms[0].value = b_.Binary(Op::OpIMul, terms[0].value, terms[1].value);
    }
    const Inst sum = Affine(b_, b_.Int(), terms, random_.Below(3));
    if (loops_.size() == depth_ || random_.Percent(60)) return log_.Add(sum);
    const Inst limit = b_.Constant(b_.Int(), random_.Below(6));
    b_.If(b_.Compare(Op::OpSLessThan, sum, limit), [&] { log_.Mark(); });
  }

  void Jump(const Plan& plan) {
    Loop& loop = *loops_.back();
    const uint32_t draw = random_.Below(100);
    Inst condition = b_.Number(b_.Bool(), 0);
    if (draw >= 20) {
      const Inst other = draw < 60 && loops_.size() > 1
                             ? loops_[0]->Count()
                             : b_.Constant(plan.type, plan.runs[0].values.back());
      condition = b_.Compare(Op::OpIEqual, loop.Count(), other);
    }
    if (is_done_) {
      loop.BreakIf(condition, [&] { b_.Store(is_done_, b_.Number(b_.Bool(), 1)); });
    } else if (random_.Coin()) {
      loop.BreakIf(condition);
    } else {
      loop.ContinueIf(condition);
    }
  }

  ProbeBuilder& b_;
  Random& random_;
  const uint32_t depth_;
  Log log_;
  // Variables, each of which may be null.
  const Inst carried_, is_done_;
  // Those that are open, from the outermost.
  std::vector<Loop*> loops_;
};

bool Generate(ProbeBuilder& b) {
  HereOrInFunction(b, [&] { Nest(b).Emit(); });
  return true;
}

const RegisterGenerator kGenerator({
    .name = "loop_nests",
    .summary = "Loops in loops, whose ranges may depend on the outer counters.",
    .family = "loops",
    .weight = 3,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator::loops
