#include "core/io/shader_source.h"

#include <algorithm>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/io/files.h"
#include "core/io/status_macros.h"
#include "glslang/Public/ResourceLimits.h"
#include "glslang/Public/ShaderLang.h"
#include "glslang/SPIRV/GlslangToSpv.h"

namespace morph {
namespace {

namespace fs = std::filesystem;

struct StageRow {
  spv::ExecutionModel model;
  EShLanguage glslang_stage;
  std::string_view name;
  std::string_view glslc_name;
};

constexpr StageRow kStages[] = {
    {spv::ExecutionModel::Vertex, EShLangVertex, "vert", "vertex"},
    {spv::ExecutionModel::TessellationControl, EShLangTessControl, "tesc", "tesscontrol"},
    {spv::ExecutionModel::TessellationEvaluation, EShLangTessEvaluation, "tese", "tesseval"},
    {spv::ExecutionModel::Geometry, EShLangGeometry, "geom", "geometry"},
    {spv::ExecutionModel::Fragment, EShLangFragment, "frag", "fragment"},
    {spv::ExecutionModel::GLCompute, EShLangCompute, "comp", "compute"},
    {spv::ExecutionModel::MeshEXT, EShLangMesh, "mesh", "mesh"},
    {spv::ExecutionModel::TaskEXT, EShLangTask, "task", "task"},
    {spv::ExecutionModel::RayGenerationKHR, EShLangRayGen, "rgen", "raygen"},
    {spv::ExecutionModel::IntersectionKHR, EShLangIntersect, "rint", "intersect"},
    {spv::ExecutionModel::AnyHitKHR, EShLangAnyHit, "rahit", "anyhit"},
    {spv::ExecutionModel::ClosestHitKHR, EShLangClosestHit, "rchit", "closest"},
    {spv::ExecutionModel::MissKHR, EShLangMiss, "rmiss", "miss"},
    {spv::ExecutionModel::CallableKHR, EShLangCallable, "rcall", "callable"},
};

const StageRow* RowOf(spv::ExecutionModel stage) {
  const StageRow* row = std::ranges::find(kStages, stage, &StageRow::model);
  return row == std::end(kStages) ? nullptr : row;
}

glslang::EShTargetClientVersion OldestVulkanFor(uint32_t spirv_version) {
  if (spirv_version == Version(1, 0)) return glslang::EShTargetVulkan_1_0;
  if (spirv_version <= Version(1, 3)) return glslang::EShTargetVulkan_1_1;
  return spirv_version <= Version(1, 5) ? glslang::EShTargetVulkan_1_2
                                        : glslang::EShTargetVulkan_1_3;
}

// Whether a line starts with '#' and these words, however it is spaced.
bool HasDirective(std::string_view text, std::string_view words_without_spaces) {
  for (std::string_view line : absl::StrSplit(text, absl::ByAnyChar("\r\n"))) {
    line = absl::StripLeadingAsciiWhitespace(line);
    if (!absl::ConsumePrefix(&line, "#")) continue;
    std::string words(line);
    std::erase_if(words, absl::ascii_isspace);
    if (words.starts_with(words_without_spaces)) return true;
  }
  return false;
}

class FileIncluder final : public glslang::TShader::Includer {
 public:
  FileIncluder(const CompileOptions& options, std::vector<fs::path>* included)
      : options_(options), included_(included) {}

  IncludeResult* includeLocal(const char* name, const char* includer, size_t depth) override {
    return options_.path.empty() ? nullptr : Find(fs::path(includer).parent_path(), name, depth);
  }

  IncludeResult* includeSystem(const char* name, const char*, size_t depth) override {
    for (const fs::path& folder : options_.include_folders) {
      if (IncludeResult* result = Find(folder, name, depth)) return result;
    }
    if (!failure_.empty()) return Keep("", failure_);
    return options_.path.empty() ? nullptr : Keep("", "not found; name its folder with -I,");
  }

  void releaseInclude(IncludeResult*) override {}

 private:
  IncludeResult* Find(const fs::path& folder, std::string name, size_t depth) {
    std::ranges::replace(name, '\\', '/');
    const fs::path path = folder / name;
    std::error_code ignored;
    if (!failure_.empty() || !fs::is_regular_file(path, ignored)) return nullptr;
    if (included_ != nullptr) included_->push_back(path);
    absl::StatusOr<std::string> text = Read(path, depth);
    if (text.ok()) return Keep(path, *std::move(text));
    failure_ = absl::StrCat(text.status().message(), ",");
    return nullptr;
  }

  absl::StatusOr<std::string> Read(const fs::path& path, size_t depth) {
    // glslang itself would follow a cycle until memory runs out.
    constexpr size_t kDeepest = 100;
    if (depth > kDeepest) return absl::InvalidArgumentError("the includes form a cycle");
    MORPH_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path));
    MORPH_ASSIGN_OR_RETURN(const std::string_view text, Utf8Text(path, bytes));
    // glslang ignores `#pragma once`, on which headers that are written for DXC rely.
    std::error_code ignored;
    const bool is_repeated = !seen_.insert(fs::canonical(path, ignored)).second;
    return std::string(is_repeated && HasDirective(text, "pragmaonce") ? "" : text);
  }

  // An empty name makes `text` an error, which glslang ends with " for header name: NAME".
  IncludeResult* Keep(const std::string& name, std::string text) {
    const std::string& kept = texts_.emplace_back(std::move(text));
    return &results_.emplace_back(name, kept.c_str(), kept.size(), nullptr);
  }

  const CompileOptions& options_;
  std::vector<fs::path>* included_;
  std::set<fs::path> seen_;
  std::string failure_;
  std::deque<std::string> texts_;
  std::deque<IncludeResult> results_;
};

std::string Preamble(std::string_view text, const CompileOptions& options) {
  std::string preamble;
  // glslc enables this unasked. It shows in the module, so it is left out where it is not needed.
  if (options.language == ShaderLanguage::kGlsl && HasDirective(text, "include")) {
    preamble = "#extension GL_GOOGLE_include_directive : enable\n";
  }
  for (const std::string& define : options.defines) {
    const size_t equals = define.find('=');
    absl::StrAppend(&preamble, "#define ", define.substr(0, equals), " ",
                    equals == std::string::npos ? "1" : define.substr(equals + 1), "\n");
  }
  return preamble;
}

absl::Status CompileError(const fs::path& path, std::string_view cause) {
  return path.empty() || cause.starts_with(path.string() + ":") ? absl::InvalidArgumentError(cause)
                                                                : FileError(path, cause);
}

// Later errors mostly follow from the first.
absl::Status FirstError(const fs::path& path, std::string_view log) {
  if (const size_t start = log.find("ERROR: "); start != std::string_view::npos) {
    log = absl::StripPrefix(log.substr(start), "ERROR: ");
  }
  return CompileError(path, absl::StripAsciiWhitespace(log.substr(0, log.find('\n'))));
}

}  // namespace

absl::StatusOr<std::vector<uint32_t>> CompileShader(std::string_view text,
                                                    const CompileOptions& options,
                                                    std::vector<fs::path>* included) {
  [[maybe_unused]] static const bool initialized = glslang::InitializeProcess();
  const StageRow* row = RowOf(options.stage);
  if (row == nullptr) return CompileError(options.path, "glslang has no such stage");
  const EShLanguage stage = row->glslang_stage;
  const bool is_hlsl = options.language == ShaderLanguage::kHlsl;
  const std::string code(text), preamble = Preamble(text, options);
  const char* const strings[] = {code.c_str()};
  const int lengths[] = {static_cast<int>(code.size())};
  const char* const names[] = {options.path.empty() ? nullptr : options.path.c_str()};

  constexpr int kVulkanDialect = 100, kDefaultGlslVersion = 450;
  glslang::TShader shader(stage);
  shader.setStringsWithLengthsAndNames(strings, lengths, names, 1);
  shader.setPreamble(preamble.c_str());
  if (is_hlsl) shader.setEntryPoint(options.entry_point.c_str());
  shader.setAutoMapBindings(options.assign_bindings);
  shader.setEnvInput(is_hlsl ? glslang::EShSourceHlsl : glslang::EShSourceGlsl, stage,
                     glslang::EShClientVulkan, kVulkanDialect);
  shader.setEnvClient(glslang::EShClientVulkan, OldestVulkanFor(options.spirv_version));
  shader.setEnvTarget(glslang::EShTargetSpv,
                      static_cast<glslang::EShTargetLanguageVersion>(options.spirv_version));
  const auto messages = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules |
                                                 (is_hlsl ? EShMsgReadHlsl : EShMsgDefault));
  FileIncluder includer(options, included);
  if (!shader.parse(GetDefaultResources(), kDefaultGlslVersion, /*forwardCompatible=*/false,
                    messages, includer)) {
    return FirstError(options.path, shader.getInfoLog());
  }

  glslang::TProgram program;
  program.addShader(&shader);
  if (!program.link(messages) || !program.mapIO()) {
    return FirstError(options.path, program.getInfoLog());
  }
  // For HLSL this is only a warning, and the module would do nothing.
  if (absl::StrContains(program.getInfoLog(), "Entry point not found")) {
    return CompileError(options.path, absl::StrCat("it has no function '", options.entry_point,
                                                   "' to be its entry point"));
  }
  glslang::SpvOptions output = {.disableOptimizer = !(is_hlsl && options.legalize_hlsl)};
  spv::SpvBuildLogger logger;
  std::vector<uint32_t> words;
  glslang::GlslangToSpv(*program.getIntermediate(stage), words, &logger, &output);
  return words;
}

uint32_t SpirvVersionOf(spv_target_env env) {
  // The description starts with "SPIR-V 1.N", and no other public function tells the version.
  const std::string_view rest = absl::StripPrefix(spvTargetEnvDescription(env), "SPIR-V 1.");
  return Version(1, !rest.empty() && absl::ascii_isdigit(rest[0]) ? rest[0] - '0' : 0);
}

std::optional<spv::ExecutionModel> ParseStage(std::string_view name) {
  for (const StageRow& row : kStages) {
    if (name == row.name || name == row.glslc_name) return row.model;
  }
  return std::nullopt;
}

std::string_view StageName(spv::ExecutionModel stage) {
  const StageRow* row = RowOf(stage);
  return row == nullptr ? "" : row->name;
}

}  // namespace morph
