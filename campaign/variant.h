#ifndef CAMPAIGN_VARIANT_H_
#define CAMPAIGN_VARIANT_H_

#include <cstdint>
#include <vector>

#include "campaign/subject.h"
#include "core/engine/fuzzer.h"

namespace morph::campaign {

struct Variant {
  uint64_t seed;
  std::vector<uint32_t> words;
  Recording steps;
  // The one that took each step.
  std::vector<const Pass*> passes;
};

// The same as //tools:fuzz makes with these options.
inline Variant MakeVariant(const Subject& subject, FuzzOptions options, uint64_t seed) {
  std::vector<const Pass*> passes;
  options.seed = seed;
  options.on_run = [&](const Pass& pass, uint32_t steps) {
    passes.insert(passes.end(), steps, &pass);
  };
  Context context = subject.NewContext();
  Recording steps = Fuzz(context, options);
  return {seed, context.module().Write(), std::move(steps), std::move(passes)};
}

}  // namespace morph::campaign

#endif  // CAMPAIGN_VARIANT_H_
