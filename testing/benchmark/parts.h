// The parts of the benchmark. Each prints a table, and docs/performance.md says how to read it.

#ifndef TESTING_BENCHMARK_PARTS_H_
#define TESTING_BENCHMARK_PARTS_H_

#include <sys/resource.h>

#include <algorithm>
#include <ctime>
#include <filesystem>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/time/time.h"

namespace morph::benchmark {

struct RecordedReplay {
  std::filesystem::path module;
  std::filesystem::path sequence;
  double spirv_fuzz_seconds;
};

struct Inputs {
  // The program of //tools:fuzz.
  std::filesystem::path fuzz;
  std::vector<std::filesystem::path> shaders;
  // From the smallest.
  std::vector<std::filesystem::path> large_modules;
  std::vector<RecordedReplay> replays;
};

inline double CpuSeconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

// Only of those that have ended.
inline double ChildrensCpuSeconds() {
  rusage usage = {};
  getrusage(RUSAGE_CHILDREN, &usage);
  return absl::ToDoubleSeconds(absl::DurationFromTimeval(usage.ru_utime) +
                               absl::DurationFromTimeval(usage.ru_stime));
}

inline double CpuSecondsOf(absl::FunctionRef<void()> work) {
  const double start = CpuSeconds();
  work();
  return CpuSeconds() - start;
}

inline double Median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

// These run the program.
absl::Status MeasureGeneration(const Inputs& inputs);
absl::Status MeasureMemory(const Inputs& inputs);
absl::Status MeasureJobs(const Inputs& inputs);
absl::Status MeasureOneRun(const Inputs& inputs);

// These call the library.
absl::Status MeasureReplay(const Inputs& inputs);
absl::Status MeasureScaling(const Inputs& inputs);
absl::Status MeasureMutator(const Inputs& inputs);
absl::Status MeasureGrowth(const Inputs& inputs);
absl::Status MeasureCampaign(const Inputs& inputs);
absl::Status MeasurePrograms(const Inputs& inputs);

}  // namespace morph::benchmark

#endif  // TESTING_BENCHMARK_PARTS_H_
