// Tells a coverage-guided fuzzer whether a compiler's output computes what its input did.

#ifndef MUTATOR_ORACLE_H_
#define MUTATOR_ORACLE_H_

#include <cstdint>
#include <string>

#include "absl/types/span.h"

namespace morph {

struct Compilation {
  enum class Verdict {
    kCorrect,
    // The input is invalid, say, or no inputs were found on which it is defined.
    kNotJudged,
    kInvalidOutput,
    kWrongResult,
  };

  bool is_bug() const { return verdict >= Verdict::kInvalidOutput; }

  Verdict verdict;
  // Unless it is correct: what is wrong, or why it was not judged.
  std::string details = {};
};

// Judges the output of a compiler from SPIR-V to SPIR-V as a campaign does: both modules run on the
// interpreter, on a few generated inputs. The result depends only on the arguments.
Compilation JudgeCompilation(absl::Span<const uint32_t> input, absl::Span<const uint32_t> output);

}  // namespace morph

#endif  // MUTATOR_ORACLE_H_
