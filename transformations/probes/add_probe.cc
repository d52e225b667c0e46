//   %main = OpFunction ...
//   ...
// + the code of the probe's entry point
//   OpReturn
//
// A probe reads and writes only its own slots, so the program's other outputs stay as they were.
// Whether it is defined depends on the inputs, and is for the interpreter to say.

#include "core/plugin.h"
#include "proto/probes.pb.h"
#include "transformations/probes/linker.h"

namespace morph {
namespace {

using Message = proto::TransformationAddProbe;

void Apply(Context& context, const Message& step) {
  LinkProbe(context, Module::Parse(step.word()).value());
}

Verdict Check(const Context& context, const Message& step) {
  const absl::Status valid = Validate(step.word(), context.target());
  const absl::StatusOr<Module> probe = valid.ok() ? Module::Parse(step.word()) : valid;
  if (!probe.ok()) return Verdict().Require(false, "the probe is not a valid module");
  const Verdict verdict = CheckLinkable(context, *probe);
  if (verdict.is_inapplicable()) return verdict;
  Context trial = context;
  LinkProbe(trial, *probe);
  return verdict
      .Require(Validate(trial.module().Write(), context.target()).ok(),
               "the probe does not fit the module")
      .Mutate();
}

const RegisterTransformation kKind("Adds a probe to the end of a generated program.", Check, Apply);

}  // namespace
}  // namespace morph
