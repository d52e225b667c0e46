// The command line of spirv-morph-run.

#ifndef TOOLS_RUN_OPTIONS_H_
#define TOOLS_RUN_OPTIONS_H_

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "execution/inputs/generator.h"
#include "execution/interpreter/interpreter.h"
#include "execution/vulkan/vulkan_executor.h"
#include "proto/sources.pb.h"

namespace morph {

inline constexpr char kRunProgram[] = "spirv-morph-run";

struct RunOptions {
  // One or two, unless only help is wanted.
  std::vector<std::filesystem::path> files;
  proto::SourceSettings sources;
  bool wants_help = false;
  bool is_on_vulkan = false;
  VulkanOptions vulkan;
  InterpreterOptions interpreter;
  uint64_t seed = 0;
  GenerationOptions generation;
  std::optional<std::string> png_file;
  std::optional<std::string> amber_file;
  // The first flag given that means nothing for a script.
  std::string module_flag;
};

absl::StatusOr<RunOptions> ParseRunOptions(absl::Span<const std::string> arguments);

std::string RunHelp();

}  // namespace morph

#endif  // TOOLS_RUN_OPTIONS_H_
