// What is measured on the whole program, as a user runs it.

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <iostream>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/time/time.h"
#include "core/engine/sequence_file.h"
#include "core/io/files.h"
#include "core/io/module_file.h"
#include "core/io/status_macros.h"
#include "core/registry.h"
#include "execution/process/scratch_folder.h"
#include "testing/benchmark/parts.h"
#include "testing/benchmark/scaled_module.h"
#include "testing/load.h"

namespace morph::benchmark {
namespace {

namespace fs = std::filesystem;

struct Cost {
  double seconds;
  double cpu_seconds;
  double megabytes;
};

// Child cannot say what a process used, and polls for its end.
absl::StatusOr<Cost> RunFuzz(const Inputs& inputs, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), inputs.fuzz);
  std::vector<char*> pointers(arguments.size() + 1);
  std::ranges::transform(arguments, pointers.begin(), [](auto& text) { return text.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  const auto start = std::chrono::steady_clock::now();
  pid_t pid = 0;
  int status = posix_spawn(&pid, pointers[0], &actions, nullptr, pointers.data(), environ);
  rusage usage = {};
  if (status == 0) wait4(pid, &status, 0, &usage);
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  posix_spawn_file_actions_destroy(&actions);
  if (status != 0) return FileError(inputs.fuzz, "it failed");
  return Cost{elapsed.count(),
              absl::ToDoubleSeconds(absl::DurationFromTimeval(usage.ru_utime) +
                                    absl::DurationFromTimeval(usage.ru_stime)),
              static_cast<double>(usage.ru_maxrss) / 1024};
}

absl::StatusOr<Cost> RunBatch(const Inputs& inputs, const fs::path& module, const fs::path& folder,
                              int count, int jobs, bool has_donors) {
  std::vector<std::string> arguments = {module,
                                        "-o",
                                        folder,
                                        "--seed=1",
                                        "--no-validate",
                                        absl::StrCat("--count=", count),
                                        absl::StrCat("--jobs=", jobs)};
  if (!has_donors) arguments.emplace_back("--donors=/dev/null");
  return RunFuzz(inputs, arguments);
}

absl::Status MeasureRow(const Inputs& inputs, absl::Span<const fs::path> modules, bool has_donors,
                        std::set<int>& kinds) {
  constexpr int kVariants = 100;
  double steps = 0, growth = 0, seconds = 0;
  for (const fs::path& module : modules) {
    MORPH_ASSIGN_OR_RETURN(const auto folder, ScratchFolder::Create());
    MORPH_ASSIGN_OR_RETURN(const Cost cost,
                           RunBatch(inputs, module, folder->path(), kVariants, 1, has_donors));
    seconds += cost.cpu_seconds;
    for (const fs::path& file : ListFolder(folder->path())) {
      if (file.extension() == ".facts") continue;
      if (file.extension() == ".spv") {
        growth += static_cast<double>(static_cast<int64_t>(file_size(file) - file_size(module)));
        continue;
      }
      MORPH_ASSIGN_OR_RETURN(const auto sequence, ReadSequenceFile(file));
      steps += sequence.transformation_size();
      for (const auto& step : sequence.transformation()) kinds.insert(step.transformation_case());
    }
  }
  std::cout << absl::StrFormat(
      "%13.0f %10.1f %11.0f  %s\n", steps / static_cast<double>(kVariants * modules.size()),
      growth / steps, steps / seconds, has_donors ? "shaders" : modules[0].filename().string());
  return absl::OkStatus();
}

absl::Status PrintPeak(const Inputs& inputs, const fs::path& module, const fs::path& folder) {
  double most = 0;
  for (int seed = 1; seed <= 3; ++seed) {
    MORPH_ASSIGN_OR_RETURN(const Cost cost, RunFuzz(inputs, {module, "-o", folder / "out.spv",
                                                             absl::StrCat("--seed=", seed)}));
    most = std::max(most, cost.megabytes);
  }
  std::cout << absl::StrFormat("%9d %7.0f  %s\n", file_size(module) / 1000, most,
                               module.filename().string());
  return absl::OkStatus();
}

}  // namespace

absl::Status MeasureGeneration(const Inputs& inputs) {
  std::cout << "steps/variant bytes/step steps/CPU-s  input\n";
  std::set<int> kinds;
  MORPH_RETURN_IF_ERROR(MeasureRow(inputs, inputs.shaders, /*has_donors=*/true, kinds));
  for (const fs::path& module : inputs.large_modules) {
    MORPH_RETURN_IF_ERROR(MeasureRow(inputs, {module}, /*has_donors=*/false, kinds));
  }
  std::cout << kinds.size() << " of " << Kind::All().size() << " kinds occur\n";
  for (const Kind& kind : Kind::All()) {
    if (!kinds.contains(kind.number())) std::cout << "  not " << kind.name() << '\n';
  }
  return absl::OkStatus();
}

absl::Status MeasureMemory(const Inputs& inputs) {
  MORPH_ASSIGN_OR_RETURN(const auto folder, ScratchFolder::Create());
  std::cout << "module KB peak MB\n";
  MORPH_RETURN_IF_ERROR(PrintPeak(inputs, inputs.large_modules.back(), folder->path()));
  for (uint32_t pieces : {300, 1000, 3000}) {
    const fs::path path = folder->path() / "many_functions.spv";
    MORPH_RETURN_IF_ERROR(
        WriteFiles({{path, ModuleBytes(ScaledModule(Shape::kManyFunctions, pieces))}}));
    MORPH_RETURN_IF_ERROR(PrintPeak(inputs, path, folder->path()));
  }
  return absl::OkStatus();
}

absl::Status MeasureJobs(const Inputs& inputs) {
  std::vector<double> ratios, busy_cores;
  for (const fs::path& module : inputs.shaders) {
    MORPH_ASSIGN_OR_RETURN(const auto one, ScratchFolder::Create());
    MORPH_ASSIGN_OR_RETURN(const auto two, ScratchFolder::Create());
    MORPH_ASSIGN_OR_RETURN(const Cost alone, RunBatch(inputs, module, one->path(), 1000, 1, true));
    MORPH_ASSIGN_OR_RETURN(const Cost shared, RunBatch(inputs, module, two->path(), 1000, 2, true));
    ratios.push_back(alone.seconds / shared.seconds);
    busy_cores.push_back(shared.cpu_seconds / shared.seconds);
    for (const fs::path& file : ListFolder(one->path())) {
      if (ReadFile(file) != ReadFile(two->path() / file.filename())) {
        return FileError(file, "two jobs give other bytes");
      }
    }
  }
  std::cout << absl::StrFormat(
      "two jobs are %.2f times as fast as one (%.2f to %.2f), keep %.2f cores busy, and give the "
      "same bytes\n",
      Median(ratios), std::ranges::min(ratios), std::ranges::max(ratios), Median(busy_cores));
  return absl::OkStatus();
}

absl::Status MeasureOneRun(const Inputs& inputs) {
  MORPH_ASSIGN_OR_RETURN(const auto folder, ScratchFolder::Create());
  std::vector<double> times;
  for (const fs::path& module : inputs.shaders) {
    for (int i = 0; i < 5; ++i) {
      MORPH_ASSIGN_OR_RETURN(const Cost cost,
                             RunFuzz(inputs, {module, "-o", folder->path() / "out.spv",
                                              absl::StrCat("--seed=", times.size())}));
      times.push_back(1000 * cost.seconds);
    }
  }
  std::cout << absl::StrFormat("median %.1f ms, slowest %.1f ms, of %d runs\n", Median(times),
                               std::ranges::max(times), times.size());
  return absl::OkStatus();
}

}  // namespace morph::benchmark
