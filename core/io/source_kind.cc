#include "core/io/source_kind.h"

#include <algorithm>
#include <filesystem>
#include <initializer_list>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "absl/types/span.h"

namespace morph {
namespace {

using Stage = spv::ExecutionModel;
using Tokens = absl::Span<const std::string_view>;

struct Lexed {
  std::vector<std::string_view> code;
  // Each without its '#'.
  std::vector<std::vector<std::string_view>> directives;
};

// Into words, strings and single marks, without comments.
Lexed Lex(std::string_view text) {
  const auto is_in_word = [](char c) { return absl::ascii_isalnum(c) || c == '_'; };
  Lexed lexed;
  bool is_in_directive = false;
  while (!text.empty()) {
    size_t size = 1;
    if (text.starts_with("//")) {
      size = text.find_first_of("\r\n");
    } else if (text.starts_with("/*")) {
      size = std::min(text.find("*/", 2), text.size()) + 2;
    } else if (text[0] == '\\') {
      size = text.starts_with("\\\r\n") ? 3 : 2;
    } else if (text[0] == '\r' || text[0] == '\n') {
      is_in_directive = false;
    } else if (text[0] == '#' && !is_in_directive) {
      is_in_directive = true;
      lexed.directives.emplace_back();
    } else if (!absl::ascii_isspace(text[0])) {
      if (is_in_word(text[0])) size = std::ranges::find_if_not(text, is_in_word) - text.begin();
      const size_t end = text[0] == '"' ? text.find_first_of("\"\r\n", 1) : text.size();
      if (end < text.size() && text[end] == '"') size = end + 1;
      (is_in_directive ? lexed.directives.back() : lexed.code).push_back(text.substr(0, size));
    }
    text.remove_prefix(std::min(size, text.size()));
  }
  return lexed;
}

// HLSL's semantics and attributes may be in any case, and SV_Target may end in a number.
bool Mentions(Tokens tokens, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) {
    return std::ranges::any_of(
        tokens, [&](std::string_view token) { return absl::StartsWithIgnoreCase(token, prefix); });
  });
}

bool Has(Tokens tokens, std::initializer_list<std::string_view> words) {
  return std::ranges::find_first_of(tokens, words) != tokens.end();
}

bool HasDirective(const Lexed& lexed, std::string_view name) {
  return std::ranges::any_of(lexed.directives,
                             [&](Tokens line) { return !line.empty() && line[0] == name; });
}

std::optional<Stage> OnlyOne(const std::set<Stage>& stages) {
  return stages.size() == 1 ? std::optional(*stages.begin()) : std::nullopt;
}

std::optional<Stage> StageOfPragma(const Lexed& lexed) {
  std::set<Stage> stages;
  for (const Tokens line : lexed.directives) {
    if (line.size() < 4 || line[0] != "pragma" || line[1] != "shader_stage") continue;
    if (const std::optional<Stage> stage = ParseStage(line[3])) stages.insert(*stage);
  }
  return OnlyOne(stages);
}

// From the words that only one stage may use.
std::optional<Stage> StageOfGlsl(Tokens code) {
  std::set<Stage> stages;
  if (Mentions(code, {"gl_Mesh", "EmitMeshTasks", "gl_Tess"}) || Has(code, {"gl_in", "gl_out"})) {
    return std::nullopt;
  }
  if (Mentions(code, {"local_size_", "gl_GlobalInvocationID"})) stages.insert(Stage::GLCompute);
  if (Has(code, {"gl_FragCoord", "gl_FragDepth", "discard"})) stages.insert(Stage::Fragment);
  if (Has(code, {"gl_Position", "gl_VertexIndex"})) stages.insert(Stage::Vertex);
  return OnlyOne(stages);
}

std::optional<Stage> StageOfOutputs(Tokens outputs) {
  if (Mentions(outputs, {"SV_Target", "SV_Depth"})) return Stage::Fragment;
  if (Mentions(outputs, {"SV_Position"})) return Stage::Vertex;
  return std::nullopt;
}

struct HlslFunction {
  std::string_view name;
  // If its attributes or its outputs are those of an entry point.
  std::optional<Stage> stage;
};

// `head` is what stands before a body. `structs` has the stage whose outputs each struct holds.
std::optional<HlslFunction> FunctionOfHead(
    Tokens head, const std::map<std::string_view, std::optional<Stage>>& structs) {
  size_t open = 0;
  for (int brackets = 0; open < head.size() && (brackets != 0 || head[open] != "("); ++open) {
    brackets += (head[open] == "[") - (head[open] == "]");
  }
  if (open < 2 || open == head.size() || Has(head, {"cbuffer", "tbuffer"})) return std::nullopt;
  const Tokens attributes = head.first(open - 1);
  HlslFunction function = {head[open - 1]};
  if (Mentions(attributes, {"numthreads"})) {
    function.stage = Stage::GLCompute;
  } else if (Mentions(attributes, {"maxvertexcount"})) {
    function.stage = Stage::Geometry;
  } else if (Mentions(attributes, {"outputcontrolpoints"})) {
    function.stage = Stage::TessellationControl;
  } else if (Has(attributes, {"domain"})) {
    function.stage = Stage::TessellationEvaluation;
  } else if (Mentions(head, {"SV_Target", "SV_Depth"})) {
    function.stage = Stage::Fragment;
  } else if (const auto result = structs.find(attributes.back()); result != structs.end()) {
    function.stage = result->second;
  } else {
    // Among the parameters, SV_Position may be a fragment shader's input.
    function.stage = StageOfOutputs(head.last(1));
  }
  return function;
}

std::vector<HlslFunction> FunctionsOf(Tokens code) {
  std::vector<HlslFunction> functions;
  std::map<std::string_view, std::optional<Stage>> structs;
  size_t start = 0, body = 0, depth = 0;
  for (size_t i = 0; i < code.size(); ++i) {
    if (code[i] == "{" && depth++ == 0) body = i;
    if (code[i] == ";" && depth == 0) start = i + 1;
    if (code[i] != "}" || depth == 0) continue;
    if (--depth != 0) continue;
    const Tokens head = code.subspan(start, body - start);
    if (head.size() >= 2 && head[0] == "struct") {
      structs[head[1]] = StageOfOutputs(code.subspan(body, i - body));
    } else if (const std::optional<HlslFunction> function = FunctionOfHead(head, structs)) {
      functions.push_back(*function);
    }
    start = i + 1;
  }
  return functions;
}

// The names of those that no other calls and that look like entry points. One that is defined under
// both #if and #else counts once.
std::set<std::string_view> EntryPointsOf(Tokens code, absl::Span<const HlslFunction> functions,
                                         std::optional<Stage> stage) {
  std::map<std::string_view, int> calls;
  for (size_t i = 1; i < code.size(); ++i) {
    if (code[i] == "(") ++calls[code[i - 1]];
  }
  for (const HlslFunction& function : functions) --calls[function.name];
  std::set<std::string_view> all, of_stage;
  for (const auto& [name, its_stage] : functions) {
    if (calls[name] > 0 || !(its_stage || absl::StrContainsIgnoreCase(name, "main"))) continue;
    all.insert(name);
    if (stage && its_stage == stage) of_stage.insert(name);
  }
  if (!of_stage.empty()) return of_stage;
  return all.contains("main") ? std::set<std::string_view>{"main"} : all;
}

absl::Status IsHeader() {
  return absl::NotFoundError("it has no entry point, so it is taken for a header");
}

absl::Status StageIsUnknown(const SourceName& name, std::string_view extension) {
  return absl::InvalidArgumentError(absl::StrCat(
      "cannot tell its stage; name it like ", name.base, ".frag", extension,
      ", add a line such as `#pragma shader_stage(fragment)`, or give --shader-stage"));
}

absl::StatusOr<SourceKind> KindOfHlsl(const SourceName& name, const Lexed& lexed,
                                      std::optional<Stage> stated, std::optional<Stage> flag,
                                      std::string_view entry_point) {
  const std::vector<HlslFunction> functions = FunctionsOf(lexed.code);
  const std::set<std::string_view> entry_points =
      EntryPointsOf(lexed.code, functions, stated ? stated : flag);
  if (entry_point.empty() && entry_points.size() > 1) {
    return absl::InvalidArgumentError(absl::StrCat("it has several entry points (",
                                                   absl::StrJoin(entry_points, ", "),
                                                   "); choose one with --entry-point"));
  }
  if (entry_point.empty()) entry_point = entry_points.empty() ? "main" : *entry_points.begin();
  const auto function = std::ranges::find(functions, entry_point, &HlslFunction::name);
  std::optional<Stage> stage = stated;
  if (function != functions.end()) {
    if (!stage) stage = function->stage;
  } else if (!entry_points.empty()) {
    return absl::InvalidArgumentError(absl::StrCat("it has no function '", entry_point,
                                                   "'; --entry-point may name ",
                                                   absl::StrJoin(entry_points, " or ")));
  } else if (!stated && !(flag && HasDirective(lexed, "include"))) {
    return absl::NotFoundError(
        absl::StrCat(IsHeader().message(), "; if it has one, name it with --entry-point"));
  }
  if (!stage && !flag) return StageIsUnknown(name, ".hlsl");
  return SourceKind{ShaderLanguage::kHlsl, stage ? *stage : *flag, std::string(entry_point)};
}

// Removes the name's last extension if it is one of these.
bool ConsumeExtension(std::string& name, std::initializer_list<std::string_view> extensions) {
  return std::ranges::any_of(extensions, [&](std::string_view extension) {
    if (!absl::EndsWithIgnoreCase(name, absl::StrCat(".", extension))) return false;
    name.resize(name.size() - extension.size() - 1);
    return true;
  });
}

}  // namespace

std::optional<SourceName> ParseSourceName(const std::filesystem::path& path) {
  SourceName name = {path.filename()};
  name.is_header = ConsumeExtension(name.base, {"h", "hlsli", "glsli", "glslh", "inc"});
  if (name.is_header) return name;
  if (ConsumeExtension(name.base, {"glsl"})) {
    name.language = ShaderLanguage::kGlsl;
  } else if (ConsumeExtension(name.base, {"hlsl"})) {
    name.language = ShaderLanguage::kHlsl;
  }
  const std::string last = absl::AsciiStrToLower(name.base.substr(name.base.rfind('.') + 1));
  if (const std::optional<Stage> stage = ParseStage(last);
      stage && ConsumeExtension(name.base, {StageName(*stage)})) {
    name.stage = stage;
  }
  return name.stage || name.language ? std::optional(name) : std::nullopt;
}

absl::StatusOr<SourceKind> KindOfSource(const SourceName& name, std::string_view text,
                                        std::optional<Stage> stage, std::string_view entry_point) {
  if (name.is_header) return absl::NotFoundError("it is a header, and not a shader");
  const Lexed lexed = Lex(text);
  const std::optional<Stage> stated = name.stage ? name.stage : StageOfPragma(lexed);
  // Some projects keep HLSL in files such as blur.comp.
  const bool looks_like_hlsl =
      !HasDirective(lexed, "version") && Mentions(lexed.code, {"numthreads", "SV_"});
  if (name.language ? name.language == ShaderLanguage::kHlsl : looks_like_hlsl) {
    return KindOfHlsl(name, lexed, stated, stage, entry_point);
  }
  // A shader may also include its `main`.
  const bool may_include_main = HasDirective(lexed, "version") && HasDirective(lexed, "include");
  if (!stated && !Has(lexed.code, {"main"}) && !may_include_main) return IsHeader();
  if (stated) stage = stated;
  if (!stage) stage = StageOfGlsl(lexed.code);
  if (!stage) return StageIsUnknown(name, ".glsl");
  return SourceKind{ShaderLanguage::kGlsl, *stage, "main"};
}

}  // namespace morph
