#include <cstdint>

#include "core/rules/rewrites.h"
#include "passes/matches.h"
#include "passes/services.h"
#include "proto/identities.pb.h"

namespace morph {
namespace {

void Run(PassRun& run) {
  if (run.module().version() < Version(1, 4)) return;
  const auto aggregate_in = [&](Inst inst) {
    for (uint32_t i = 0; i < 2; ++i) {
      const Type type = inst.operand(i).type();
      if (type.Is(Op::OpTypeStruct, Op::OpTypeArray) && IsHandy(run, type) &&
          CheckComputedOperand(run.context(), inst.use(i)).is_certain())
        return inst.use(i);
    }
    return Use(run.module(), 0);
  };
  AtSomeMatches(
      run, [&](Inst inst) { return !!aggregate_in(inst); },
      [&](Inst inst) {
        const Use use = aggregate_in(inst);
        proto::TransformationCopyLogical step;
        *step.mutable_use() = Describe(use);
        step.set_twin_type_id(TwinType(run, use.value().type()).id());
        step.set_twin_fresh_id(run.FreshId());
        step.set_fresh_id(run.FreshId());
        run.Try(step);
      });
}

const RegisterPass kPass({
    .name = "add_logical_copies",
    .summary = "Copies structs and arrays through twin types.",
    .chance = {10, 50},
    .run = Run,
});

}  // namespace
}  // namespace morph
