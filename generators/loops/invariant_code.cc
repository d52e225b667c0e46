// for (i = 0; i < n; ++i) { if (d != 0) log(x / d); log(*p); *q += i; }
//
// Code that a compiler may move out of a loop, beside code that only looks so: operations that are
// undefined where they are skipped, loads of what the loop writes, and stores that may never run.

#include <cstdint>
#include <vector>

#include "generators/loops/loop.h"

namespace morph::generator::loops {
namespace {

using spv::StorageClass;

constexpr uint32_t kCells = 3;
constexpr Op kPureOperations[] = {Op::OpIAdd, Op::OpISub, Op::OpIMul, Op::OpBitwiseXor};
constexpr Op kDivisions[] = {Op::OpUDiv, Op::OpUMod, Op::OpSDiv, Op::OpSRem, Op::OpSMod};

class InvariantCode {
 public:
  explicit InvariantCode(ProbeBuilder& b)
      : b_(b),
        random_(b.random()),
        plan_(DrawPlan(b, Counter::kPlain, random_.Percent(25) ? Body::kJumps : Body::kBranches, 1,
                       4)),
        loop_(b, plan_),
        log_(b),
        x_(b.HiddenBelow(b.Uint(), 1 << 20)),
        small_(b.HiddenBelow(b.Uint(), kCells + 1)) {}

  void Emit() {
    DeclareMemory();
    // The loop itself may be the guard, by running `small_` times.
    is_guard_ = plan_.is_tested_first() && plan_.tested == Tested::kCounter &&
                plan_.step_op == Op::OpIAdd && plan_.stays->outcomes == Comparison::kLess &&
                random_.Coin();
    if (is_guard_) loop_.Override(b_.U32(0), small_);
    Parts parts = {.body = [&] {
      std::vector statements = {&InvariantCode::Read, &InvariantCode::Write,
                                &InvariantCode::Compute, &InvariantCode::Compute};
      if (random_.Coin()) statements.push_back(&InvariantCode::Read);
      if (Draws(b_, Oddity::kGuardedOperation, 60)) statements.push_back(&InvariantCode::Guarded);
      random_.Shuffle(statements);
      statements.pop_back();
      for (const auto statement : statements) (this->*statement)();
    }};
    if (Draws(b_, Oddity::kWorkBeforeTest, 25)) parts.first = [&] { Read(); };
    if (random_.Percent(25)) parts.last = [&] { Write(); };
    loop_.Emit(parts);
    for (uint32_t i = 0; i < (array_ ? kCells : 1); ++i) {
      log_.Add(b_.Load(array_ ? b_.AccessChain(array_, {b_.U32(i)}) : cell_));
    }
    log_.Observe();
  }

 private:
  void DeclareMemory() {
    const uint32_t draw = random_.Below(100);
    const StorageClass storage = random_.Coin() ? StorageClass::Private : StorageClass::Function;
    if (draw < 25) {
      cell_ = b_.OutputWord();
    } else if (draw < 50) {
      cell_ = b_.Variable(storage, b_.Uint());
      b_.Store(cell_, x_);
      if (random_.Coin()) DefineWriter();
    } else {
      const Type type = draw < 85 ? b_.Array(b_.Uint(), kCells) : b_.Vector(b_.Uint(), kCells);
      array_ = b_.Variable(storage, type);
      b_.Store(array_, DistinctConstants(b_, type));
      index_ = random_.Coin() ? b_.U32(1) : b_.HiddenBelow(b_.Uint(), kCells);
      cell_ = b_.AccessChain(array_, {index_});
    }
  }

  void DefineWriter() {
    const bool is_passed = cell_.type().storage_class() == StorageClass::Function;
    std::vector<Type> types;
    if (is_passed) types.push_back(cell_.type());
    if (is_passed) arguments_.push_back(cell_);
    writer_ = b_.Define(b_.Void(), types, [&](absl::Span<const Inst> parameters) {
      const Inst cell = is_passed ? parameters[0] : cell_;
      b_.Store(cell, Affine(b_, b_.Uint(), {{b_.Load(cell), 3}}, 7));
    });
  }

  // The cell, or one that is sometimes the same.
  Inst Place() {
    if (!array_ || random_.Percent(30)) return cell_;
    if (random_.Coin()) return b_.AccessChain(array_, {index_});
    if (random_.Coin()) return b_.AccessChain(array_, {b_.U32(random_.Below(kCells))});
    return b_.AccessChain(array_, {With(b_, Op::OpBitwiseAnd, loop_.Count(), 1)});
  }

  void Read() {
    if (array_ && random_.Percent(15)) return log_.Add(b_.Extract(b_.Load(array_), {1}));
    log_.Add(b_.Load(Place()));
  }

  void Write() {
    const auto write = [&] {
      if (writer_) {
        b_.Call(writer_, arguments_);
        return;
      }
      const Inst place = Place();
      const bool is_invariant = random_.Percent(30);
      std::vector<Term> terms = {{is_invariant ? x_ : loop_.Count(), 5}};
      if (!is_invariant && random_.Coin()) terms.push_back({b_.Load(place), 3});
      b_.Store(place, Affine(b_, b_.Uint(), terms, 11));
    };
    if (random_.Percent(70)) return write();
    const Inst subject = random_.Coin() ? small_ : loop_.Count();
    b_.If(b_.Compare(Op::OpUGreaterThan, subject, b_.U32(1)), write);
  }

  // A chain whose start is invariant. It may go on with the counter, or with a choice by a branch.
  void Compute() {
    Inst value = x_;
    for (uint32_t count = random_.Between(1, 3); count > 0; --count) {
      const uint32_t draw = random_.Below(100);
      Inst operand = draw < 40 ? small_ : draw < 60 ? loop_.Count() : b_.U32(draw);
      if (draw >= 88) {
        const Inst choice = b_.Local(small_);
        b_.If(With(b_, Op::OpIEqual, loop_.Count(), plan_.runs[0].values[1]),
              [&] { b_.Store(choice, x_); });
        operand = b_.Load(choice);
      }
      value = b_.Binary(random_.Pick(kPureOperations), value, operand);
    }
    log_.Add(value);
  }

  // Each of these is undefined if `small_` is 0.
  void Guarded() {
    const auto operate = [&] {
      if (array_ && random_.Coin()) {
        const Inst index = b_.Binary(Op::OpISub, small_, b_.U32(1));
        log_.Add(b_.Load(b_.AccessChain(array_, {index})));
      } else {
        log_.Add(b_.Binary(random_.Pick(kDivisions), x_, small_));
      }
    };
    if (is_guard_) return operate();
    if (plan_.body != Body::kJumps) {
      return b_.If(b_.Compare(Op::OpINotEqual, small_, b_.U32(0)), operate);
    }
    const Inst is_zero = b_.Compare(Op::OpIEqual, small_, b_.U32(0));
    random_.Coin() ? loop_.BreakIf(is_zero) : loop_.ContinueIf(is_zero);
    operate();
  }

  ProbeBuilder& b_;
  Random& random_;
  const Plan plan_;
  Loop loop_;
  Log log_;
  const Inst x_, small_;
  bool is_guard_ = false;
  // What the loop reads and writes, which may be `array_[index_]`.
  Inst cell_ = b_.none(), array_ = b_.none(), index_ = b_.none();
  Inst writer_ = b_.none();
  std::vector<Inst> arguments_;
};

bool Generate(ProbeBuilder& b) {
  HereOrInFunction(b, [&] { InvariantCode(b).Emit(); });
  return true;
}

const RegisterGenerator kGenerator({
    .name = "invariant_code",
    .summary = "Loops with code that may be hoisted, and code that only looks so.",
    .family = "loops",
    .weight = 3,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator::loops
