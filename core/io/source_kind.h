// Tells a source's language, stage and entry point from its name and its text.

#ifndef CORE_IO_SOURCE_KIND_H_
#define CORE_IO_SOURCE_KIND_H_

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "core/io/shader_source.h"

namespace morph {

// What a name such as blur.comp, blur.comp.hlsl or blur.hlsli says.
struct SourceName {
  // Without those extensions: blur.
  std::string base;
  std::optional<spv::ExecutionModel> stage;
  std::optional<ShaderLanguage> language;
  bool is_header = false;
};

// Nothing if it is not the name of a source or a header.
std::optional<SourceName> ParseSourceName(const std::filesystem::path& path);

struct SourceKind {
  ShaderLanguage language;
  spv::ExecutionModel stage;
  std::string entry_point;
};

// `stage` and `entry_point` are the user's flags, if any. The error is NotFound for a header. The
// text is not preprocessed, so code under every #if counts.
absl::StatusOr<SourceKind> KindOfSource(const SourceName& name, std::string_view text,
                                        std::optional<spv::ExecutionModel> stage,
                                        std::string_view entry_point);

}  // namespace morph

#endif  // CORE_IO_SOURCE_KIND_H_
