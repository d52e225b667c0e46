#include "testing/behaviour.h"

#include "absl/strings/str_cat.h"
#include "core/engine/replayer.h"
#include "core/io/status_macros.h"

namespace morph {

absl::Status CheckSequence(const Context& original, const Reference& reference,
                           const proto::TransformationSequence& sequence) {
  const auto check_first = [&](int count) -> absl::Status {
    Context context = original;
    MORPH_RETURN_IF_ERROR(
        Replay(context, sequence, {.range = count, .skip_unproven = true}).status());
    MORPH_RETURN_IF_ERROR(Validate(context.module().Write(), context.target()));
    return sequence.provenance().allows_mutations()
               ? DefinedMutant(reference, context.module()).status()
               : CheckAgrees(reference, context.module());
  };
  int good = 0;
  int bad = sequence.transformation_size();
  absl::Status fault = check_first(bad);
  if (fault.ok() || bad == 0) return fault;
  while (bad - good > 1) {
    const int middle = (good + bad) / 2;
    const absl::Status status = check_first(middle);
    (status.ok() ? good : bad) = middle;
    if (!status.ok()) fault = status;
  }
  return absl::InternalError(absl::StrCat("after step ", bad, ", ",
                                          sequence.transformation(bad - 1).ShortDebugString(), ": ",
                                          fault.message()));
}

}  // namespace morph
