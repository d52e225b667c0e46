// SHADER.

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/io/module_file.h"
#include "core/io/module_limits.h"
#include "core/io/status_macros.h"
#include "core/ir/assembly.h"
#include "core/ir/grammar.h"
#include "core/ir/validator.h"
#include "execution/amber/glsl.h"
#include "execution/amber/reading.h"

namespace morph::amber {
namespace {

using Language = ShaderText::Language;
using Words = std::vector<uint32_t>;

constexpr size_t kVersionWord = 1;

constexpr std::string_view kPassthroughShader = R"(
               OpCapability Shader
               OpMemoryModel Logical GLSL450
               OpEntryPoint Vertex %main "main" %corner %position
               OpDecorate %corner Location 0
               OpDecorate %position BuiltIn Position
       %void = OpTypeVoid
     %action = OpTypeFunction %void
      %float = OpTypeFloat 32
       %vec4 = OpTypeVector %float 4
    %in_vec4 = OpTypePointer Input %vec4
   %out_vec4 = OpTypePointer Output %vec4
     %corner = OpVariable %in_vec4 Input
   %position = OpVariable %out_vec4 Output
       %main = OpFunction %void None %action
      %entry = OpLabel
      %value = OpLoad %vec4 %corner
               OpStore %position %value
               OpReturn
               OpFunctionEnd
)";

constexpr std::string_view kEmptyFragmentShader = R"(
               OpCapability Shader
               OpMemoryModel Logical GLSL450
               OpEntryPoint Fragment %main "main"
               OpExecutionMode %main OriginUpperLeft
       %void = OpTypeVoid
     %action = OpTypeFunction %void
       %main = OpFunction %void None %action
      %entry = OpLabel
               OpReturn
               OpFunctionEnd
)";

uint32_t ReadTargetVersion(Tokens& tokens) {
  return tokens.OneOf<uint32_t>("a target such as spv1.3 or vulkan1.1",
                                {{"spv1.0", Version(1, 0)},
                                 {"spv1.1", Version(1, 1)},
                                 {"spv1.2", Version(1, 2)},
                                 {"spv1.3", Version(1, 3)},
                                 {"spv1.4", Version(1, 4)},
                                 {"spv1.5", Version(1, 5)},
                                 {"spv1.6", Version(1, 6)},
                                 {"vulkan1.0", Version(1, 0)},
                                 {"vulkan1.1", Version(1, 3)},
                                 {"vulkan1.1spv1.4", Version(1, 4)},
                                 {"vulkan1.2", Version(1, 5)},
                                 {"vulkan1.3", Version(1, 6)},
                                 {"vulkan1.4", Version(1, 6)}});
}

absl::StatusOr<Words> WordsOfHex(std::string_view text) {
  std::string bytes;
  for (std::string_view word : absl::StrSplit(text, absl::ByAnyChar(" \t\n"), absl::SkipEmpty())) {
    const std::string_view digits = absl::StripPrefix(word, "0x");
    uint8_t byte = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), byte, 16);
    if (error != std::errc() || end != digits.end()) {
      return absl::InvalidArgumentError(absl::StrCat("'", word, "' is not a byte in hexadecimal"));
    }
    bytes += static_cast<char>(byte);
  }
  return ModuleWords(bytes);
}

absl::Status ValidateForVulkan(const Words& words) {
  MORPH_RETURN_IF_ERROR(CheckModuleLimits(words));
  return Validate(words, {.env = SPV_ENV_VULKAN_1_4, .scalar_block_layout = true});
}

// Test suites often give the version outside the script, so without a TARGET_ENV a shader gets the
// oldest that it is valid for.
absl::StatusOr<Words> AssembleShader(std::string_view source, uint32_t first_line,
                                     std::optional<uint32_t> target, uint32_t oldest) {
  // The blank lines make the assembler count lines as the script does.
  MORPH_ASSIGN_OR_RETURN(Words words,
                         Assemble(absl::StrCat(std::string(first_line - 1, '\n'), source), oldest));
  if (target) {
    words[kVersionWord] = *target;
    return words;
  }
  for (Words newer = words; newer[kVersionWord] <= Version(1, 6);
       newer[kVersionWord] += Version(0, 1)) {
    if (ValidateForVulkan(newer).ok()) return newer;
  }
  return words;
}

absl::StatusOr<Words> Compile(const ShaderText& text, uint32_t oldest) {
  const auto& [stage, language, source, first_line, target] = text;
  switch (language) {
    case Language::kAssembly:
      return AssembleShader(source, first_line, target, oldest);
    case Language::kGlsl:
      return CompileGlsl(source, stage, target.value_or(oldest), first_line);
    case Language::kHex:
      return WordsOfHex(source);
    case Language::kBinary:
      return ModuleWords(source);
    case Language::kPassthrough:
      return Assemble(kPassthroughShader, Version(1, 0));
  }
}

}  // namespace

std::optional<Shader> BuildShader(Reading& reading, const ShaderText& text, std::string_view what,
                                  uint32_t line) {
  if (!reading.tokens.ok()) return std::nullopt;
  const absl::StatusOr<Words> words = Compile(text, Version(1, reading.requires_spirv_1_4 ? 4 : 0));
  const absl::Status status = words.ok() ? ValidateForVulkan(*words) : words.status();
  if (status.ok()) return Shader{text.stage, *words};
  const std::string_view fault = absl::IsResourceExhausted(status) ? "is refused"
                                 : words.ok()                      ? "is not valid"
                                                                   : "does not compile";
  reading.tokens.Stop(
      absl::InvalidArgumentError(absl::StrCat(what, " ", fault, ": ", status.message())), line);
  return std::nullopt;
}

Shader EmptyFragmentShader() {
  return {spv::ExecutionModel::Fragment, *Assemble(kEmptyFragmentShader, Version(1, 0))};
}

void ReadShader(Reading& reading) {
  Tokens& tokens = reading.tokens;
  const uint32_t line = tokens.line();
  const auto stage = tokens.OneOf<spv::ExecutionModel>(
      "compute, vertex or fragment", kStages,
      {"geometry", "tessellation_control", "tessellation_evaluation", "multi", "ray_generation",
       "any_hit", "closest_hit", "miss", "intersection", "callable", "mesh", "task"});
  const std::string name = reading.NewName(reading.shaders, "shader");
  const auto language = tokens.OneOf<Language>("a language such as GLSL or SPIRV-ASM",
                                               {{"SPIRV-ASM", Language::kAssembly},
                                                {"GLSL", Language::kGlsl},
                                                {"SPIRV-HEX", Language::kHex},
                                                {"SPIRV-BIN", Language::kBinary},
                                                {"PASSTHROUGH", Language::kPassthrough}},
                                               {"HLSL", "OPENCL-C"});
  std::optional<uint32_t> target;
  if (tokens.Accept("TARGET_ENV")) target = ReadTargetVersion(tokens);

  std::string source;
  uint32_t first_line = 1;
  if (language == Language::kPassthrough) {
    if (stage != spv::ExecutionModel::Vertex) tokens.Fail("only a vertex shader is PASSTHROUGH");
  } else if (tokens.Accept("FILE")) {
    source =
        ReadNamedFile(reading, tokens.Text("the name of a file"), language != Language::kBinary);
  } else if (tokens.Accept("VIRTUAL_FILE")) {
    const std::string path = ReadVirtualPath(reading);
    const auto file = reading.virtual_files.find(path);
    if (file == reading.virtual_files.end()) {
      return tokens.Fail("there is no virtual file named '", path, "'");
    }
    source = file->second;
  } else {
    first_line = tokens.line() + 1;
    source = tokens.RawBlock("SHADER");
  }
  if (const std::optional<Shader> shader =
          BuildShader(reading, {stage, language, source, first_line, target},
                      absl::StrCat("shader '", name, "'"), line)) {
    reading.shaders[name] = *shader;
  }
}

}  // namespace morph::amber
