// Prints how many instructions the interpreter runs in a second of CPU time, over a folder of
// AmberScript files. The time includes parsing and decoding each shader for each run.

#include <algorithm>
#include <cstdint>
#include <ctime>
#include <filesystem>
#include <iostream>
#include <system_error>
#include <vector>

#include "absl/strings/str_format.h"
#include "core/io/files.h"
#include "execution/amber/reader.h"
#include "execution/amber/runner.h"
#include "execution/interpreter/interpreter.h"

namespace morph {
namespace {

constexpr double kSecondsPerScript = 0.2;

double CpuSeconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

struct Totals {
  double runs = 0;
  double steps = 0;
  double seconds = 0;
};

class TimedInterpreter : public Executor {
 public:
  Outcome Run(const TestCase& test_case) override {
    const double start = CpuSeconds();
    Outcome outcome = Interpreter().Run(test_case);
    totals_.seconds += CpuSeconds() - start;
    totals_.steps += static_cast<double>(outcome.steps);
    ++totals_.runs;
    return outcome;
  }

  const Totals& totals() const { return totals_; }

 private:
  Totals totals_;
};

void PrintRow(const std::string& name, double steps, double seconds) {
  std::cout << absl::StrFormat("%-48s %12.0f %10.3f %10.1f\n", name, steps, seconds * 1e3,
                               steps / seconds / 1e6);
}

int Benchmark(const std::filesystem::path& folder) {
  std::error_code error;
  std::vector<std::filesystem::path> paths;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    if (entry.path().extension() == ".amber") paths.push_back(entry.path());
  }
  if (paths.empty()) {
    std::cerr << folder.string() << ": " << (error ? error.message() : "it has no .amber files")
              << "\n";
    return 2;
  }
  std::sort(paths.begin(), paths.end());

  std::cout << absl::StrFormat("%-48s %12s %10s %10s\n", "script", "instructions", "ms", "M/s");
  Totals one_run_of_each;
  for (const std::filesystem::path& path : paths) {
    const absl::StatusOr<amber::Script> script = amber::ReadScript(path);
    TimedInterpreter interpreter;
    const Totals& totals = interpreter.totals();
    if (!script.ok() || !amber::RunScript(*script, interpreter).passed() || totals.runs == 0) {
      std::cerr << path.string() << ": left out, as it does not run and pass\n";
      continue;
    }
    while (totals.seconds < kSecondsPerScript) amber::RunScript(*script, interpreter);
    PrintRow(path.filename().string(), totals.steps / totals.runs, totals.seconds / totals.runs);
    one_run_of_each.steps += totals.steps / totals.runs;
    one_run_of_each.seconds += totals.seconds / totals.runs;
  }
  if (one_run_of_each.steps == 0) return 1;
  PrintRow("all", one_run_of_each.steps, one_run_of_each.seconds);
  return 0;
}

}  // namespace
}  // namespace morph

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "usage: benchmark FOLDER_OF_AMBER_FILES\n";
    return 2;
  }
  if (const absl::Status status = morph::EnterUsersDirectory(); !status.ok()) {
    std::cerr << status.message() << "\n";
    return 2;
  }
  return morph::Benchmark(argv[1]);
}
