
#include "passes/services.h"
#include "proto/values.pb.h"

namespace morph {
namespace {

void Run(PassRun& run) {
  const Context& context = run.context();
  AtSomePoints(run, [&](Inst point) {
    const Inst value = PickValue(run, point, ValueGroup::Any(), [&](Inst candidate) {
      const Type type = candidate.type();
      return (type.is_pointer() || context.TraitsOf(type).is_ordinary()) &&
             CanHaveSynonyms(context, candidate);
    });
    if (!value) return;
    proto::TransformationAddSynonym step;
    step.set_result_id(value.id());
    step.set_synonym_type(proto::TransformationAddSynonym::COPY_OBJECT);
    *step.mutable_insert_before() = Describe(point);
    step.set_synonym_fresh_id(run.FreshId());
    run.Try(step);
  });
}

const RegisterPass kPass({
    .name = "copy_objects",
    .summary = "Copies values and pointers.",
    .chance = {20, 50},
    .then = {"apply_id_synonyms"},
    .run = Run,
});

}  // namespace
}  // namespace morph
