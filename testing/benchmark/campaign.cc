// Where a campaign's time goes while it finds nothing. A target runs in other processes, so this
// one's CPU time is our own share. Its parts are found by doing each again on its own.

#include <cstdint>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "absl/time/time.h"
#include "campaign/oracles/baseline.h"
#include "campaign/sources/variants.h"
#include "campaign/targets/target.h"
#include "core/io/status_macros.h"
#include "examples/bundled.h"
#include "testing/benchmark/parts.h"

namespace morph::benchmark {
namespace {

struct Shares {
  double own = 0, generating = 0, validating = 0, interpreting = 0;
};

absl::Status TryVariant(const campaign::Variants& variants, uint64_t number,
                        const campaign::Baseline& baseline, campaign::Target& target,
                        Shares& shares) {
  if (!baseline.takes_variants) return absl::OkStatus();
  const double start = CpuSeconds();
  const campaign::Test test = variants.Make(number);
  shares.generating += CpuSeconds() - start;
  campaign::JudgeOptions options = baseline.options;
  options.flags = target.first().FlagsFor(test);
  MORPH_ASSIGN_OR_RETURN(const campaign::Judgement judgement, Judge(test, target, options));
  shares.own += CpuSeconds() - start;

  const campaign::Words& emitted = judgement.outputs.back().module;
  if (emitted.empty()) return absl::OkStatus();
  shares.validating += CpuSecondsOf([&] { Validate(emitted, test.validator).IgnoreError(); });
  if (judgement.reach < campaign::Judgement::Reach::kRun) return absl::OkStatus();
  for (size_t input = 0; input < test.expectation->inputs().size(); ++input) {
    const Reference& reference = test.expectation->On(input, target.profile().freedoms);
    if (!reference.is_defined()) continue;
    shares.interpreting += CpuSecondsOf([&] { reference.RunOutput(emitted); });
  }
  return absl::OkStatus();
}

absl::Status MeasureTarget(const Inputs& inputs, const std::string& name, uint64_t count) {
  const std::vector<std::string> paths(inputs.shaders.begin(), inputs.shaders.end());
  MORPH_ASSIGN_OR_RETURN(const campaign::Originals originals,
                         campaign::LoadOriginals(paths, {}, std::cerr));
  const std::vector<Module> donors = BundledDonors();
  const campaign::Variants variants(originals, {.donors = donors});
  proto::CampaignTarget named;
  named.set_name(name);

  // Originals are judged once in a campaign of any length, so that is left out.
  std::vector<campaign::Baseline> baselines;
  {
    MORPH_ASSIGN_OR_RETURN(campaign::Target target, campaign::Target::Create(named));
    for (const auto& original : originals) {
      MORPH_ASSIGN_OR_RETURN(baselines.emplace_back(),
                             JudgeBaseline(original->AsTest(), target,
                                           {target.first().UsualFlags(), {absl::Seconds(10)}}));
    }
  }
  const double before = ChildrensCpuSeconds();
  Shares shares;
  {
    MORPH_ASSIGN_OR_RETURN(campaign::Target target, campaign::Target::Create(named));
    for (uint64_t number = 0; number < count; ++number) {
      MORPH_RETURN_IF_ERROR(
          TryVariant(variants, number, baselines[variants.OriginalOf(number)], target, shares));
    }
  }
  const double total = shares.own + ChildrensCpuSeconds() - before;
  const double rest = shares.own - shares.generating - shares.validating - shares.interpreting;
  std::cout << absl::StrFormat("%10.1f", 1000 * total / static_cast<double>(count));
  for (double part :
       {shares.generating, shares.validating, shares.interpreting, rest, shares.own}) {
    std::cout << absl::StrFormat(" %11.1f%%", 100 * part / total);
  }
  std::cout << "  " << name << '\n';
  return absl::OkStatus();
}

}  // namespace

absl::Status MeasureCampaign(const Inputs& inputs) {
  std::cout << "ms/variant   generating   validating interpreting files, other    our share\n";
  MORPH_RETURN_IF_ERROR(MeasureTarget(inputs, "spirv-opt", 440));
  return MeasureTarget(inputs, "vulkan", 88);
}

}  // namespace morph::benchmark
