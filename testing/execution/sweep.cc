#include "testing/execution/sweep.h"

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <iostream>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "core/io/files.h"

namespace morph {

namespace fs = std::filesystem;

int SweepMain(int argc, char** argv, std::string_view usage, SweepFunction sweep) {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.empty() || arguments[0].starts_with('-')) {
    std::cerr << "Usage: " << usage << "\n";
    return 2;
  }
  const absl::Status entered = EnterUsersDirectory();
  const absl::StatusOr<bool> is_well =
      entered.ok() ? sweep(arguments[0], absl::MakeSpan(arguments).subspan(1)) : entered;
  if (is_well.ok()) return *is_well ? 0 : 1;
  std::cerr << is_well.status().message() << "\n";
  return 2;
}

absl::StatusOr<uint64_t> OptionalSeed(absl::Span<const std::string> rest, std::string_view usage) {
  uint64_t seed = 0;
  if (rest.size() > 1 || (rest.size() == 1 && !absl::SimpleAtoi(rest[0], &seed))) {
    return absl::InvalidArgumentError(absl::StrCat("Usage: ", usage));
  }
  return seed;
}

absl::StatusOr<std::vector<fs::path>> FilesIn(const fs::path& folder, std::string_view extension) {
  std::vector<fs::path> files;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder, error)) {
    if (entry.path().extension() == extension) files.push_back(entry.path());
  }
  if (error) return FileError(folder, error.message());
  if (files.empty()) return FileError(folder, absl::StrCat("it has no ", extension, " file"));
  std::ranges::sort(files);
  return files;
}

void Tally::Add(const fs::path& file, std::string_view verdict, std::string_view detail) {
  ++counts_[std::string(verdict)];
  ++total_;
  if (detail.empty()) return;
  std::cout << file.string() << ": " << verdict << ": "
            << absl::StripTrailingAsciiWhitespace(detail) << "\n"
            << std::flush;
}

uint64_t Tally::Count(std::string_view verdict) const {
  const auto found = counts_.find(verdict);
  return found == counts_.end() ? 0 : found->second;
}

void Tally::Print() const {
  for (const auto& [verdict, count] : counts_) absl::PrintF("%6d %s\n", count, verdict);
}

bool Reaches(std::string_view what, uint64_t count, uint64_t total, uint32_t least_percent) {
  absl::PrintF("%d of %d %s (%.1f%%; the least allowed is %d%%)\n", count, total, what,
               100.0 * static_cast<double>(count) / static_cast<double>(total), least_percent);
  return total != 0 && 100 * count >= least_percent * total;
}

}  // namespace morph
