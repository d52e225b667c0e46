#include "execution/amber/reader.h"

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "core/io/files.h"
#include "core/io/status_macros.h"
#include "execution/amber/reading.h"
#include "execution/amber/vkscript.h"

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

void ReadVirtualFile(Reading& reading) {
  const std::string name = ReadVirtualPath(reading);
  if (reading.virtual_files.contains(name)) {
    return reading.tokens.Fail("there is already a virtual file named '", name, "'");
  }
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
      {"STRUCT", ReadStruct},
      {"VIRTUAL_FILE", ReadVirtualFile},
  };
  Tokens& tokens = reading.tokens;
  for (const auto& [keyword, read] : kDeclarations) {
    if (tokens.Accept(keyword)) return read(reading);
  }
  if (ReadCommand(reading)) return;
  if (tokens.Peek().starts_with('{') && tokens.Peek().ends_with('}')) {
    return tokens.Unsupported("a template for scripts, with the placeholder ", tokens.Peek());
  }
  tokens.Refuse("an AmberScript command", {"ACCELERATION_STRUCTURE", "DEBUG"});
}

void ReadAmberScript(Reading& reading) {
  while (reading.tokens.SkipBlankLines()) {
    ReadStatement(reading);
    reading.tokens.EndLine();
  }
}

}  // namespace

bool IsScript(const std::filesystem::path& path, std::string_view bytes) {
  if (bytes.starts_with("\x03\x02\x23\x07") || bytes.starts_with("\x07\x23\x02\x03")) return false;
  const std::string extension = absl::AsciiStrToLower(path.extension().string());
  if (extension == ".amber" || extension == ".vkscript") return true;
  const std::string text = PlainText(path, bytes).value_or("");
  if (text.starts_with("#!amber")) return true;
  Tokens tokens(path, text);
  tokens.SkipBlankLines();
  for (std::string_view section : {"[require]", "[comment]", "[test]", "[compute", "[vertex",
                                   "[fragment", "[geometry", "[tessellation", "[indices]"}) {
    if (tokens.Peek().starts_with(section)) return true;
  }
  return false;
}

// Executors take the features from the shaders. Only robustness changes what a shader means.
void ReadRequirement(Reading& reading) {
  const std::string_view name = reading.tokens.Word("a name");
  if (absl::StrContainsIgnoreCase(name, "robust")) {
    reading.tokens.Unsupported("robust access (", name, ")");
  }
  if (name == "VK_KHR_spirv_1_4") reading.requires_spirv_1_4 = true;
  if (name.ends_with(".depthClampZeroOne")) reading.requires_depth_clamp_zero_one = true;
  if (name == "VK_EXT_depth_range_unrestricted") reading.requires_unrestricted_depths = true;
}

std::string ReadVirtualPath(Reading& reading) {
  return std::filesystem::path(reading.tokens.Text("the name of a virtual file"))
      .lexically_normal();
}

std::string ReadNamedFile(Reading& reading, std::string_view name, bool is_text) {
  const std::filesystem::path folder = std::filesystem::path(reading.script.path).parent_path();
  if (!reading.tokens.ok()) return "";
  reading.script.files.push_back(folder / name);
  absl::StatusOr<std::string> bytes = ReadFile(folder / name);
  if (bytes.ok() && is_text) bytes = PlainText(folder / name, *bytes);
  if (bytes.ok()) return *std::move(bytes);
  reading.tokens.Fail(bytes.status().message());
  return "";
}

absl::StatusOr<Script> ParseScript(const std::filesystem::path& path, std::string_view bytes) {
  MORPH_ASSIGN_OR_RETURN(const std::string text, PlainText(path, bytes));
  Reading reading = {Tokens(path, text), {.path = path}};
  reading.tokens.SkipBlankLines();
  if (reading.tokens.Peek().starts_with('[')) {
    ReadVkScript(reading, text);
  } else {
    ReadAmberScript(reading);
  }
  MORPH_RETURN_IF_ERROR(reading.tokens.status());
  if (reading.script.commands.empty()) return FileError(path, "the script has no RUN or EXPECT");
  reading.script.warnings = reading.tokens.warnings();
  return std::move(reading.script);
}

absl::StatusOr<Script> ReadScript(const std::filesystem::path& path) {
  MORPH_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path));
  return ParseScript(path, bytes);
}

}  // namespace morph::amber
