// Where a campaign's time goes while it finds nothing. A target runs in other processes, so this
// one's CPU time is our own share. Its parts are found by doing each again on its own.

#include <sys/resource.h>

#include <cstdint>
#include <iostream>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "absl/time/time.h"
#include "campaign/bench.h"
#include "core/io/status_macros.h"
#include "examples/bundled.h"
#include "testing/benchmark/parts.h"

namespace morph::benchmark {
namespace {

using campaign::Compiler;

// Only of those that have ended.
double ChildrensCpuSeconds() {
  rusage usage = {};
  getrusage(RUSAGE_CHILDREN, &usage);
  return absl::ToDoubleSeconds(absl::DurationFromTimeval(usage.ru_utime) +
                               absl::DurationFromTimeval(usage.ru_stime));
}

struct Shares {
  double own = 0, generating = 0, validating = 0, interpreting = 0;
};

absl::Status TryVariant(campaign::Bench& bench, const campaign::Compilers& compilers,
                        uint64_t number, Shares& shares) {
  MORPH_ASSIGN_OR_RETURN(campaign::Judge judge, bench.JudgeOf(number, 0, compilers));
  if (judge.baseline->depth == campaign::Baseline::Depth::kNone) return absl::OkStatus();
  const double start = CpuSeconds();
  const campaign::Variant variant = bench.VariantOf(number);
  shares.generating += CpuSeconds() - start;
  judge.flags = judge.compiler.FlagsFor(variant.seed);
  MORPH_ASSIGN_OR_RETURN(const campaign::Examination examination, judge.Examine(variant.words));
  shares.own += CpuSeconds() - start;

  const campaign::Response& response = examination.response;
  if (response.emitted.empty()) return absl::OkStatus();
  shares.validating +=
      CpuSecondsOf([&] { Validate(response.emitted, judge.subject.target()).IgnoreError(); });
  if (response.outcome.steps == 0) return absl::OkStatus();
  shares.interpreting += CpuSecondsOf([&] { judge.subject.Interpret(response.emitted); });
  return absl::OkStatus();
}

absl::Status MeasureTarget(const Inputs& inputs, const std::string& name, uint64_t variants) {
  const std::vector<std::string> paths(inputs.shaders.begin(), inputs.shaders.end());
  MORPH_ASSIGN_OR_RETURN(const auto subjects, campaign::LoadSubjects(paths, std::cerr));
  proto::Summary settings;
  settings.add_targets()->mutable_target()->set_name(name);
  settings.mutable_limits()->set_milliseconds(10'000);
  settings.mutable_limits()->set_megabytes(4096);
  const std::vector<Module> donors = BundledDonors();
  const FuzzOptions options = {.donors = donors};
  campaign::Bench bench(subjects, options, settings);

  // Originals are examined once in a campaign of any length, so that is left out.
  campaign::Compilers compilers(1);
  MORPH_ASSIGN_OR_RETURN(compilers[0], Compiler::Create(settings.targets(0).target()));
  for (uint64_t number = 0; number < subjects.size(); ++number) {
    MORPH_RETURN_IF_ERROR(bench.JudgeOf(number, 0, compilers).status());
  }
  compilers[0].reset();

  const double before = ChildrensCpuSeconds();
  MORPH_ASSIGN_OR_RETURN(compilers[0], Compiler::Create(settings.targets(0).target()));
  Shares shares;
  for (uint64_t number = 0; number < variants; ++number) {
    MORPH_RETURN_IF_ERROR(TryVariant(bench, compilers, number, shares));
  }
  compilers[0].reset();
  const double total = shares.own + ChildrensCpuSeconds() - before;
  const double rest = shares.own - shares.generating - shares.validating - shares.interpreting;
  std::cout << absl::StrFormat("%10.1f", 1000 * total / static_cast<double>(variants));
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
