// Compiles GLSL and HLSL for Vulkan with the linked glslang.

#ifndef CORE_IO_SHADER_SOURCE_H_
#define CORE_IO_SHADER_SOURCE_H_

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/ir/grammar.h"
#include "spirv-tools/libspirv.h"
#include "spirv/unified1/spirv.hpp11"

namespace morph {

enum class ShaderLanguage { kGlsl, kHlsl };

struct CompileOptions {
  ShaderLanguage language = ShaderLanguage::kGlsl;
  spv::ExecutionModel stage = spv::ExecutionModel::GLCompute;
  // For HLSL. A GLSL shader always starts at `main`.
  std::string entry_point = "main";
  // The target is the oldest Vulkan that takes this version. See SpirvVersionOf.
  uint32_t spirv_version = Version(1, 0);
  // Errors name it, and `#include "x"` looks beside it first. Without it, errors say "0:LINE".
  std::filesystem::path path;
  std::vector<std::filesystem::path> include_folders;
  // NAME=VALUE, or NAME for NAME=1.
  std::vector<std::string> defines;
  // Whether spirv-opt legalises HLSL, as it does in glslang's program unless that gets -Od. Without
  // this, a shader that keeps a resource in a variable or a struct gives an invalid module.
  bool legalize_hlsl = false;
  // Whether resources without a binding get a free one, as with glslang's --auto-map-bindings.
  bool assign_bindings = false;
};

// The module is not validated. The error is glslang's first, as "PATH:LINE: CAUSE". `included` gets
// each file that was included, even after an error. Threads may call this at the same time.
absl::StatusOr<std::vector<uint32_t>> CompileShader(
    std::string_view text, const CompileOptions& options,
    std::vector<std::filesystem::path>* included = nullptr);

// The newest version that the environment takes.
uint32_t SpirvVersionOf(spv_target_env env);

// Takes glslang's names, such as comp, and glslc's, such as compute.
std::optional<spv::ExecutionModel> ParseStage(std::string_view name);
// glslang's name, which is also the extension of a source. Empty if glslang has no such stage.
std::string_view StageName(spv::ExecutionModel stage);

}  // namespace morph

#endif  // CORE_IO_SHADER_SOURCE_H_
