#ifndef MUTATOR_INPUTS_H_
#define MUTATOR_INPUTS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "core/context.h"

namespace morph {

// Turns a mutator's inputs into contexts. Validating, parsing and analysing cost far more than
// mutating, so it skips what it can: a fuzzer takes an input from its corpus of earlier outputs,
// and then mutates each output again, several times in a row. The result never depends on that.
class MutatorInputs {
 public:
  // Nothing unless it is a valid module.
  std::optional<Context> Read(const std::vector<uint32_t>& words);
  // `words` are what the context's module writes.
  void RememberOutput(Context context, const std::vector<uint32_t>& words);

 private:
  void RememberAsValid(const std::vector<uint32_t>& words);

  absl::flat_hash_set<size_t> valid_hashes_;
  absl::flat_hash_map<std::vector<uint32_t>, Context> contexts_;
  size_t words_in_contexts_ = 0;
  std::vector<uint32_t> last_words_;
  // Only its module is used again. Its analyses hold traces of the steps.
  std::optional<Context> last_;
};

}  // namespace morph

#endif  // MUTATOR_INPUTS_H_
