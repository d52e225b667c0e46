// exposure FOLDER [--variants=N]
//
// Prints how many default variants of the folder's modules expose each of some pretend compilers,
// which miscompile an operation that the original does not contain.

#include <cstdint>
#include <filesystem>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "core/io/files.h"
#include "core/io/status_macros.h"
#include "testing/load.h"
#include "testing/pretend_faults.h"
#include "testing/reference.h"
#include "tools/command_line.h"

namespace morph {
namespace {

absl::Status Measure(absl::Span<const std::string> arguments) {
  uint32_t variants = 200;
  const std::vector<Flag> flags = {
      {"--variants", "N", "", SetNumber<uint32_t>(variants, 1, 1'000'000)}};
  MORPH_ASSIGN_OR_RETURN(const std::vector<std::string> folders, ParseFlags(flags, arguments));
  if (folders.size() != 1) return absl::InvalidArgumentError("give one folder");
  MORPH_RETURN_IF_ERROR(EnterUsersDirectory());
  MORPH_ASSIGN_OR_RETURN(const std::vector<Module> donors, LoadDonors());
  std::vector<std::pair<Context, Reference>> subjects;
  for (const std::filesystem::path& path : ListFolder(folders.front())) {
    if (path.extension() != ".spv") continue;
    MORPH_ASSIGN_OR_RETURN(Context original, LoadContext(path));
    absl::StatusOr<Reference> reference = DefinedReference(original, 1);
    if (reference.ok()) subjects.emplace_back(std::move(original), *std::move(reference));
  }
  if (subjects.empty()) return absl::InvalidArgumentError("no module runs to a defined result");

  Exposures exposures;
  for (uint32_t seed = 1; seed <= variants; ++seed) {
    const auto& [original, reference] = subjects[seed % subjects.size()];
    CountExposures(original, reference, {.seed = seed, .donors = donors}, exposures);
  }
  for (const auto& [name, exposure] : exposures) {
    std::cout << absl::StrFormat("%s: of %d variants, %d contain it and %d expose it\n", name,
                                 exposure.variants, exposure.containing, exposure.exposing);
  }
  return absl::OkStatus();
}

}  // namespace
}  // namespace morph

int main(int argc, char** argv) {
  const absl::Status status = morph::Measure(std::vector<std::string>(argv + 1, argv + argc));
  if (!status.ok()) std::cerr << "error: " << status.message() << '\n';
  return status.ok() ? 0 : 2;
}
