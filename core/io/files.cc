#include "core/io/files.h"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "core/io/status_macros.h"

namespace morph {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostFileBytes = 256 << 20;

absl::Status SystemError(const fs::path& path, std::string_view action) {
  return FileError(path, absl::StrCat(action, ": ", std::generic_category().message(errno)));
}

absl::Status CheckReplaceable(const fs::path& path, absl::Span<const fs::path> inputs) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (!fs::exists(status)) return absl::OkStatus();
  if (!fs::is_regular_file(status)) return FileError(path, "cannot write: not a regular file");
  if (access(path.c_str(), W_OK) != 0) return SystemError(path, "cannot write");
  for (const fs::path& input : inputs) {
    if (fs::equivalent(path, input, error)) {
      return FileError(path, "cannot write: it is an input; choose another output name");
    }
  }
  return absl::OkStatus();
}

absl::Status WriteTo(const fs::path& temporary, const OutputFile& file) {
  std::FILE* stream = std::fopen(temporary.c_str(), "wb");
  if (stream == nullptr) return SystemError(file.path, "cannot write");
  const bool whole =
      std::fwrite(file.bytes.data(), 1, file.bytes.size(), stream) == file.bytes.size();
  if (std::fclose(stream) != 0 || !whole) return SystemError(file.path, "cannot write");
  return absl::OkStatus();
}

}  // namespace

absl::Status FileError(const fs::path& path, std::string_view cause) {
  return absl::InvalidArgumentError(absl::StrCat(path.string(), ": ", cause));
}

absl::StatusOr<std::string> ReadFile(const fs::path& path) {
  std::FILE* stream = std::fopen(path.c_str(), "rb");
  if (stream == nullptr) return SystemError(path, "cannot read");
  const absl::Cleanup close = [stream] { std::fclose(stream); };
  // A pipe has no size, so what is read is counted too.
  std::error_code no_size;
  const size_t size = fs::file_size(path, no_size);
  bool is_too_large = size > kMostFileBytes && !no_size;
  std::string bytes;
  if (size <= kMostFileBytes) bytes.reserve(size);
  std::array<char, 1 << 16> buffer;
  while (const size_t count =
             is_too_large ? 0 : std::fread(buffer.data(), 1, buffer.size(), stream)) {
    is_too_large = bytes.size() + count > kMostFileBytes;
    if (!is_too_large) bytes.append(buffer.data(), count);
  }
  if (is_too_large) {
    return absl::ResourceExhaustedError(absl::StrCat(path.string(),
                                                     ": it is larger than the limit of ",
                                                     kMostFileBytes >> 20, " MiB for a file"));
  }
  if (std::ferror(stream)) return SystemError(path, "cannot read");
  return bytes;
}

absl::StatusOr<std::string_view> Utf8Text(const fs::path& path, std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    return FileError(path, "it is UTF-16 text; save it as UTF-8");
  }
  return absl::StripPrefix(bytes, "\xEF\xBB\xBF");
}

absl::Status WriteFiles(absl::Span<const OutputFile> files, absl::Span<const fs::path> inputs) {
  std::vector<fs::path> temporaries;
  absl::Cleanup remove_temporaries = [&] {
    for (const fs::path& temporary : temporaries) std::remove(temporary.c_str());
  };
  for (const OutputFile& file : files) {
    MORPH_RETURN_IF_ERROR(CheckReplaceable(file.path, inputs));
    temporaries.push_back(file.path.parent_path() /
                          absl::StrCat(".spirv-morph.", gettid(), ".", temporaries.size()));
    MORPH_RETURN_IF_ERROR(WriteTo(temporaries.back(), file));
  }
  for (size_t i = 0; i < files.size(); ++i) {
    if (std::rename(temporaries[i].c_str(), files[i].path.c_str()) != 0) {
      return SystemError(files[i].path, "cannot write");
    }
  }
  std::move(remove_temporaries).Cancel();
  return absl::OkStatus();
}

absl::Status CheckWritable(const fs::path& path, absl::Span<const fs::path> inputs) {
  if (access((fs::absolute(path).parent_path() / ".").c_str(), W_OK) != 0)
    return SystemError(path, "cannot write");
  return CheckReplaceable(path, inputs);
}

absl::Status EnterUsersDirectory() {
  const char* directory = std::getenv("BUILD_WORKING_DIRECTORY");
  if (directory != nullptr && chdir(directory) != 0) return SystemError(directory, "cannot enter");
  return absl::OkStatus();
}

}  // namespace morph
