// What generating and judging a program costs, beside what `spirv-opt -O` spends on it.

#include "campaign/sources/programs.h"

#include <cstdint>
#include <iostream>

#include "absl/strings/str_format.h"
#include "campaign/oracles/oracles.h"
#include "core/io/status_macros.h"
#include "testing/benchmark/parts.h"

namespace morph::benchmark {

absl::Status MeasurePrograms(const Inputs&) {
  constexpr uint32_t kPrograms = 200;
  proto::CampaignTarget named;
  named.set_name("spirv-opt:-O");
  const double before = ChildrensCpuSeconds();
  double generating = 0, judging = 0;
  {
    MORPH_ASSIGN_OR_RETURN(campaign::Target target, campaign::Target::Create(named));
    for (uint32_t seed = 0; seed < kPrograms; ++seed) {
      const double start = CpuSeconds();
      const campaign::Test test =
          campaign::TestOfProgram({.seed = seed, .support = {target.profile().freedoms}});
      const double generated = CpuSeconds();
      MORPH_RETURN_IF_ERROR(
          Judge(test, target, {.flags = {"-O"}, .judges_every_input = true}).status());
      generating += generated - start;
      judging += CpuSeconds() - generated;
    }
  }
  const double milliseconds = 1000.0 / kPrograms;
  std::cout << absl::StrFormat("ms a program: generating %.1f, judging %.1f, spirv-opt -O %.1f\n",
                               generating * milliseconds, judging * milliseconds,
                               (ChildrensCpuSeconds() - before) * milliseconds);
  return absl::OkStatus();
}

}  // namespace morph::benchmark
