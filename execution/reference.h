// What the interpreter makes of a module: the result against which its variants, and what compilers
// make of them, are judged.

#ifndef EXECUTION_REFERENCE_H_
#define EXECUTION_REFERENCE_H_

#include <cstdint>
#include <optional>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/semantics/freedoms.h"
#include "execution/inputs/generator.h"
#include "execution/outcome.h"
#include "execution/test_case.h"
#include "proto/facts.pb.h"

namespace morph {

class Reference {
 public:
  static constexpr uint64_t kMostSteps = 20'000'000;

  // For a target with those freedoms.
  explicit Reference(TestCase test_case, const Freedoms& freedoms = {},
                     uint64_t max_steps = kMostSteps);
  // On inputs from GenerateTestCase, whose error it gives.
  static absl::StatusOr<Reference> Generate(absl::Span<const uint32_t> words,
                                            const proto::FactSequence& facts, uint64_t seed,
                                            const GenerationOptions& options,
                                            const Freedoms& freedoms = {});

  const TestCase& test_case() const { return case_; }
  const Outcome& outcome() const { return outcome_; }
  const Freedoms& freedoms() const { return freedoms_; }
  bool is_defined() const { return outcome_.kind == Outcome::Kind::kFinished; }

  // The same inputs with another module, which must be valid. It may be slower, but not without
  // end.
  Reference With(absl::Span<const uint32_t> words) const;
  // The same for what a compiler made, which is only said to have undefined behaviour if it
  // certainly has.
  Outcome RunOutput(absl::Span<const uint32_t> words) const;
  // Whether the module computes with an undefined value on these inputs. It takes a slow run.
  bool UsesUndefinedValues(absl::Span<const uint32_t> words) const;

 private:
  uint64_t steps_for_others() const;

  TestCase case_;
  Freedoms freedoms_;
  uint64_t max_steps_;
  Outcome outcome_;
};

// A compiler may freeze a specialization constant at its default. This leaves at their defaults
// those that the other module no longer has. Nothing if it has all that the case sets.
std::optional<TestCase> WithSharedSpecialization(const TestCase& test_case,
                                                 absl::Span<const uint32_t> other_module);

}  // namespace morph

#endif  // EXECUTION_REFERENCE_H_
