#include "core/rules/code_motion.h"
#include "passes/injection.h"
#include "passes/matches.h"
#include "passes/services.h"
#include "passes/sinks.h"

namespace morph {
namespace {

void Anchor(PassRun& run, Inst value) {
  const Context& context = run.context();
  const Inst next = value.Is(Op::OpPhi) ? StartOf(value.block()) : value.next();
  const auto store = [&] { return CanInsertBefore(next) && StoreInDeadCode(run, value, next); };
  if ((context.IsDead(value) || run.random().Percent(20)) && store()) return;
  const Use sink =
      PickSink(run, next, [&](Use use) { return context.IsAvailable(value, use.point()); });
  if (!sink || !Connect(run, value, sink)) store();
}

void Run(PassRun& run) {
  constexpr int kMostAfterOnePass = 12;
  const auto is_unused = [&](Inst inst) {
    return inst.block() && inst.IsValue() && inst.uses().empty() && IsInjectable(run, inst, inst);
  };
  if (run.recent_code().empty())
    return AtSomeMatches(run, is_unused, [&](Inst value) { Anchor(run, value); });
  int count = 0;
  for (uint32_t index : run.recent_code()) {
    const Inst value(run.module(), index);
    if (is_unused(value) && run.ChanceHolds() && ++count <= kMostAfterOnePass) Anchor(run, value);
  }
}

const RegisterPass kPass({
    .name = "connect_unused_values",
    .summary = "Gives unused values a use that a compiler cannot remove.",
    .chance = {75, 100},
    .follows = true,
    .run = Run,
});

}  // namespace
}  // namespace morph
