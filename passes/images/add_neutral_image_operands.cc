#include <cstdint>

#include "passes/matches.h"
#include "passes/services.h"
#include "proto/images.pb.h"
#include "transformations/images/image_operands.h"

namespace morph {
namespace {

void Run(PassRun& run) {
  AtSomeMatches(
      run, [](Inst inst) { return ImageAccess(inst).mask_position != 0; },
      [&](Inst inst) {
        const ImageAccess access(inst);
        if (access.has_implicit_level && run.random().Percent(70)) {
          proto::TransformationAddZeroBias step;
          step.set_result_id(inst.id());
          step.set_zero_id(Zero(run, FloatType(run, 32)).id());
          run.Try(step);
        } else if (const uint32_t size = access.OffsetSize(); size > 0) {
          const Type scalar = IntType(run, 32, true);
          proto::TransformationAddZeroOffset step;
          step.set_result_id(inst.id());
          step.set_zero_id(Zero(run, size > 1 ? VectorType(run, scalar, size) : scalar).id());
          run.Try(step);
        }
      });
}

const RegisterPass kPass({
    .name = "add_neutral_image_operands",
    .summary = "Gives image instructions a zero bias or offset.",
    .chance = {30, 90},
    .then = {"add_opaque_constants"},
    .run = Run,
});

}  // namespace
}  // namespace morph
