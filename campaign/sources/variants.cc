#include "campaign/sources/variants.h"

#include <cstdint>
#include <numeric>
#include <utility>

#include "core/engine/random.h"

namespace morph::campaign {

Variants::Variants(const Originals& originals, FuzzOptions options, size_t turn)
    : originals_(originals), options_(std::move(options)), turn_(turn), order_(originals.size()) {
  std::iota(order_.begin(), order_.end(), 0);
  Random(options_.seed).Shuffle(order_);
}

// Each round starts one further on, so that every shard meets every original.
size_t Variants::OriginalOf(uint64_t number) const {
  const uint64_t turn = number / turn_;
  return order_[(turn + turn / order_.size()) % order_.size()];
}

Test Variants::Make(uint64_t number, const ProfileChecker* profile) const {
  Test test = originals_[OriginalOf(number)]->AsTest();
  FuzzOptions options = options_;
  options.profile = profile;
  test.seed = options.seed += number;
  options.on_run = [&](const Pass& pass, uint32_t steps) {
    test.passes.insert(test.passes.end(), steps, &pass);
  };
  Context context = test.origin->context;
  test.steps = Fuzz(context, options);
  test.words = context.module().Write();
  test.is_mutant = options.mutate;
  return test;
}

}  // namespace morph::campaign
