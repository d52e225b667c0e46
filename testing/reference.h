// The evidence that the validator cannot give: that a variant behaves like its original.

#ifndef TESTING_REFERENCE_H_
#define TESTING_REFERENCE_H_

#include <cstdint>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/context.h"
#include "execution/outcome.h"
#include "execution/test_case.h"

namespace morph {

// What the interpreter makes of a module, on generated inputs that meet its facts.
class Reference {
 public:
  // The error says why there is no defined result to compare with.
  static absl::StatusOr<Reference> Of(const Context& original, uint64_t seed);

  // The same inputs, and what a mutant makes of them. The error says why it has no defined result.
  absl::StatusOr<Reference> ForMutant(const Module& mutant) const;

  // That the variant is defined, ends, and agrees, on the interpreter or on another executor.
  absl::Status Check(const Module& variant) const;
  absl::Status Check(const Module& variant, Executor& executor) const;

 private:
  Reference(TestCase test_case, Outcome outcome)
      : case_(std::move(test_case)), outcome_(std::move(outcome)) {}

  TestCase case_;
  Outcome outcome_;
};

// Reference::Check on a few inputs, leaving out those on which the original has no defined result.
// Fails if that leaves none. A stage that cannot be run passes unchecked.
absl::Status CheckSameBehaviour(const Context& original, const Module& variant);

}  // namespace morph

#endif  // TESTING_REFERENCE_H_
