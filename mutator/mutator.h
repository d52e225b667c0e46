// Steps for coverage-guided fuzzers: bytes in, a valid module out.

#ifndef MUTATOR_MUTATOR_H_
#define MUTATOR_MUTATOR_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "core/ir/module.h"
#include "mutator/inputs.h"

namespace morph {

struct MutatorOptions {
  // Whether a mutant may compute something else, as under --mutate.
  bool may_change_results = true;
};

// One serves one thread.
class Mutator {
 public:
  explicit Mutator(MutatorOptions options = {});

  // A valid module of at most `max_bytes`, the same for the same arguments. It is the input after a
  // few steps, or the input itself if no step fits. If the input is too large or not a valid
  // module, a bundled one takes its place. The result is empty only if not even an empty shader
  // fits.
  std::vector<uint32_t> Mutate(absl::Span<const uint8_t> input, size_t max_bytes, uint64_t seed);

 private:
  MutatorOptions options_;
  std::vector<Module> donors_;
  // From the smallest.
  std::vector<std::vector<uint32_t>> stand_ins_;
  MutatorInputs inputs_;
};

}  // namespace morph

#endif  // MUTATOR_MUTATOR_H_
