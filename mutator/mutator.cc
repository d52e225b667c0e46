#include "mutator/mutator.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/hash/hash.h"
#include "absl/types/span.h"
#include "core/engine/pass.h"
#include "core/ir/assembly.h"
#include "core/ir/validator.h"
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
  absl::StatusOr<Module> module = absl::InvalidArgumentError("it does not fit");
  if (fits(words)) module = Read(words);
  if (!module.ok()) {
    const auto count = std::ranges::count_if(stand_ins_, fits);
    if (count == 0) return {};
    words = stand_ins_[random.Below(count)];
    module = Module::Parse(words);
  }

  // Steps that passes take are valid wherever the input is, so the target does not matter.
  const Context original(*std::move(module), Target());
  for (uint32_t most_steps : {48, 8, 1}) {
    Context context = original;
    Recording steps;
    PassRun run(context, random, steps, most_steps, donors_);
    if (options_.may_change_results) run.AllowMutations();
    TakeSomeSteps(run, steps);
    if (std::vector<uint32_t> mutant = context.module().Write(); fits(mutant)) {
      Remember(mutant);
      last_words_ = mutant;
      last_module_ = context.module();
      return mutant;
    }
  }
  return words;
}

absl::StatusOr<Module> Mutator::Read(absl::Span<const uint32_t> words) {
  if (last_module_ && words == last_words_) return last_module_->Reread();
  if (!IsValid(words)) return absl::InvalidArgumentError("it is not a valid module");
  return Module::Parse(words);
}

bool Mutator::IsValid(absl::Span<const uint32_t> words) {
  if (valid_hashes_.contains(absl::HashOf(words))) return true;
  if (words.empty() || words.front() != spv::MagicNumber || !InferTarget(words).ok()) return false;
  Remember(words);
  return true;
}

void Mutator::Remember(absl::Span<const uint32_t> words) {
  constexpr size_t kMostHashes = 1 << 20;
  if (valid_hashes_.size() == kMostHashes) valid_hashes_.clear();
  valid_hashes_.insert(absl::HashOf(words));
}

}  // namespace morph
