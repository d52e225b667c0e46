#include "campaign/targets/compiler.h"

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "campaign/targets/kinds.h"
#include "core/io/status_macros.h"

namespace morph::campaign {

absl::StatusOr<std::unique_ptr<Compiler>> Compiler::Create(const proto::CampaignTarget& target) {
  const auto [kind, rest] = std::pair<std::string_view, std::string_view>(
      absl::StrSplit(target.name(), absl::MaxSplits(':', 1)));
  const std::filesystem::path directory = target.directory();
  // Not under the user's folder, whose name a shell in the command would take for code.
  MORPH_ASSIGN_OR_RETURN(std::unique_ptr<ScratchFolder> folder, ScratchFolder::Create());
  absl::StatusOr<std::unique_ptr<Compiler>> compiler =
      absl::InvalidArgumentError("not spirv-opt[:FLAGS], vulkan[:ICD_FILE] or cmd:PROGRAM ARGS");
  if (kind == "spirv-opt") {
    compiler = MakeOptimizer(rest, Exchange(std::move(folder)));
  } else if (kind == "cmd") {
    compiler = MakeCommand(rest, directory, Exchange(std::move(folder)));
  } else if (kind == "vulkan") {
    compiler = MakeDriver(rest.empty() ? "" : directory / rest);
  }
  if (compiler.ok()) return compiler;
  return absl::InvalidArgumentError(
      absl::StrCat("--target=", target.name(), ": ", compiler.status().message()));
}

}  // namespace morph::campaign
