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
#include "core/io/folder_reader.h"
#include "core/io/input_reader.h"
#include "core/io/module_file.h"
#include "core/io/printable.h"
#include "core/io/status_macros.h"

namespace morph {
namespace {

namespace fs = std::filesystem;

absl::StatusOr<std::vector<fs::path>> EntriesOf(const fs::path& folder) {
  std::vector<fs::path> paths;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    paths.push_back(entry->path());
  }
  if (error) return FileError(folder, "cannot read the folder: " + error.message());
  std::ranges::sort(paths);
  return paths;
}

absl::StatusOr<std::vector<fs::path>> ModulesInList(const fs::path& list) {
  MORPH_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(list));
  if (StartsWithMagicNumber(bytes) || IsSourceFile(list)) return std::vector{list};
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

absl::Status AddDonor(const fs::path& path, const std::vector<uint32_t>& words,
                      const Target& target, DonorFiles& donors) {
  const absl::Status validity = Validate(words, target);
  absl::StatusOr<Module> module = validity.ok() ? Module::Parse(words) : validity;
  if (!module.ok()) {
    return FileError(path, absl::StrCat("not valid SPIR-V: ", module.status().message()));
  }
  donors.modules.push_back(*std::move(module));
  donors.module_paths.push_back(path);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<DonorFiles> ReadDonors(const fs::path& source, Target options,
                                      std::ostream& warnings,
                                      const proto::SourceSettings& settings) {
  options.env = SPV_ENV_UNIVERSAL_1_6;
  DonorFiles donors;
  InputReader reader(settings);
  FolderReader folder(reader, [&](const fs::path& path, const std::vector<uint32_t>& words) {
    return AddDonor(path, words, options, donors);
  });
  std::error_code ignored;
  if (fs::is_directory(source, ignored)) {
    MORPH_ASSIGN_OR_RETURN(const std::vector<fs::path> entries, EntriesOf(source));
    for (const fs::path& path : entries) {
      if (fs::is_directory(path, ignored)) {
        folder.Skip(path, "it is a folder within the donors' folder");
        continue;
      }
      folder.Add(path);
      if (IsModuleFile(path) || IsSourceFile(path)) donors.paths.push_back(path);
    }
    folder.TakeSources();
  } else {
    MORPH_ASSIGN_OR_RETURN(donors.paths, ModulesInList(source));
    for (const fs::path& path : donors.paths) {
      const absl::StatusOr<std::vector<uint32_t>> words = reader.Read(path);
      const absl::Status status =
          words.ok() ? AddDonor(path, *words, options, donors) : words.status();
      if (!status.ok()) folder.Refuse(path, status);
    }
  }
  for (const std::string& entry : folder.Skipped()) {
    warnings << "warning: skipped the donor " << IndentLaterLines(entry) << '\n';
  }
  donors.paths.insert(donors.paths.end(), reader.included().begin(), reader.included().end());
  donors.paths.push_back(source);
  return donors;
}

}  // namespace morph
