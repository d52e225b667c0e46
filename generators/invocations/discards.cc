// out[0] = x; for (...; ...; f()) { if (p) discard; out[1] = y; }  out[2] = z;
//
// Pixels are discarded at different places, with writes before and after each. A program has only
// one such probe, so it has several of them: three rows end early, each at a place of its own.

#include <array>
#include <cstdint>
#include <vector>

#include "generator/generator.h"
#include "generators/invocations/workgroups.h"

namespace morph::generator {
namespace {

class Discards {
 public:
  explicit Discards(ProbeBuilder& b) : b_(b), random_(b.random()), endings_({Op::OpKill}) {
    if (b.features().version >= Version(1, 6)) endings_.push_back(Op::OpTerminateInvocation);
    if (b.features().Has(spv::Capability::DemoteToHelperInvocation)) {
      endings_.insert(endings_.end(), 2, Op::OpDemoteToHelperInvocation);
    }
  }

  void Run() {
    std::array rows = {0u, 1u, 2u, 3u};
    random_.Shuffle(rows);
    for (uint32_t i = 1; i < rows.size(); ++i) {
      victim_ = rows[i];
      // A store that a later one overwrites is not dead, if the invocation may end between them.
      const Inst word = b_.OutputWord();
      b_.Store(word, b_.Hidden(b_.Uint()));
      (this->*random_.Pick(std::array{&Discards::InBranch, &Discards::InSwitch, &Discards::InLoop,
                                      &Discards::InCallee, &Discards::InContinue}))();
      if (random_.Percent(70)) b_.Store(word, b_.Hidden(b_.Uint()));
      Write();
    }
  }

 private:
  // `hit` on the row that is to end here, and `miss` on the others.
  Inst Fate(uint32_t hit, uint32_t miss) {
    return b_.Hidden(b_.Uint(),
                     [&](uint32_t row, uint32_t) { return row == victim_ ? hit : miss; });
  }
  Inst IsVictim() { return b_.Compare(Op::OpIEqual, Fate(1, 0), b_.U32(1)); }

  // One that counts how often it ran, or a plain store.
  void Write() {
    const Inst word = b_.OutputWord();
    if (random_.Coin()) {
      b_.Store(word, b_.U32(random_.Below(1000)));
    } else {
      b_.Emit(Op::OpAtomicIAdd, b_.Uint(),
              {word, ScopeId(b_, spv::Scope::Device), b_.U32(0), b_.U32(random_.Between(1, 9))});
    }
  }

  void End() {
    if (random_.Percent(40)) Write();
    b_.Emit(random_.Pick(endings_));
    if (b_.is_block_open() && random_.Coin()) Write();
  }

  // Either here or in a callee that does nothing else.
  void EndSomewhere() {
    if (random_.Percent(75)) return End();
    b_.Call(b_.Define(b_.Void(), {}, [&](auto) { End(); }));
    Write();
  }

  void EndIf(Inst condition) {
    const auto end = [&] { EndSomewhere(); };
    const auto write = [&] { Write(); };
    switch (random_.Below(5)) {
      case 0:
        return b_.If(condition, end, write);
      case 1:
        return b_.If(b_.Emit(Op::OpLogicalNot, b_.Bool(), {condition}), write, end);
      case 2:
        return b_.If(b_.Compare(Op::OpINotEqual, b_.Row(), b_.U32((victim_ + 1) % 4)), [&] {
          b_.If(condition, end);
          if (random_.Coin()) Write();
        });
      default:
        return b_.If(condition, end);
    }
  }

  void InBranch() { EndIf(IsVictim()); }

  void InSwitch() {
    const Label end = b_.NewLabel(), other = b_.NewLabel(), merge = b_.NewLabel();
    const bool is_default = random_.Coin();
    const Inst selector = is_default ? Fate(5, 2) : Fate(2, 5);
    b_.Emit(Op::OpSelectionMerge, {merge, Literal(0)});
    b_.Emit(Op::OpSwitch,
            {selector, is_default ? end : other, Literal(2), is_default ? other : end});
    b_.Begin(end);
    EndSomewhere();
    if (b_.is_block_open()) b_.Branch(merge);
    b_.Begin(other);
    Write();
    b_.Branch(merge);
    b_.Begin(merge);
  }

  void InLoop() {
    const Inst last = Fate(random_.Below(3), 9);
    b_.Repeat(b_.U32(3), [&](Inst i) {
      b_.Observe(i);
      EndIf(b_.Compare(Op::OpIEqual, i, last));
      b_.Observe(i);
    });
  }

  // uint f(uint x, uint last) { if (x == last) discard; return x + 1; }
  Inst Callee() {
    return b_.Define(b_.Uint(), {b_.Uint(), b_.Uint()}, [&](absl::Span<const Inst> parameters) {
      const Inst is_last = b_.Compare(Op::OpIEqual, parameters[0], parameters[1]);
      const auto leave = [&] {
        b_.Emit(Op::OpReturnValue, {b_.Binary(Op::OpIAdd, parameters[0], b_.U32(1))});
      };
      // One with no other effect looks pure.
      if (random_.Percent(40)) {
        b_.If(is_last, [&] { b_.Emit(random_.Pick(endings_)); });
      } else if (random_.Coin()) {
        EndIf(is_last);
      } else {
        b_.If(b_.Emit(Op::OpLogicalNot, b_.Bool(), {is_last}), leave);
        End();
      }
      if (b_.is_block_open()) leave();
    });
  }

  void InCallee() {
    const Inst function = Callee(), last = Fate(random_.Below(2), 9);
    for (uint32_t i : {0, 1}) {
      const Inst result = b_.Call(function, {b_.U32(i), last});
      Write();
      if (random_.Coin()) b_.Observe(result);
    }
  }

  // Inlining would put the discard in a continue construct, where it may not be.
  void InContinue() {
    const Label header = b_.NewLabel(), body = b_.NewLabel(), next = b_.NewLabel(),
                merge = b_.NewLabel();
    const Inst function = Callee(), last = Fate(random_.Below(3), 9), counter = b_.Local(b_.U32(0));
    b_.Branch(header);
    b_.Begin(header);
    const Inst i = b_.Load(counter), goes_on = b_.Compare(Op::OpULessThan, i, b_.U32(3));
    b_.Emit(Op::OpLoopMerge, {merge, next, Literal(0)});
    b_.Emit(Op::OpBranchConditional, {goes_on, body, merge});
    b_.Begin(body);
    b_.Observe(i);
    b_.Branch(next);
    b_.Begin(next);
    const Inst stepped = b_.Call(function, {i, last});
    b_.Store(counter, random_.Coin() ? stepped : b_.Binary(Op::OpIAdd, i, b_.U32(1)));
    b_.Branch(header);
    b_.Begin(merge);
  }

  ProbeBuilder& b_;
  Random& random_;
  std::vector<Op> endings_;
  uint32_t victim_ = 0;
};

bool Generate(ProbeBuilder& b) {
  Discards(b).Run();
  return true;
}

const RegisterGenerator kGenerator({
    .name = "discards",
    .summary = "Pixels that are discarded or demoted in branches, loops and callees.",
    .family = "invocations",
    .weight = 10,
    .suits = [](const Features& features) { return !features.is_compute(); },
    .generate = Generate,
    .is_last = true,
});

}  // namespace
}  // namespace morph::generator
