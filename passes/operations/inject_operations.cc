#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/analysis/pointers.h"
#include "core/rules/rewrites.h"
#include "passes/injection.h"
#include "passes/operations/table.h"
#include "passes/services.h"
#include "passes/sinks.h"
#include "proto/operations.pb.h"
#include "transformations/operations/influence.h"

namespace morph {
namespace {

// A chain of operations over live values, or null.
Inst InjectChain(PassRun& run, Inst point, Inst first) {
  constexpr int kMostFailures = 3;
  Inst last = run.module().none();
  for (int length = static_cast<int>(run.random().Between(1, 6)), failures = 0;
       length > 0 && failures < kMostFailures;) {
    const Inst result = InjectOperation(run, OperationTable(), point, last ? last : first).result;
    if (result) {
      last = result;
      --length;
    } else {
      ++failures;
    }
  }
  return last;
}

// One time in five there is none, so that operations on rare types get their turn.
Inst PickFirst(PassRun& run, Inst point) {
  if (run.random().Percent(20)) return run.module().none();
  return PickValue(run, point, ValueGroup::Any(), [&](Inst value) {
    return !value.IsConstant() && IsInjectable(run, value, point);
  });
}

bool CanChangeAnOutput(const Context& context, Use use) {
  const auto is_shared = [](Inst inst) {
    return inst.type().is_pointer() && !IsInvocationPrivate(inst);
  };
  return !context.IsDead(use.point()) &&
         std::ranges::any_of(HarmlessInfluenceOf(context, use).value_or(std::vector<Inst>()),
                             is_shared);
}

bool Mutate(PassRun& run, Inst start) {
  // Each try follows a value through the module.
  int tries = 4;
  const Use sink = PickSink(
      run, start, [&](Use use) { return --tries >= 0 && CanChangeAnOutput(run.context(), use); });
  if (!sink) return false;
  const Inst point = InsertionPointFor(sink);
  const Inst chain = InjectChain(run, point,
                                 run.random().Coin() && IsInjectable(run, sink.value(), point)
                                     ? sink.value()
                                     : PickFirst(run, point));
  proto::TransformationMutateOperand step;
  step.set_replacement_id(Coerce(run, point, chain, sink.value().type()).id());
  *step.mutable_use() = Describe(sink);
  return run.Try(step);
}

void Preserve(PassRun& run, Inst start) {
  const bool stores = run.context().IsDead(start) || run.random().Percent(15);
  const Use sink = PickSink(run, start, [](Use) { return true; });
  const Inst point = sink && !stores ? InsertionPointFor(sink) : start;
  const Inst chain = InjectChain(run, point, PickFirst(run, point));
  if (!chain || ((stores || !sink) && StoreInDeadCode(run, chain, point))) return;
  if (run.context().IsAvailable(chain, sink.point())) Connect(run, chain, sink);
}

void Run(PassRun& run) {
  // Most operands bear on some branch or address, so it takes many draws to find a few others.
  uint32_t wanted = run.allows_mutations() && !run.context().pools().code().empty()
                        ? run.random().Between(2, 6)
                        : 0;
  for (int draws = 100; draws > 0 && wanted > 0 && !run.is_over(); --draws) {
    wanted -= Mutate(run, Inst(run.module(), run.random().Pick(run.context().pools().code())));
  }
  AtSomePoints(run, [&](Inst point) { Preserve(run, point); });
}

const RegisterPass kPass({
    .name = "inject_operations",
    .summary =
        "Adds chains of operations from a table, and under --mutate lets them change results.",
    .chance = {5, 25},
    .then = {"rewrite_integer_operations", "add_opaque_constants"},
    .mutates = true,
    .run = Run,
});

}  // namespace
}  // namespace morph
