#include "core/io/donor_files.h"

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <ostream>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "core/io/files.h"
#include "core/io/module_file.h"
#include "core/io/printable.h"
#include "core/io/status_macros.h"

namespace morph {
namespace {

namespace fs = std::filesystem;

absl::StatusOr<std::vector<fs::path>> ModulesInFolder(const fs::path& folder) {
  std::vector<fs::path> paths;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    if (IsModuleFile(entry->path())) paths.push_back(entry->path());
  }
  if (error) return FileError(folder, "cannot read the folder: " + error.message());
  std::ranges::sort(paths);
  return paths;
}

absl::StatusOr<std::vector<fs::path>> ModulesInList(const fs::path& list) {
  MORPH_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(list));
  if (StartsWithMagicNumber(bytes)) return std::vector{list};
  MORPH_ASSIGN_OR_RETURN(const std::string_view text, Utf8Text(list, bytes));
  if (text.find('\0') != std::string_view::npos) {
    return FileError(list, "not a list of donors: it is binary");
  }
  std::vector<fs::path> paths;
  for (std::string_view line :
       absl::StrSplit(text, absl::ByAnyChar("\r\n"), absl::SkipWhitespace())) {
    paths.emplace_back(absl::StripAsciiWhitespace(line));
  }
  return paths;
}

absl::StatusOr<Module> ReadDonor(const fs::path& path, const Target& target) {
  MORPH_ASSIGN_OR_RETURN(const std::vector<uint32_t> words, ReadModuleFile(path));
  const absl::Status validity = Validate(words, target);
  absl::StatusOr<Module> module = validity.ok() ? Module::Parse(words) : validity;
  if (module.ok()) return module;
  return FileError(path, absl::StrCat("not valid SPIR-V: ", module.status().message()));
}

}  // namespace

absl::StatusOr<DonorFiles> ReadDonors(const fs::path& source, Target options,
                                      std::ostream& warnings) {
  std::error_code ignored;
  DonorFiles donors;
  MORPH_ASSIGN_OR_RETURN(donors.paths, fs::is_directory(source, ignored) ? ModulesInFolder(source)
                                                                         : ModulesInList(source));
  options.env = SPV_ENV_UNIVERSAL_1_6;
  for (const fs::path& path : donors.paths) {
    absl::StatusOr<Module> module = ReadDonor(path, options);
    if (module.ok()) {
      donors.modules.push_back(*std::move(module));
    } else {
      warnings << "warning: skipped the donor " << IndentLaterLines(module.status().message())
               << '\n';
    }
  }
  donors.paths.push_back(source);
  return donors;
}

}  // namespace morph
