#include "core/rules/rewrites.h"
#include "passes/matches.h"
#include "passes/services.h"
#include "proto/arithmetic.pb.h"

namespace morph {
namespace {

void Run(PassRun& run) {
  const auto has_wider_form = [&](Inst inst) {
    return ExtendedFormOf(inst) != Op::OpNop && CheckExpansion(run.context(), inst).is_certain();
  };
  AtSomeMatches(run, has_wider_form, [&](Inst inst) {
    proto::TransformationReplaceAddSubMulWithCarryingExtended step;
    step.set_result_id(inst.id());
    step.set_struct_type_id(StructType(run, {inst.type_id(), inst.type_id()}).id());
    step.set_keep_annotations(true);
    step.set_struct_fresh_id(run.FreshId());
    run.Try(step);
  });
}

const RegisterPass kPass({
    .name = "replace_adds_subs_muls_with_carrying_extended",
    .summary = "Takes sums, differences and products from their extended forms.",
    .chance = {20, 70},
    .then = {"add_composite_extract"},
    .run = Run,
});

}  // namespace
}  // namespace morph
