// Variants and mutants of the originals, each made from its number alone.

#ifndef CAMPAIGN_SOURCES_VARIANTS_H_
#define CAMPAIGN_SOURCES_VARIANTS_H_

#include <cstdint>
#include <vector>

#include "campaign/sources/originals.h"
#include "campaign/sources/test.h"
#include "core/engine/fuzzer.h"

namespace morph::campaign {

// Threads may share one.
class Variants {
 public:
  // Variant N is what //tools:fuzz makes with these options, and their seed plus N. An original
  // has `turn` numbers in a row, so that each of several sources meets it.
  Variants(const Originals& originals, FuzzOptions options, size_t turn = 1);

  const Originals& originals() const { return originals_; }
  // An index into those. The first so many numbers have a turn each.
  size_t OriginalOf(uint64_t number) const;
  // If there is a profile, no step adds what it refuses.
  Test Make(uint64_t number, const ProfileChecker* profile = nullptr) const;

 private:
  const Originals& originals_;
  FuzzOptions options_;
  size_t turn_;
  // Shuffled, so that a short campaign samples all of a large folder.
  std::vector<size_t> order_;
};

}  // namespace morph::campaign

#endif  // CAMPAIGN_SOURCES_VARIANTS_H_
