// benchmark [--donors=PATH] PATH...
//
// Prints how fast variants are made, in steps per CPU-second. A folder's modules count as one row,
// without those in SSA form (*.ssa.spv). The time covers copying the context, fuzzing with the
// default passes, and serialising the module and its steps. The last column adds reading,
// validating and analysing the input once for every variant, and validating the variant, as a
// single run does. As in the figures for spirv-fuzz, the modules of a folder get donors (by default
// the bundled ones) and a single module gets none.

#include <cstdint>
#include <ctime>
#include <filesystem>
#include <iostream>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_format.h"
#include "core/engine/fuzzer.h"
#include "core/engine/sequence_file.h"
#include "core/io/files.h"
#include "core/io/status_macros.h"
#include "testing/load.h"
#include "tools/command_line.h"

namespace morph {
namespace {

namespace fs = std::filesystem;

constexpr uint32_t kVariantsPerModule = 30;

double CpuSeconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

std::vector<fs::path> ModulesIn(const fs::path& path) {
  if (!fs::is_directory(path)) return {path};
  std::vector<fs::path> modules = ListFolder(path);
  std::erase_if(modules, [](const fs::path& file) {
    return file.extension() != ".spv" || file.stem().extension() == ".ssa";
  });
  return modules;
}

absl::Status Measure(const fs::path& path, absl::Span<const Module> donors) {
  uint64_t variants = 0;
  double steps = 0, growth = 0, generating = 0;
  const double start = CpuSeconds();
  for (const fs::path& module : ModulesIn(path)) {
    for (uint32_t i = 0; i < kVariantsPerModule; ++i) {
      MORPH_ASSIGN_OR_RETURN(const Context original, LoadContext(module));
      const double before = CpuSeconds();
      Context context = original;
      const Recording recording = Fuzz(context, {.seed = ++variants, .donors = donors});
      const std::vector<uint32_t> words = context.module().Write();
      SerializeSequence(recording, {});
      generating += CpuSeconds() - before;
      MORPH_RETURN_IF_ERROR(Validate(words, context.target()));
      steps += recording.size();
      growth +=
          static_cast<double>(sizeof(uint32_t) * (words.size() - original.module().Write().size()));
    }
  }
  if (variants == 0) return FileError(path, "it holds no modules");
  std::cout << absl::StrFormat(
      "%8d %13.0f %10.1f %12.0f %16.0f  %s\n", variants, steps / static_cast<double>(variants),
      growth / steps, steps / generating, steps / (CpuSeconds() - start), path.filename().string());
  return absl::OkStatus();
}

absl::Status MeasureAll(absl::Span<const std::string> arguments) {
  std::optional<std::string> source;
  const std::vector<Flag> flags = {{"--donors", "PATH", "", SetText(source)}};
  MORPH_ASSIGN_OR_RETURN(const std::vector<std::string> paths, ParseFlags(flags, arguments));
  if (paths.empty()) return absl::InvalidArgumentError("give modules, or folders of them");
  MORPH_RETURN_IF_ERROR(EnterUsersDirectory());
  MORPH_ASSIGN_OR_RETURN(const std::vector<Module> donors, LoadDonors(source));
  std::cout << "variants steps/variant bytes/step steps/CPU-s with validation  input\n";
  for (const std::string& path : paths) {
    MORPH_RETURN_IF_ERROR(
        Measure(path, fs::is_directory(path) ? donors : absl::Span<const Module>()));
  }
  return absl::OkStatus();
}

}  // namespace
}  // namespace morph

int main(int argc, char** argv) {
  const absl::Status status = morph::MeasureAll(std::vector<std::string>(argv + 1, argv + argc));
  if (!status.ok()) std::cerr << "error: " << status.message() << '\n';
  return status.ok() ? 0 : 2;
}
