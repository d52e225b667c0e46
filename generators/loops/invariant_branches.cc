// for (...) { if (u > 1) ... else ...; switch (u) { ... } }
//
// Branches on a value that the loop does not change, which invites a compiler to make a copy of
// the loop for each way that they go.

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "generators/loops/loop.h"

namespace morph::generator::loops {
namespace {

using spv::StorageClass;

// A selector is below this.
constexpr uint32_t kChoices = 4;

Inst DrawSelector(ProbeBuilder& b) {
  Random& random = b.random();
  const uint32_t draw = random.Below(100), first = random.Below(kChoices);
  if (draw < 50) {
    const auto contents = [&](uint32_t row) { return Bytes(1, (first + row) % kChoices); };
    const StorageClass storage = draw < 44 ? StorageClass::Uniform : StorageClass::PushConstant;
    if (const Inst pointer = b.Buffer(storage, b.Uint(), 16, contents)) return b.Load(pointer);
  }
  if (random.Coin()) return b.Specialized(b.Uint(), random.Below(kChoices), first);
  return b.HiddenBelow(b.Uint(), kChoices);
}

class InvariantBranches {
 public:
  InvariantBranches(ProbeBuilder& b, Inst selector)
      : b_(b),
        random_(b.random()),
        plan_(DrawPlan(b, Counter::kPlain, random_.Coin() ? Body::kJumps : Body::kBranches, 1, 4)),
        loop_(b, plan_),
        log_(b),
        selector_(selector),
        // Unswitching takes only a condition that is outside the loop already.
        condition_(random_.Percent(80) ? NewCondition() : b.none()),
        carried_(b.Local(b.U32(3))) {}

  // Gives a hash of what it has done.
  Inst Emit() {
    Parts parts = {.body = [&] {
      for (uint32_t count = random_.Between(1, 2); count > 0; --count) Branch();
      log_.Add(loop_.Count());
    }};
    if (random_.Percent(15)) parts.last = [&] { b_.If(Condition(), [&] { Work(); }); };
    loop_.Emit(parts);
    // What a copy knows of the condition must not leak out of the loop.
    if (random_.Percent(30)) log_.Add(random_.Coin() ? Condition() : selector_);
    if (random_.Percent(30)) log_.Add(loop_.Count());
    log_.Add(b_.Load(carried_));
    return log_.Get();
  }

 private:
  Inst NewCondition() {
    if (random_.Percent(12)) {
      const bool by_default = random_.Coin();
      return b_.Specialized(b_.Bool(), by_default, random_.Coin());
    }
    const Op test = random_.Pick(
        std::array{Op::OpIEqual, Op::OpINotEqual, Op::OpULessThan, Op::OpSGreaterThan});
    return b_.Compare(test, selector_, b_.U32(random_.Between(1, 2)));
  }
  Inst Condition() { return condition_ && random_.Percent(85) ? condition_ : NewCondition(); }

  void Work() {
    const uint32_t draw = random_.Below(100);
    if (draw < 30) {
      const Inst before = b_.Load(carried_);
      b_.Store(carried_, Affine(b_, b_.Uint(), {{before, 3}}, random_.Below(50)));
      return;
    }
    log_.Mark();
    // In a copy of the loop these become constants, which for a default case is wrong.
    if (draw < 60) log_.Add(draw < 50 ? selector_ : Condition());
  }

  void Branch() {
    const auto work = [&] { Work(); };
    const uint32_t draw = random_.Below(100);
    if (draw < 30) return Switch();
    Inst condition = Condition();
    if (random_.Percent(12)) {
      const Inst varying =
          With(b_, Op::OpIEqual, loop_.Count(), random_.Pick(plan_.runs[0].values));
      condition =
          b_.Binary(random_.Coin() ? Op::OpLogicalAnd : Op::OpLogicalOr, condition, varying);
    }
    if (plan_.body == Body::kJumps && random_.Percent(70)) {
      Work();
      std::function<void()> on_the_way;
      if (random_.Coin()) on_the_way = work;
      return draw < 65 ? loop_.BreakIf(condition, on_the_way)
                       : loop_.ContinueIf(condition, on_the_way);
    }
    if (draw < 50) return b_.If(condition, work);
    b_.If(condition, work, [&] { draw < 85 ? Work() : b_.If(NewCondition(), work); });
  }

  void Switch() {
    std::array<uint32_t, kChoices> literals = {0, 1, 2, 3};
    random_.Shuffle(literals);
    const Label merge = b_.NewLabel();
    std::vector<Label> arms;
    Args operands = {selector_, random_.Percent(25) ? merge : arms.emplace_back(b_.NewLabel())};
    for (uint32_t i = 0, count = random_.Between(1, 3); i < count; ++i) {
      if (i == 0 || random_.Percent(80)) arms.push_back(b_.NewLabel());
      operands.insert(operands.end(), {Literal(literals[i]), arms.back()});
    }
    b_.Emit(Op::OpSelectionMerge, {merge, Literal(0)});
    b_.Emit(Op::OpSwitch, operands);
    for (size_t i = 0; i < arms.size(); ++i) {
      b_.Begin(arms[i]);
      Work();
      b_.Branch(i > 0 && i + 1 < arms.size() && random_.Percent(25) ? arms[i + 1] : merge);
    }
    b_.Begin(merge);
  }

  ProbeBuilder& b_;
  Random& random_;
  const Plan plan_;
  Loop loop_;
  Log log_;
  const Inst selector_, condition_, carried_;
};

bool Generate(ProbeBuilder& b) {
  if (b.random().Percent(60)) {
    HereOrInFunction(b, [&] { b.Observe(InvariantBranches(b, DrawSelector(b)).Emit()); });
    return true;
  }
  const Inst function = b.Define(b.Uint(), {b.Uint()}, [&](absl::Span<const Inst> parameters) {
    b.Emit(Op::OpReturnValue, {InvariantBranches(b, parameters[0]).Emit()});
  });
  b.Observe(b.Call(function, {b.HiddenBelow(b.Uint(), kChoices)}));
  if (b.random().Coin()) b.Observe(b.Call(function, {b.U32(b.random().Below(kChoices))}));
  return true;
}

const RegisterGenerator kGenerator({
    .name = "invariant_branches",
    .summary = "Loops that branch and switch on values from outside.",
    .family = "loops",
    .weight = 3,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator::loops
