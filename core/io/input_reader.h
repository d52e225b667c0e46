// Reads the user's input files, which are modules or GLSL or HLSL sources.

#ifndef CORE_IO_INPUT_READER_H_
#define CORE_IO_INPUT_READER_H_

#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/io/worker.h"
#include "proto/sources.pb.h"
#include "spirv-tools/libspirv.h"

namespace morph {

// Whether it has the name of a source or a header, and does not hold SPIR-V.
bool IsSourceFile(const std::filesystem::path& path);

// As FactsPathFor, but the source x.comp or x.comp.hlsl may have x.comp.facts or x.facts.
std::filesystem::path FactsPathOfInput(const std::filesystem::path& path);

// glslang crashes on some sources, so it runs in a fork. Read before starting threads.
class InputReader {
 public:
  // Without `env`, a source gets the oldest version of SPIR-V that can express it.
  explicit InputReader(proto::SourceSettings settings, std::optional<spv_target_env> env = {});

  // The module is within the limits, but is not validated. The error is NotFound for a header.
  absl::StatusOr<std::vector<uint32_t>> Read(const std::filesystem::path& path);

  // The canonical paths of all that the sources so far have included.
  const std::set<std::filesystem::path>& included() const { return included_; }

 private:
  std::string CompileInWorker(const std::filesystem::path& path) const;

  const proto::SourceSettings settings_;
  const std::optional<spv_target_env> env_;
  std::set<std::filesystem::path> included_;
  Worker worker_;
};

}  // namespace morph

#endif  // CORE_IO_INPUT_READER_H_
