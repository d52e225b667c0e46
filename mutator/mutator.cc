#include "mutator/mutator.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/types/span.h"
#include "core/engine/pass.h"
#include "core/ir/assembly.h"
#include "examples/bundled.h"

namespace morph {
namespace {

constexpr std::string_view kEmptyShader = R"(OpCapability Shader
                                             OpMemoryModel Logical GLSL450
                                             OpEntryPoint GLCompute %main "main"
                                             OpExecutionMode %main LocalSize 1 1 1
                                             %void = OpTypeVoid
                                             %fn = OpTypeFunction %void
                                             %main = OpFunction %void None %fn
                                             %entry = OpLabel
                                             OpReturn
                                             OpFunctionEnd)";

// Runs passes, each at its lowest chance, until one has taken a step.
void TakeSomeSteps(PassRun& run, const Recording& steps) {
  constexpr int kMostPasses = 300;
  for (int i = 0; i < kMostPasses && steps.size() == 0; ++i) {
    const Pass& pass = Pass::All()[run.random().Below(Pass::All().size())];
    run.set_chance(pass.chance.least);
    pass.run(run);
  }
}

}  // namespace

Mutator::Mutator(MutatorOptions options) : options_(options), donors_(BundledDonors()) {
  stand_ins_.push_back(Assemble(kEmptyShader, Version(1, 0)).value());
  for (const Module& donor : donors_) stand_ins_.push_back(donor.Write());
  std::ranges::stable_sort(stand_ins_, {}, &std::vector<uint32_t>::size);
}

std::vector<uint32_t> Mutator::Mutate(absl::Span<const uint8_t> input, size_t max_bytes,
                                      uint64_t seed) {
  const auto fits = [&](const std::vector<uint32_t>& words) {
    return words.size() * sizeof(uint32_t) <= max_bytes;
  };
  Random random(seed);
  std::vector<uint32_t> words(input.size() / sizeof(uint32_t));
  std::copy_n(input.data(), words.size() * sizeof(uint32_t),
              reinterpret_cast<uint8_t*>(words.data()));
  std::optional<Context> context = fits(words) ? inputs_.Read(words) : std::nullopt;
  if (!context) {
    const auto count = std::ranges::count_if(stand_ins_, fits);
    if (count == 0) return {};
    words = stand_ins_[random.Below(count)];
  }

  for (uint32_t most_steps : {48, 8, 1}) {
    if (!context) context = inputs_.Read(words);
    Recording steps;
    PassRun run(*context, random, steps, most_steps, donors_);
    if (options_.may_change_results) run.AllowMutations();
    TakeSomeSteps(run, steps);
    if (std::vector<uint32_t> mutant = context->module().Write(); fits(mutant)) {
      inputs_.RememberOutput(*std::move(context), mutant);
      return mutant;
    }
    context.reset();
  }
  return words;
}

}  // namespace morph
