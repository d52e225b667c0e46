#include "core/io/input_reader.h"

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "core/io/facts_file.h"
#include "core/io/files.h"
#include "core/io/module_file.h"
#include "core/io/module_limits.h"
#include "core/io/shader_source.h"
#include "core/io/source_kind.h"
#include "core/io/status_macros.h"
#include "core/ir/validator.h"

namespace morph {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<uint32_t>;

constexpr int kMostSecondsToCompile = 30;

absl::Status NamingFile(const fs::path& path, const absl::Status& status) {
  return {status.code(), FileError(path, status.message()).message()};
}

// A comment in a source may quote assembly, but hardly both of these.
bool IsAssembly(std::string_view text) {
  bool has_capability = false;
  for (std::string_view line : absl::StrSplit(text, absl::ByAnyChar("\r\n"))) {
    line = absl::StripLeadingAsciiWhitespace(absl::StripPrefix(line, "\xEF\xBB\xBF"));
    has_capability |= line.starts_with("OpCapability");
    if (has_capability && line.starts_with("OpMemoryModel")) return true;
  }
  return false;
}

// glslang gives the registers b0, t0 and u0 all the binding 0, and such a module cannot be run. So
// a resource whose binding is taken moves to the first free one of its set.
void SeparateBindings(Words& words) {
  constexpr size_t kHeaderWords = 5;
  std::map<uint32_t, uint32_t> set_of;
  std::map<uint32_t, uint32_t*> binding_of;
  for (size_t i = kHeaderWords; i < words.size(); i += words[i] >> spv::WordCountShift) {
    if (static_cast<spv::Op>(words[i] & spv::OpCodeMask) != spv::Op::OpDecorate) continue;
    const auto decoration = static_cast<spv::Decoration>(words[i + 2]);
    if (decoration == spv::Decoration::DescriptorSet) set_of[words[i + 1]] = words[i + 3];
    if (decoration == spv::Decoration::Binding) binding_of[words[i + 1]] = &words[i + 3];
  }
  std::set<std::pair<uint32_t, uint32_t>> taken;
  std::vector<uint32_t> displaced;
  for (const auto& [id, binding] : binding_of) {
    if (!taken.emplace(set_of[id], *binding).second) displaced.push_back(id);
  }
  for (const uint32_t id : displaced) {
    uint32_t binding = 0;
    while (!taken.emplace(set_of[id], binding).second) ++binding;
    *binding_of[id] = binding;
  }
}

// glslang refuses some features in a version that lacks them, and emits others all the same.
absl::StatusOr<Words> CompileForOldestVersion(std::string_view text, CompileOptions options,
                                              std::vector<fs::path>& included) {
  absl::StatusOr<Words> words;
  // These are the versions that brought subgroups, ray tracing and the rest.
  for (const uint32_t minor : {0, 3, 4, 6}) {
    options.spirv_version = Version(1, minor);
    words = CompileShader(text, options, &included);
    if (!words.ok()) continue;
    if (!CheckModuleLimits(*words).ok() || Validate(*words, {.skip_block_layout = true}).ok())
      break;
  }
  return words;
}

absl::StatusOr<Words> CompileFile(const fs::path& path, const proto::SourceSettings& settings,
                                  std::optional<spv_target_env> env,
                                  std::vector<fs::path>& included) {
  MORPH_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path));
  MORPH_ASSIGN_OR_RETURN(const std::string_view text, Utf8Text(path, bytes));
  if (absl::StripAsciiWhitespace(text).empty()) return FileError(path, "the file is empty");
  if (text.find('\0') != std::string_view::npos) {
    return FileError(path, "it is binary, and neither SPIR-V nor a source in UTF-8");
  }
  const absl::StatusOr<SourceKind> kind = KindOfSource(
      *ParseSourceName(path), text, ParseStage(settings.stage()), settings.entry_point());
  if (!kind.ok()) return NamingFile(path, kind.status());
  const bool is_hlsl = kind->language == ShaderLanguage::kHlsl;
  const CompileOptions options = {
      .language = kind->language,
      .stage = kind->stage,
      .entry_point = kind->entry_point,
      .spirv_version = SpirvVersionOf(env.value_or(SPV_ENV_UNIVERSAL_1_0)),
      .path = path,
      .include_folders = {settings.include_folders().begin(), settings.include_folders().end()},
      .defines = {settings.defines().begin(), settings.defines().end()},
      .legalize_hlsl = true,
      .assign_bindings = is_hlsl};
  MORPH_ASSIGN_OR_RETURN(Words words, env ? CompileShader(text, options, &included)
                                          : CompileForOldestVersion(text, options, included));
  if (const absl::Status fits = CheckModuleLimits(words); !fits.ok()) return NamingFile(path, fits);
  if (is_hlsl) SeparateBindings(words);
  return words;
}

}  // namespace

bool IsSourceFile(const fs::path& path) {
  std::error_code ignored;
  if (!ParseSourceName(path) || !fs::is_regular_file(path, ignored)) return false;
  const std::string bytes = ReadFile(path).value_or("");
  return !StartsWithMagicNumber(bytes) && !IsAssembly(bytes);
}

fs::path FactsPathOfInput(const fs::path& path) {
  if (!IsSourceFile(path)) return FactsPathFor(path);
  const SourceName name = *ParseSourceName(path);
  const fs::path own = name.language ? FactsPathFor(path) : fs::path(path).concat(".facts");
  std::error_code ignored;
  return fs::exists(own, ignored) ? own : path.parent_path() / (name.base + ".facts");
}

InputReader::InputReader(proto::SourceSettings settings, std::optional<spv_target_env> env)
    : settings_(std::move(settings)),
      env_(env),
      worker_([this](const std::string& path) { return CompileInWorker(path); },
              kMostSecondsToCompile) {}

absl::StatusOr<Words> InputReader::Read(const fs::path& path) {
  if (!IsSourceFile(path)) return ReadModuleFile(path);
  if (settings_.modules_only()) {
    return absl::FailedPreconditionError(
        FileError(path, "it is a source, and this campaign takes only modules").message());
  }
  const absl::StatusOr<std::string> reply = worker_.Call(path);
  if (!reply.ok()) return FileError(path, absl::StrCat("glslang ", reply.status().message()));
  proto::CompiledSource compiled;
  if (!compiled.ParseFromString(*reply)) return FileError(path, "glslang's reply is damaged");
  std::error_code ignored;
  for (const std::string& header : compiled.included()) {
    included_.insert(fs::canonical(header, ignored));
  }
  MORPH_RETURN_IF_ERROR(
      absl::Status(static_cast<absl::StatusCode>(compiled.code()), compiled.error()));
  return Words(compiled.words().begin(), compiled.words().end());
}

std::string InputReader::CompileInWorker(const fs::path& path) const {
  std::vector<fs::path> included;
  const absl::StatusOr<Words> words = CompileFile(path, settings_, env_, included);
  proto::CompiledSource compiled;
  if (words.ok()) compiled.mutable_words()->Assign(words->begin(), words->end());
  compiled.set_code(words.status().raw_code());
  compiled.set_error(words.status().message());
  for (const fs::path& header : included) compiled.add_included(header.string());
  return compiled.SerializeAsString();
}

}  // namespace morph
