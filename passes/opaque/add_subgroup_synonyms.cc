#include <array>
#include <cstdint>

#include "core/rules/rewrites.h"
#include "passes/equal_values.h"
#include "passes/services.h"
#include "passes/sinks.h"
#include "proto/opaque.pb.h"
#include "transformations/known_values.h"

namespace morph {
namespace {

void Run(PassRun& run) {
  if (!run.module().Has(spv::Capability::GroupNonUniform)) return;
  AtSomePoints(run, [&](Inst point) {
    const Use use = PickSink(
        run, point, [](Use use) { return use.value().IsConstant() || use.value().Is(Op::OpLoad); });
    if (!use || !RunsOnlyInCompute(run.context(), point.function())) return;
    UintConstant(run, static_cast<uint32_t>(spv::Scope::Subgroup));
    proto::TransformationAddSubgroupSynonym step;
    step.set_fresh_id(run.FreshId());
    step.set_value_id(use.value().id());
    *step.mutable_insert_before() = Describe(InsertionPointFor(use));
    std::array opcodes = {Op::OpGroupNonUniformBroadcastFirst,
                          Op::OpGroupNonUniformAll,
                          Op::OpGroupNonUniformAny,
                          Op::OpGroupNonUniformUMin,
                          Op::OpGroupNonUniformSMax,
                          Op::OpGroupNonUniformBitwiseAnd,
                          Op::OpGroupNonUniformBitwiseOr};
    run.random().Shuffle(opcodes);
    for (Op opcode : opcodes) {
      step.set_opcode(static_cast<uint32_t>(opcode));
      if (run.Try(step)) break;
    }
    UseSynonym(run, use, run.module().def(step.fresh_id()));
  });
}

const RegisterPass kPass({
    .name = "add_subgroup_synonyms",
    .summary = "Passes uniform values through subgroup operations.",
    .chance = {10, 40},
    .run = Run,
});

}  // namespace
}  // namespace morph
