// if (x < 5) { log(x); if (x != 4 && c) log(x <= 3); } else if (x == 5) log(x);  log(c);
//
// A branch tells a compiler something about its operands, in one arm and no further. Here the tests
// are of one value against neighbouring limits, and both are used again inside and afterwards.

#include <cstdint>
#include <utility>
#include <vector>

#include "generator/generator.h"
#include "generators/control_flow/parts.h"

namespace morph::generator {
namespace {

// clang-format off
constexpr Op kComparisons[] = {
    Op::OpIEqual, Op::OpIEqual, Op::OpINotEqual, Op::OpINotEqual,
    Op::OpULessThan, Op::OpULessThanEqual, Op::OpUGreaterThan, Op::OpUGreaterThanEqual,
    Op::OpSLessThan, Op::OpSLessThanEqual, Op::OpSGreaterThan, Op::OpSGreaterThanEqual,
};
// clang-format on

class Nest {
 public:
  Nest(ProbeBuilder& b, Inst x, Inst limit, uint64_t limit_bits, Inst log)
      : b_(b), random_(b.random()), x_(x), limit_(limit), limit_bits_(limit_bits), log_(log) {}

  // `known` are the conditions that are available here.
  void Write(uint32_t depth, std::vector<Inst> known) {
    const Inst condition = Condition(known);
    const auto arm = [&] {
      Use(known);
      if (depth > 0 && random_.Percent(60)) Write(depth - 1, known);
    };
    if (random_.Coin()) {
      b_.If(condition, arm, arm);
    } else {
      b_.If(condition, arm);
    }
    if (random_.Coin()) Use(known);
    if (depth > 0 && random_.Percent(35)) Write(depth - 1, known);
  }

 private:
  Inst Comparison() {
    Inst left = x_, right = limit_;
    if (limit_.IsConstant()) right = b_.Constant(x_.type(), limit_bits_ + random_.Below(3) - 1);
    if (random_.Percent(25)) std::swap(left, right);
    return b_.Compare(random_.Pick(kComparisons), left, right);
  }

  Inst Condition(std::vector<Inst>& known) {
    const bool is_old = !known.empty() && random_.Percent(25);
    known.push_back(is_old ? random_.Pick(known) : Comparison());
    if (random_.Percent(30)) {
      const Inst first = known.back();
      known.push_back(random_.Coin() ? known.front() : Comparison());
      const Op op = random_.Coin() ? Op::OpLogicalAnd : Op::OpLogicalOr;
      known.push_back(b_.Binary(op, first, known.back()));
    }
    if (random_.Percent(15)) known.push_back(b_.Emit(Op::OpLogicalNot, b_.Bool(), {known.back()}));
    return known.back();
  }

  void Use(const std::vector<Inst>& known) {
    const uint32_t draw = random_.Below(4);
    if (draw != 0) Log(b_, log_, draw == 1 ? x_ : draw == 2 ? random_.Pick(known) : Comparison());
    LogVisit(b_, log_);
  }

  ProbeBuilder& b_;
  Random& random_;
  const Inst x_, limit_;
  const uint64_t limit_bits_;
  const Inst log_;
};

bool Generate(ProbeBuilder& b) {
  Random& random = b.random();
  const Type type = DrawSelectorType(b);
  const uint64_t bits = DrawEdge(random, type);
  // The fourth row is on the other side of the limit if it is signed than if it is not.
  const Inst x = b.Hidden(type, [&](uint32_t row, uint32_t) {
    if (row == 3) return bits ^ uint64_t{1} << (type.width() - 1);
    return row < 3 ? bits + row - 1 : bits + random.Below(7) - 3;
  });
  const Inst limit = random.Percent(70) ? b.Constant(type, bits)
                                        : b.Hidden(type, [&](uint32_t, uint32_t) { return bits; });
  const Inst log = b.Local(b.U32(1));
  Nest(b, x, limit, bits, log).Write(random.Between(1, 2), {});
  b.Observe(b.Load(log));
  return true;
}

const RegisterGenerator kGenerator({
    .name = "implied_conditions",
    .summary = "Nested tests of one value, each of which says something about the next.",
    .family = "control_flow",
    .weight = 2,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
