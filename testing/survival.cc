// survival CORPUS [--seed=S] [--every=N]
//
// Prints how much of what a variant adds is left after spirv-opt -O, counting instructions:
// (optimised variant - optimised original) / (variant - original), clamped to between 0 and 1. It
// takes one variant, with default flags and no facts, of every Nth Vulkan module in
// CORPUS/manifest.tsv. Those on which the optimiser fails are counted apart.

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <iostream>
#include <limits>
#include <memory>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "campaign/targets/target.h"
#include "core/engine/fuzzer.h"
#include "core/io/files.h"
#include "core/io/status_macros.h"
#include "reducer/reducer.h"
#include "testing/load.h"
#include "tools/command_line.h"

namespace morph {
namespace {

struct Sizes {
  double before;
  double after;
};

std::optional<Sizes> Optimise(campaign::Target& optimiser, const Context& context) {
  const std::vector<uint32_t> words = context.module().Write();
  const auto outputs = optimiser.Run({words, {}, context.target(), {"-O"}});
  if (!outputs.ok() || !outputs->back().went_well()) return std::nullopt;
  return Sizes{static_cast<double>(InstructionCount(words)),
               static_cast<double>(InstructionCount(outputs->back().module))};
}

absl::Status Measure(absl::Span<const std::string> arguments) {
  uint64_t seed = 1;
  uint32_t every = 1;
  const std::vector<Flag> flags = {
      {"--seed", "S", "", SetNumber<uint64_t>(seed, 0, std::numeric_limits<uint32_t>::max())},
      {"--every", "N", "", SetNumber<uint32_t>(every, 1, 1000)},
  };
  MORPH_ASSIGN_OR_RETURN(const std::vector<std::string> folders, ParseFlags(flags, arguments));
  if (folders.size() != 1) return absl::InvalidArgumentError("give one corpus folder");
  MORPH_RETURN_IF_ERROR(EnterUsersDirectory());
  const std::filesystem::path corpus = folders.front();
  MORPH_ASSIGN_OR_RETURN(const auto rows, ReadTable(corpus / "manifest.tsv"));
  MORPH_ASSIGN_OR_RETURN(const std::vector<Module> donors, LoadDonors());
  proto::CampaignTarget target;
  target.set_name("spirv-opt");
  MORPH_ASSIGN_OR_RETURN(campaign::Target optimiser, campaign::Target::Create(target));

  std::vector<double> shares;
  int failures = 0;
  for (size_t i = 0; i < rows.size(); i += every) {
    if (rows[i].size() < 2 || !rows[i][1].starts_with("vulkan")) continue;
    MORPH_ASSIGN_OR_RETURN(const Context loaded,
                           LoadContext(corpus / rows[i][0], ParseTargetEnv(rows[i][1])));
    Context context(loaded.module(), loaded.target());
    const std::optional<Sizes> original = Optimise(optimiser, context);
    Fuzz(context, {.seed = seed + i, .donors = donors});
    const std::optional<Sizes> variant = Optimise(optimiser, context);
    if (!original || !variant) {
      ++failures;
    } else if (variant->before > original->before) {
      shares.push_back(std::clamp(
          (variant->after - original->after) / (variant->before - original->before), 0.0, 1.0));
    }
  }
  if (shares.empty()) return absl::InvalidArgumentError("no module could be measured");
  std::ranges::sort(shares);
  std::cout << absl::StrFormat(
      "%d variants: mean %.1f%%, median %.1f%%; the optimiser failed on %d more\n", shares.size(),
      100 * std::accumulate(shares.begin(), shares.end(), 0.0) / static_cast<double>(shares.size()),
      100 * shares[shares.size() / 2], failures);
  return absl::OkStatus();
}

}  // namespace
}  // namespace morph

int main(int argc, char** argv) {
  const absl::Status status = morph::Measure(std::vector<std::string>(argv + 1, argv + argc));
  if (!status.ok()) std::cerr << "error: " << status.message() << '\n';
  return status.ok() ? 0 : 2;
}
