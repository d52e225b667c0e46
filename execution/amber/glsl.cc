#include "execution/amber/glsl.h"

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "core/ir/grammar.h"
#include "glslang/Include/glslang_c_interface.h"
#include "glslang/Public/resource_limits_c.h"

namespace morph::amber {
namespace {

glslang_stage_t StageOf(spv::ExecutionModel stage) {
  if (stage == spv::ExecutionModel::Vertex) return GLSLANG_STAGE_VERTEX;
  return stage == spv::ExecutionModel::Fragment ? GLSLANG_STAGE_FRAGMENT : GLSLANG_STAGE_COMPUTE;
}

glslang_target_client_version_t OldestVulkanFor(uint32_t spirv_version) {
  if (spirv_version == Version(1, 0)) return GLSLANG_TARGET_VULKAN_1_0;
  if (spirv_version <= Version(1, 3)) return GLSLANG_TARGET_VULKAN_1_1;
  return spirv_version <= Version(1, 5) ? GLSLANG_TARGET_VULKAN_1_2 : GLSLANG_TARGET_VULKAN_1_3;
}

// The log's errors read "ERROR: 0:LINE: CAUSE".
absl::Status FirstError(std::string_view log, uint32_t first_line) {
  if (const size_t start = log.find("ERROR: "); start != std::string_view::npos) {
    log = absl::StripPrefix(log.substr(start), "ERROR: ");
  }
  log = absl::StripAsciiWhitespace(log.substr(0, log.find('\n')));
  std::string_view rest = log;
  uint32_t line = 0;
  if (absl::ConsumePrefix(&rest, "0:") && absl::SimpleAtoi(rest.substr(0, rest.find(':')), &line)) {
    return absl::InvalidArgumentError(
        absl::StrCat("line ", first_line + line - 1, absl::StripPrefix(rest, absl::StrCat(line))));
  }
  return absl::InvalidArgumentError(log);
}

}  // namespace

absl::StatusOr<std::vector<uint32_t>> CompileGlsl(std::string_view source,
                                                  spv::ExecutionModel stage, uint32_t spirv_version,
                                                  uint32_t first_line) {
  [[maybe_unused]] static const int initialized = glslang_initialize_process();
  const std::string code(source);
  const glslang_input_t input = {
      .language = GLSLANG_SOURCE_GLSL,
      .stage = StageOf(stage),
      .client = GLSLANG_CLIENT_VULKAN,
      .client_version = OldestVulkanFor(spirv_version),
      .target_language = GLSLANG_TARGET_SPV,
      .target_language_version = static_cast<glslang_target_language_version_t>(spirv_version),
      .code = code.c_str(),
      .default_version = 450,
      .default_profile = GLSLANG_NO_PROFILE,
      .messages =
          static_cast<glslang_messages_t>(GLSLANG_MSG_SPV_RULES_BIT | GLSLANG_MSG_VULKAN_RULES_BIT),
      .resource = glslang_default_resource(),
  };
  const std::unique_ptr<glslang_shader_t, decltype(&glslang_shader_delete)> shader(
      glslang_shader_create(&input), glslang_shader_delete);
  if (!glslang_shader_preprocess(shader.get(), &input) ||
      !glslang_shader_parse(shader.get(), &input)) {
    return FirstError(glslang_shader_get_info_log(shader.get()), first_line);
  }
  const std::unique_ptr<glslang_program_t, decltype(&glslang_program_delete)> program(
      glslang_program_create(), glslang_program_delete);
  glslang_program_add_shader(program.get(), shader.get());
  if (!glslang_program_link(program.get(), input.messages)) {
    return FirstError(glslang_program_get_info_log(program.get()), first_line);
  }
  glslang_program_SPIRV_generate(program.get(), input.stage);
  std::vector<uint32_t> words(glslang_program_SPIRV_get_size(program.get()));
  glslang_program_SPIRV_get(program.get(), words.data());
  return words;
}

}  // namespace morph::amber
