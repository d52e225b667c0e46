#include "testing/subsequence.h"

#include <array>
#include <cstdint>

namespace morph {

proto::TransformationSequence RandomSubsequence(const proto::TransformationSequence& sequence,
                                                Random& random) {
  const uint32_t drop_chance = random.Pick(std::array{2, 10, 30, 60});
  const uint32_t run_length = random.Pick(std::array{1, 1, 4, 20});
  proto::TransformationSequence kept;
  if (sequence.has_provenance()) *kept.mutable_provenance() = sequence.provenance();
  bool is_dropping = false;
  for (int i = 0; i < sequence.transformation_size(); ++i) {
    if (i % run_length == 0) is_dropping = random.Percent(drop_chance);
    if (!is_dropping) *kept.add_transformation() = sequence.transformation(i);
  }
  return kept;
}

}  // namespace morph
