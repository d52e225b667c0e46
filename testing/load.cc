#include "testing/load.h"

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <iostream>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/str_split.h"
#include "core/io/donor_files.h"
#include "core/io/facts_file.h"
#include "core/io/files.h"
#include "core/io/module_file.h"
#include "core/io/status_macros.h"
#include "examples/bundled.h"

namespace morph {

namespace fs = std::filesystem;

absl::StatusOr<Context> LoadContext(const fs::path& path, std::optional<spv_target_env> env) {
  MORPH_ASSIGN_OR_RETURN(const std::vector<uint32_t> words, ReadModuleFile(path));
  if (env) MORPH_RETURN_IF_ERROR(Validate(words, {*env}));
  MORPH_ASSIGN_OR_RETURN(const Target target, env ? Target{*env} : InferTarget(words));
  MORPH_ASSIGN_OR_RETURN(Module module, Module::Parse(words));
  MORPH_ASSIGN_OR_RETURN(const proto::FactSequence facts, ReadFactsFile(FactsPathFor(path)));
  Context context(std::move(module), target);
  for (const proto::Fact& fact : facts.fact()) {
    context.facts().Add(context.module(), fact).IgnoreError();
  }
  return context;
}

absl::StatusOr<std::vector<Module>> LoadDonors(const std::optional<std::string>& source) {
  if (!source) return BundledDonors();
  MORPH_ASSIGN_OR_RETURN(DonorFiles donors, ReadDonors(*source, {}, std::cerr));
  return std::move(donors.modules);
}

std::vector<fs::path> ListFolder(const fs::path& folder) {
  std::error_code error;
  std::vector<fs::path> paths(fs::directory_iterator(folder, error), {});
  std::ranges::sort(paths);
  return paths;
}

absl::StatusOr<std::vector<std::vector<std::string>>> ReadTable(const fs::path& path) {
  MORPH_ASSIGN_OR_RETURN(const std::string text, ReadFile(path));
  std::vector<std::vector<std::string>> rows;
  for (std::string_view line : absl::StrSplit(text, '\n', absl::SkipWhitespace())) {
    rows.push_back(absl::StrSplit(line, '\t'));
  }
  if (rows.empty()) return FileError(path, "the file is empty");
  rows.erase(rows.begin());
  return rows;
}

}  // namespace morph
