// The evidence that the validator cannot give: that a variant behaves like its original.

#ifndef TESTING_REFERENCE_H_
#define TESTING_REFERENCE_H_

#include <cstdint>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/context.h"
#include "execution/reference.h"

namespace morph {

// On generated inputs that meet its facts. The error says why there is no defined result, and is
// Unimplemented if the module cannot be run at all.
absl::StatusOr<Reference> DefinedReference(const Context& original, uint64_t seed,
                                           const Freedoms& freedoms = {});

// The error says why the mutant has no defined result on the reference's inputs.
absl::StatusOr<Reference> DefinedMutant(const Reference& reference, const Module& mutant);

// That the variant is defined, ends, and agrees, on the interpreter or on another executor.
absl::Status CheckAgrees(const Reference& reference, const Module& variant);
absl::Status CheckAgrees(const Reference& reference, const Module& variant, Executor& executor);

// CheckAgrees on a few inputs, leaving out those on which the original has no defined result. It
// fails if that leaves none, unless `why_not_run` is part of the reason why the module cannot be
// run.
absl::Status CheckSameBehaviour(const Context& original, const Module& variant,
                                std::string_view why_not_run = "");

}  // namespace morph

#endif  // TESTING_REFERENCE_H_
