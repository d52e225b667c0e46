#include "execution/amber/reader.h"

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "core/io/files.h"
#include "core/io/status_macros.h"
#include "execution/amber/reading.h"

namespace morph::amber {
namespace {

// With each line ended by a line feed alone.
absl::StatusOr<std::string> PlainText(const std::filesystem::path& path, std::string_view bytes) {
  MORPH_ASSIGN_OR_RETURN(const std::string_view text, Utf8Text(path, bytes));
  if (absl::StrContains(text, '\0')) {
    return FileError(path, "it holds NUL bytes, so it is binary or UTF-16; save it as UTF-8 text");
  }
  return absl::StrReplaceAll(text, {{"\r\n", "\n"}, {"\r", "\n"}});
}

// Executors take the features from the shaders. Only robustness changes what a shader means.
void ReadRequirement(Reading& reading) {
  const std::string_view name = reading.tokens.Word("a name");
  if (absl::StrContainsIgnoreCase(name, "robust")) reading.tokens.Unsupported(name);
  if (name == "VK_KHR_spirv_1_4") reading.requires_spirv_1_4 = true;
}

void ReadVirtualFile(Reading& reading) {
  const std::string name = reading.NewName(reading.virtual_files, "virtual file");
  reading.virtual_files[name] = reading.tokens.RawBlock("VIRTUAL_FILE");
}

// The executor has its own time limit.
void ReadEngineData(Reading& reading) {
  reading.tokens.Expect("ENGINE_DATA");
  reading.tokens.UintAfter("fence_timeout_ms");
}

void ReadStatement(Reading& reading) {
  static constexpr std::pair<std::string_view, void (*)(Reading&)> kDeclarations[] = {
      {"BUFFER", ReadBuffer},
      {"DERIVE_PIPELINE", ReadDerivedPipeline},
      {"DEVICE_EXTENSION", ReadRequirement},
      {"DEVICE_FEATURE", ReadRequirement},
      {"DEVICE_PROPERTY", ReadRequirement},
      {"IMAGE", ReadImage},
      {"INSTANCE_EXTENSION", ReadRequirement},
      {"PIPELINE", ReadPipeline},
      {"SAMPLER", ReadSampler},
      {"SET", ReadEngineData},
      {"SHADER", ReadShader},
      {"VIRTUAL_FILE", ReadVirtualFile},
  };
  Tokens& tokens = reading.tokens;
  for (const auto& [keyword, read] : kDeclarations) {
    if (tokens.Accept(keyword)) return read(reading);
  }
  if (ReadCommand(reading)) return;
  if (tokens.Peek().starts_with('[')) return tokens.Unsupported("VkScript");
  tokens.Refuse("an AmberScript command", {"ACCELERATION_STRUCTURE", "DEBUG", "STRUCT"});
}

}  // namespace

std::string ReadNamedFile(Reading& reading, bool is_text) {
  const std::filesystem::path folder = std::filesystem::path(reading.script.path).parent_path();
  const std::string_view name = reading.tokens.Word("the name of a file");
  if (!reading.tokens.ok()) return "";
  absl::StatusOr<std::string> bytes = ReadFile(folder / name);
  if (bytes.ok() && is_text) bytes = PlainText(folder / name, *bytes);
  if (bytes.ok()) return *std::move(bytes);
  reading.tokens.Fail(bytes.status().message());
  return "";
}

absl::StatusOr<Script> ParseScript(const std::filesystem::path& path, std::string_view bytes) {
  MORPH_ASSIGN_OR_RETURN(const std::string text, PlainText(path, bytes));
  Reading reading = {Tokens(path, text), {.path = path}};
  while (reading.tokens.SkipBlankLines()) {
    ReadStatement(reading);
    reading.tokens.EndLine();
  }
  MORPH_RETURN_IF_ERROR(reading.tokens.status());
  if (reading.script.commands.empty()) return FileError(path, "the script has no RUN or EXPECT");
  return std::move(reading.script);
}

absl::StatusOr<Script> ReadScript(const std::filesystem::path& path) {
  MORPH_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path));
  return ParseScript(path, bytes);
}

}  // namespace morph::amber
