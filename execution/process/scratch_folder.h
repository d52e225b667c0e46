#ifndef EXECUTION_PROCESS_SCRATCH_FOLDER_H_
#define EXECUTION_PROCESS_SCRATCH_FOLDER_H_

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <string>
#include <system_error>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "core/io/files.h"

namespace morph {

// Whether a POSIX shell takes the character as it is, anywhere in a word.
inline bool IsPlainInShell(char c) {
  return absl::ascii_isalnum(c) || absl::StrContains("-_./=:,+", c);
}

// A temporary folder for the files that a child reads and writes, which goes when this does. Its
// path needs no quoting, since a command such as `sh -c 'cat {in}'` takes it for code.
class ScratchFolder {
 public:
  static absl::StatusOr<std::unique_ptr<ScratchFolder>> Create() {
    std::error_code error;
    std::string parent =
        std::filesystem::absolute(std::filesystem::temp_directory_path(error), error);
    if (parent.empty() || !std::ranges::all_of(parent, IsPlainInShell)) parent = "/tmp";
    std::string name = std::filesystem::path(parent) / "spirv-morph.XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
      return FileError(name, "cannot make the folder: " + std::generic_category().message(errno));
    }
    return std::unique_ptr<ScratchFolder>(new ScratchFolder(name));
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::filesystem::path& path() const { return path_; }

 private:
  explicit ScratchFolder(std::filesystem::path path) : path_(std::move(path)) {}

  std::filesystem::path path_;
};

}  // namespace morph

#endif  // EXECUTION_PROCESS_SCRATCH_FOLDER_H_
