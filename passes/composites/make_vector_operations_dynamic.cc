#include "passes/matches.h"
#include "passes/services.h"
#include "proto/composites.pb.h"

namespace morph {
namespace {

bool IndexesAVector(Inst inst) {
  if (inst.Is(Op::OpCompositeInsert)) return inst.type().is_vector();
  return inst.Is(Op::OpCompositeExtract) &&
         inst.operand(at::OpCompositeExtract::kComposite).type().is_vector();
}

void Run(PassRun& run) {
  AtSomeMatches(run, IndexesAVector, [&](Inst inst) {
    const bool is_signed = !run.module().Has(spv::Capability::Kernel) && run.random().Coin();
    proto::TransformationMakeVectorOperationDynamic step;
    step.set_instruction_result_id(inst.id());
    step.set_constant_index_id(
        Splat(run, IntType(run, 32, is_signed), inst.word(inst.word_count() - 1)).id());
    run.Try(step);
  });
}

const RegisterPass kPass({
    .name = "make_vector_operations_dynamic",
    .summary = "Gives vector extracts and inserts their indices as values.",
    .chance = {20, 90},
    .then = {"obfuscate_constants", "apply_id_synonyms"},
    .run = Run,
});

}  // namespace
}  // namespace morph
