// for (i = 0; i < 8; ++i) if (2 * i + 1 < 5) ... else ...
//
// Conditions that change once, as a rule on the first or last iterations, which invites a compiler
// to peel those off.

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "generators/loops/loop.h"

namespace morph::generator::loops {
namespace {

constexpr Op kSignedTests[] = {Op::OpIEqual,         Op::OpINotEqual,    Op::OpSLessThan,
                               Op::OpSLessThanEqual, Op::OpSGreaterThan, Op::OpSGreaterThanEqual};
constexpr Op kUnsignedTests[] = {Op::OpIEqual,         Op::OpINotEqual,    Op::OpULessThan,
                                 Op::OpULessThanEqual, Op::OpUGreaterThan, Op::OpUGreaterThanEqual};

class PeelableLoop {
 public:
  explicit PeelableLoop(ProbeBuilder& b)
      : b_(b),
        random_(b.random()),
        plan_(DrawPlan(b, Counter::kPlain, Body::kBranches, 2, 9)),
        loop_(b, plan_),
        log_(b),
        unknown_(random_.Percent(20) ? b.HiddenBelow(plan_.type, 5) : b.none()),
        second_(random_.Percent(30) ? b.Local(b.Constant(plan_.type, 0)) : b.none()),
        flag_(random_.Percent(15) ? b.Local(b.Number(b.Bool(), 1)) : b.none()) {}

  void Emit() {
    Parts parts = {.body = [&] { EmitBody(); }};
    Inst early = b_.none();
    if (Draws(b_, Oddity::kWorkBeforeTest, 25)) {
      parts.first = [&] {
        early = Affine(b_, plan_.type, {{loop_.Count(), 3}}, 1);
        if (random_.Coin()) log_.Mark();
      };
    }
    parts.last = [&] {
      if (second_) b_.Store(second_, Affine(b_, plan_.type, {{b_.Load(second_), 1}}, 1));
      if (flag_) b_.Store(flag_, b_.Number(b_.Bool(), 0));
    };
    loop_.Emit(parts);
    if (early) log_.Add(early);
    if (random_.Percent(40)) log_.Add(loop_.Count());
    log_.Observe();
  }

 private:
  Inst Condition() {
    if (flag_ && random_.Percent(70)) return b_.Load(flag_);
    const std::vector<int64_t> values = plan_.BodyValues(plan_.runs[0]);
    const uint32_t last = values.size() - 1;
    const uint32_t turn = random_.Pick(std::array{0u, 0u, 1u, last, last, last - 1, last / 2});
    const bool is_second = second_ && random_.Coin();
    const Inst counter = is_second ? b_.Load(second_) : loop_.Count();
    const Op test =
        random_.Pick(plan_.type.is_signed() != Draws(b_, Oddity::kOtherSign, 20) ? kSignedTests
                                                                                 : kUnsignedTests);
    if (plan_.bound != Source::kConstant && random_.Coin()) {
      const int64_t back = plan_.stays->outcomes & Comparison::kLess ? -1 : 1;
      return b_.Compare(test, counter, Affine(b_, plan_.type, {{loop_.bound(), 1}}, back));
    }

    // The sides are equal at the turn, or just miss. With the largest factor they wrap.
    const int64_t factor = random_.Pick(std::array{1, 1, 1, 1, 1, 2, 3, -1, -2, 0x30000000});
    const int64_t other_factor = random_.Percent(12) ? random_.Pick(std::array{-1, 1, 2}) : 0;
    const int64_t offset = random_.Coin() ? 0 : int64_t{random_.Below(13)} - 4;
    const int64_t limit = (factor - other_factor) * (is_second ? turn : values[turn]) + offset +
                          random_.Pick(std::array{0, 0, 0, 0, 1, -1});
    std::vector<Term> left = {{counter, factor}}, right;
    if (other_factor != 0) right.push_back({counter, other_factor});
    if (unknown_) right.push_back({unknown_, 1});
    if (unknown_ && random_.Percent(70)) left.push_back({unknown_, 1});
    std::array sides = {Affine(b_, plan_.type, left, offset), Affine(b_, plan_.type, right, limit)};
    if (random_.Percent(30)) std::ranges::reverse(sides);
    return b_.Compare(test, sides[0], sides[1]);
  }

  void EmitBody() {
    if (random_.Percent(30)) log_.Add(loop_.Count());
    for (uint32_t count = random_.Percent(30) ? 2 : 1; count > 0; --count) {
      const Inst condition = Condition();
      const uint32_t draw = random_.Below(100);
      if (draw < 10) {
        log_.Add(b_.Emit(Op::OpSelect, b_.Uint(), {condition, b_.U32(77), b_.U32(5)}));
      } else if (draw < 40) {
        b_.If(condition, [&] { log_.Mark(); });
      } else {
        b_.If(condition, [&] { log_.Mark(); }, [&] { log_.Add(loop_.Count()); });
      }
    }
    if (random_.Coin()) log_.Add(loop_.Count());
  }

  ProbeBuilder& b_;
  Random& random_;
  const Plan plan_;
  Loop loop_;
  Log log_;
  // Each may be null: an invariant, a variable that counts from 0, and one that is true only in the
  // first iteration.
  const Inst unknown_, second_, flag_;
};

bool Generate(ProbeBuilder& b) {
  HereOrInFunction(b, [&] { PeelableLoop(b).Emit(); });
  return true;
}

const RegisterGenerator kGenerator({
    .name = "peelable_loops",
    .summary = "Loops with conditions that single out their first or last iterations.",
    .family = "loops",
    .weight = 3,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator::loops
