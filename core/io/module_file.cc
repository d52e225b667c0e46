#include "core/io/module_file.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <initializer_list>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "core/io/files.h"
#include "core/io/module_limits.h"
#include "core/io/status_macros.h"
#include "core/ir/assembly.h"
#include "core/ir/grammar.h"
#include "core/ir/validator.h"
#include "spirv/unified1/spirv.hpp11"

namespace morph {
namespace {

constexpr size_t kHeaderBytes = 20;

// For what is not SPIR-V, but a shader in another language. Otherwise empty.
std::string_view HowToCompile(const std::filesystem::path& path, std::string_view bytes) {
  const auto has = [&](std::initializer_list<std::string_view> marks) {
    return std::ranges::any_of(marks, [&](auto mark) { return absl::StrContains(bytes, mark); });
  };
  if (bytes.starts_with("DXBC") || bytes.starts_with("BC\xC0\xDE") || has({"triple = \"dxil"})) {
    return "it is DXIL or DXBC, not SPIR-V; compile its HLSL source with `dxc -spirv`";
  }
  // Assembly may quote its source, and so may a damaged binary.
  if (has({"OpCapability", "OpMemoryModel"}) || absl::StrContains(bytes, '\0')) return "";
  if (path.extension() == ".glsl" || has({"#version", "gl_"})) {
    return "it is GLSL, not SPIR-V; name it like x.comp, or compile it with `glslang -V`";
  }
  if (path.extension() == ".hlsl" || has({"SV_", "numthreads", "cbuffer", "float4"})) {
    return "it is HLSL, not SPIR-V; name it like x.hlsl, or compile it with `dxc -spirv`";
  }
  return "";
}

// Later versions have dropped BufferBlock, say, which assembly that names no version may still use.
void ChooseVersion(std::vector<uint32_t>& words) {
  const bool is_within_limits = CheckModuleLimits(words).ok();
  for (uint32_t minor = 7; is_within_limits && minor-- > 0;) {
    words[1] = Version(1, minor);
    if (Validate(words, {.skip_block_layout = true}).ok()) return;
  }
  words[1] = Version(1, 6);
}

absl::StatusOr<std::vector<uint32_t>> ReadAssembly(const std::filesystem::path& path,
                                                   std::string_view bytes) {
  if (const std::string_view advice = HowToCompile(path, bytes); !advice.empty()) {
    return FileError(path, advice);
  }
  MORPH_ASSIGN_OR_RETURN(const std::string_view text, Utf8Text(path, bytes));
  if (absl::StripAsciiWhitespace(text).empty()) return FileError(path, "the file is empty");
  if (text.find('\0') != std::string_view::npos) {
    return FileError(path, "not SPIR-V: it is binary, but does not start with the magic number");
  }
  absl::StatusOr<std::vector<uint32_t>> words =
      Assemble(absl::StrReplaceAll(text, {{"\r\n", "\n"}, {"\r", "\n"}}), /*default_version=*/0);
  if (words.ok() && (*words)[1] == 0) ChooseVersion(*words);
  if (words.ok()) return words;
  return FileError(path,
                   absl::StrCat("not a SPIR-V binary, nor assembly: ", words.status().message()));
}

}  // namespace

bool StartsWithMagicNumber(std::string_view bytes) {
  return bytes.starts_with("\x03\x02\x23\x07") || bytes.starts_with("\x07\x23\x02\x03");
}

bool IsModuleFile(const std::filesystem::path& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return false;
  if (path.extension() == ".spv" || path.extension() == ".spvasm") return true;
  std::string start(sizeof(uint32_t), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), sizeof(uint32_t));
  return StartsWithMagicNumber(start);
}

absl::StatusOr<std::vector<uint32_t>> ReadModuleFile(const std::filesystem::path& path) {
  MORPH_ASSIGN_OR_RETURN(std::vector<uint32_t> words, ReadOwnModuleFile(path));
  const absl::Status status = CheckModuleLimits(words);
  if (status.ok()) return words;
  return absl::Status(status.code(), FileError(path, status.message()).message());
}

absl::StatusOr<std::vector<uint32_t>> ReadOwnModuleFile(const std::filesystem::path& path) {
  MORPH_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path));
  if (!StartsWithMagicNumber(bytes)) return ReadAssembly(path, bytes);
  absl::StatusOr<std::vector<uint32_t>> words = ModuleWords(bytes);
  return words.ok() ? std::move(words) : FileError(path, words.status().message());
}

absl::StatusOr<std::vector<uint32_t>> ModuleWords(std::string_view bytes) {
  if (!StartsWithMagicNumber(bytes)) {
    return absl::InvalidArgumentError("it does not start with the magic number");
  }
  if (bytes.size() < kHeaderBytes || bytes.size() % sizeof(uint32_t) != 0) {
    return absl::InvalidArgumentError(absl::StrCat(
        "truncated: ", bytes.size(), " bytes are not a header followed by whole words"));
  }
  std::vector<uint32_t> words(bytes.size() / sizeof(uint32_t));
  std::memcpy(words.data(), bytes.data(), bytes.size());
  if (words[0] != spv::MagicNumber) {
    for (uint32_t& word : words) word = __builtin_bswap32(word);
  }
  return words;
}

std::string ModuleBytes(absl::Span<const uint32_t> words) {
  return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t)};
}

}  // namespace morph
