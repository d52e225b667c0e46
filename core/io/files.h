// Reading and writing whole files. Every error names the file and the cause.

#ifndef CORE_IO_FILES_H_
#define CORE_IO_FILES_H_

#include <filesystem>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"

namespace morph {

// "PATH: CAUSE".
absl::Status FileError(const std::filesystem::path& path, std::string_view cause);

absl::StatusOr<std::string> ReadFile(const std::filesystem::path& path);

// Text without its byte-order mark. UTF-16 is refused by name.
absl::StatusOr<std::string_view> Utf8Text(const std::filesystem::path& path,
                                          std::string_view bytes);

struct OutputFile {
  std::filesystem::path path;
  std::string bytes;
};

// Puts the files in place only once all are written whole. It refuses to replace one of `inputs`.
absl::Status WriteFiles(absl::Span<const OutputFile> files,
                        absl::Span<const std::filesystem::path> inputs = {});

// That WriteFiles can be expected to succeed, for use before long work.
absl::Status CheckWritable(const std::filesystem::path& path,
                           absl::Span<const std::filesystem::path> inputs);

// Under `bazel run`, moves to the folder where the user typed the command.
absl::Status EnterUsersDirectory();

}  // namespace morph

#endif  // CORE_IO_FILES_H_
