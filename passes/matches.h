// Finds instructions of a kind that is too rare for the walks of sample.h to meet often.

#ifndef PASSES_MATCHES_H_
#define PASSES_MATCHES_H_

#include "absl/functional/function_ref.h"
#include "core/engine/pass.h"
#include "core/ir/module.h"

namespace morph {

// Visits a few different instructions that pass the test, each with the pass's chance. It makes a
// bounded but large number of draws, so the test must be quick.
void AtSomeMatches(PassRun& run, absl::FunctionRef<bool(Inst)> matches,
                   absl::FunctionRef<void(Inst)> visit);
void AtSomeMatches(PassRun& run, Op opcode, absl::FunctionRef<void(Inst)> visit);

}  // namespace morph

#endif  // PASSES_MATCHES_H_
