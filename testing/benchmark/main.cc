// benchmark SHADERS RECORDED [PART...]
//
// Prints the figures of docs/performance.md, by default all. SHADERS is a folder of small modules,
// of which those in SSA form (*.ssa.spv) are left out. RECORDED/large/index.tsv lists sequences
// that spirv-fuzz made, with their modules and its time to replay them.

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/numbers.h"
#include "core/io/files.h"
#include "core/io/status_macros.h"
#include "testing/benchmark/parts.h"
#include "testing/load.h"

namespace morph::benchmark {
namespace {

namespace fs = std::filesystem;

using Part = std::pair<std::string_view, absl::Status (*)(const Inputs&)>;

// Memory is first, since a child's peak includes that of its parent.
constexpr Part kParts[] = {
    {"memory", MeasureMemory},     {"generation", MeasureGeneration}, {"jobs", MeasureJobs},
    {"one-run", MeasureOneRun},    {"replay", MeasureReplay},         {"scaling", MeasureScaling},
    {"mutator", MeasureMutator},   {"campaign", MeasureCampaign},     {"growth", MeasureGrowth},
    {"programs", MeasurePrograms},
};

absl::Status AddRecorded(const fs::path& recorded, Inputs& inputs) {
  const fs::path index = recorded / "large" / "index.tsv";
  MORPH_ASSIGN_OR_RETURN(const auto rows, ReadTable(index));
  for (const std::vector<std::string>& row : rows) {
    double seconds = 0;
    if (row.size() < 5 || !absl::SimpleAtod(row[4], &seconds)) {
      return FileError(index, "a row has no time");
    }
    const fs::path module = recorded / ".." / row[1];
    if (!fs::exists(module)) return FileError(module, "it is missing");
    inputs.replays.push_back({module, recorded / "large" / (row[0] + ".transformations"), seconds});
    if (!std::ranges::count(inputs.large_modules, module)) inputs.large_modules.push_back(module);
  }
  if (rows.empty()) return FileError(index, "it lists no sequence");
  std::ranges::sort(inputs.large_modules, {}, [](const auto& path) { return fs::file_size(path); });
  return absl::OkStatus();
}

absl::Status MeasureAll(absl::Span<const std::string> arguments) {
  if (arguments.size() < 2) return absl::InvalidArgumentError("give SHADERS and RECORDED");
  const absl::Span<const std::string> wanted = arguments.subspan(2);
  for (const std::string& name : wanted) {
    if (!std::ranges::count(kParts, name, &Part::first)) return FileError(name, "no such part");
  }
  Inputs inputs = {fs::canonical("/proc/self/exe").parent_path() / "../../tools/fuzz"};
  MORPH_RETURN_IF_ERROR(EnterUsersDirectory());
  for (const fs::path& file : ListFolder(arguments[0])) {
    if (file.extension() == ".spv" && file.stem().extension() != ".ssa") {
      inputs.shaders.push_back(file);
    }
  }
  if (inputs.shaders.empty()) return FileError(arguments[0], "it holds no modules");
  MORPH_RETURN_IF_ERROR(AddRecorded(arguments[1], inputs));
  for (const auto& [name, measure] : kParts) {
    if (!wanted.empty() && !std::ranges::count(wanted, name)) continue;
    std::cout << "\n== " << name << '\n' << std::unitbuf;
    MORPH_RETURN_IF_ERROR(measure(inputs));
  }
  return absl::OkStatus();
}

}  // namespace
}  // namespace morph::benchmark

int main(int argc, char** argv) {
  const absl::Status status =
      morph::benchmark::MeasureAll(std::vector<std::string>(argv + 1, argv + argc));
  if (!status.ok()) std::cerr << "error: " << status.message() << '\n';
  return status.ok() ? 0 : 2;
}
