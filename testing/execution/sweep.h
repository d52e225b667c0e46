// What the sweeps over a folder of shaders share.

#ifndef TESTING_EXECUTION_SWEEP_H_
#define TESTING_EXECUTION_SWEEP_H_

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"

namespace morph {

// The main() of a sweep, whose arguments are a folder and then as `usage` says. `sweep` gives
// whether all was well. The exit code is 0 if so, 1 if not, and 2 after an error.
using SweepFunction = absl::FunctionRef<absl::StatusOr<bool>(const std::filesystem::path& folder,
                                                             absl::Span<const std::string> rest)>;
int SweepMain(int argc, char** argv, std::string_view usage, SweepFunction sweep);

// The only argument after the folder, or 0 if there is none.
absl::StatusOr<uint64_t> OptionalSeed(absl::Span<const std::string> rest, std::string_view usage);

// Sorted. It is an error if there are none.
absl::StatusOr<std::vector<std::filesystem::path>> FilesIn(const std::filesystem::path& folder,
                                                           std::string_view extension);

// Counts the verdicts on files.
class Tally {
 public:
  // Prints it too if there is a detail.
  void Add(const std::filesystem::path& file, std::string_view verdict, std::string_view detail);
  uint64_t Count(std::string_view verdict) const;
  uint64_t total() const { return total_; }
  void Print() const;

 private:
  std::map<std::string, uint64_t, std::less<>> counts_;
  uint64_t total_ = 0;
};

// Prints the share against the least that is allowed, and gives whether it is enough.
bool Reaches(std::string_view what, uint64_t count, uint64_t total, uint32_t least_percent);

}  // namespace morph

#endif  // TESTING_EXECUTION_SWEEP_H_
