// The sections of a VkScript, but for the commands in [test].

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "execution/amber/keywords.h"
#include "execution/amber/vkscript.h"
#include "execution/format.h"

namespace morph::amber {
namespace {

using Language = ShaderText::Language;

struct Section {
  // Its first line, which names it.
  SectionText header;
  SectionText body;
};

// Only blank lines and comments come before the first.
std::vector<Section> SplitSections(std::string_view text) {
  std::vector<Section> sections;
  uint32_t number = 0;
  for (const std::string_view line : absl::StrSplit(text, '\n')) {
    ++number;
    const char* end = line.data() + line.size();
    const std::string_view start = sections.empty() ? absl::StripAsciiWhitespace(line) : line;
    // Two brackets open an attribute in GLSL.
    if (start.starts_with('[') && (sections.empty() || !start.starts_with("[["))) {
      sections.push_back({{start, number}, {{}, number + 1}});
    } else if (!sections.empty()) {
      std::string_view& body = sections.back().body.text;
      body = {body.data() != nullptr ? body.data() : line.data(), end};
    }
  }
  return sections;
}

void Enter(Tokens& tokens, const SectionText& part) {
  tokens.EnterSection(part.text, part.first_line);
}

// What is between the brackets. Errors are then reported for the header's line.
std::string_view ReadName(Tokens& tokens, const Section& section) {
  const auto& [header, line] = section.header;
  const size_t close = header.find(']');
  const bool is_closed = close != std::string_view::npos;
  Enter(tokens, {is_closed ? header.substr(close + 1) : "", line});
  if (!is_closed) tokens.Fail("the section's name has no ']'");
  tokens.EndLine();
  return absl::StripAsciiWhitespace(header.substr(1, close - 1));
}

void ReadFramebuffer(Reading& reading) {
  Tokens& tokens = reading.tokens;
  const std::string_view name = tokens.Word("a format");
  const std::optional<ElementType> type = ParseElementType(name);
  if (!type || type->size() != type->format().size()) {
    return tokens.Unsupported("a framebuffer of the format ", name);
  }
  if (reading.buffers.contains("framebuffer")) return tokens.Fail("the format is given twice");
  AddBuffer(reading, {"framebuffer", *type});
}

void ReadRequirements(Reading& reading, Pipeline& pipeline) {
  Tokens& tokens = reading.tokens;
  while (tokens.SkipBlankLines()) {
    if (tokens.Accept("framebuffer")) {
      ReadFramebuffer(reading);
    } else if (tokens.Accept("fbsize")) {
      pipeline.draw.width = tokens.Uint("a width");
      pipeline.draw.height = tokens.Uint("a height");
    } else if (tokens.Accept("fence_timeout")) {
      // The executor has its own time limit.
      tokens.Uint("a number of milliseconds");
    } else if (tokens.Accept("depthstencil")) {
      tokens.Unsupported("depthstencil");
    } else {
      ReadRequirement(reading);
    }
    tokens.EndLine();
  }
}

// False if the name is not a shader's.
bool ReadShaderSection(Reading& reading, std::string_view name, const Section& section,
                       Pipeline& pipeline) {
  static constexpr Keyword<Language> kSuffixes[] = {
      {" shader", Language::kGlsl},
      {" shader spirv", Language::kAssembly},
      {" shader spirv hex", Language::kHex},
      {" shader passthrough", Language::kPassthrough},
  };
  Tokens& tokens = reading.tokens;
  const auto* suffix =
      std::ranges::find_if(kSuffixes, [&](const auto& each) { return name.ends_with(each.first); });
  if (suffix == std::end(kSuffixes)) return false;
  name.remove_suffix(suffix->first.size());
  if (name == "geometry" || name == "tessellation control" || name == "tessellation evaluation") {
    tokens.Unsupported("a ", name, " shader");
    return true;
  }
  const auto* stage = std::ranges::find(kStages, name, &Keyword<spv::ExecutionModel>::first);
  if (stage == std::end(kStages)) return false;
  const ShaderText text = {stage->second, suffix->second, section.body.text,
                           section.body.first_line};
  if (std::ranges::count(pipeline.shaders, text.stage, &Shader::stage) != 0) {
    tokens.Fail("there is already a ", name, " shader");
  }
  if (text.language == Language::kPassthrough) {
    if (text.stage != spv::ExecutionModel::Vertex)
      tokens.Fail("only a vertex shader is passthrough");
    Enter(tokens, section.body);
    if (tokens.SkipBlankLines()) tokens.Expected("a new section after a passthrough shader");
  }
  if (std::optional<Shader> shader = BuildShader(
          reading, text, absl::StrCat("the ", name, " shader"), section.header.first_line)) {
    pipeline.shaders.push_back(*std::move(shader));
    std::ranges::sort(pipeline.shaders, {}, &Shader::stage);
  }
  return true;
}

// Such as ubyte/vec3. OpenGL's type gives the components, and GLSL's only their number.
std::optional<ElementType> ParseGlAttribute(std::string_view gl_type, std::string_view glsl_type) {
  using Kind = Format::Kind;
  static constexpr Keyword<Format> kGlTypes[] = {
      {"byte", ScalarFormat(Kind::kSint, 8)},     {"ubyte", ScalarFormat(Kind::kUint, 8)},
      {"short", ScalarFormat(Kind::kSint, 16)},   {"ushort", ScalarFormat(Kind::kUint, 16)},
      {"int", ScalarFormat(Kind::kSint, 32)},     {"uint", ScalarFormat(Kind::kUint, 32)},
      {"half", ScalarFormat(Kind::kFloat, 16)},   {"float", ScalarFormat(Kind::kFloat, 32)},
      {"double", ScalarFormat(Kind::kFloat, 64)},
  };
  const auto* component = std::ranges::find(kGlTypes, gl_type, &Keyword<Format>::first);
  const std::optional<ElementType> shape = ParseGlslType(glsl_type);
  if (component == std::end(kGlTypes) || !shape || shape->columns != 1) return std::nullopt;
  Format format = component->second;
  format.components = shape->column.components;
  return ElementTypeOf(format);
}

// LOCATION/FORMAT or LOCATION/GL_TYPE/GLSL_TYPE.
void ReadColumnHeading(Reading& reading, Draw& draw) {
  Tokens& tokens = reading.tokens;
  const std::vector<std::string_view> parts = absl::StrSplit(tokens.Peek(), '/');
  uint32_t location = 0;
  std::optional<ElementType> type;
  if (parts.size() == 2 && absl::SimpleAtoi(parts[0], &location) &&
      absl::StrContains(parts[1], '_')) {
    type = ParseElementType(parts[1]);
    if (!type) return tokens.Unsupported("the format ", parts[1]);
  } else if (parts.size() == 3 && absl::SimpleAtoi(parts[0], &location)) {
    type = ParseGlAttribute(parts[1], parts[2]);
  }
  if (!type) return tokens.Expected("a heading such as 0/R32G32_SFLOAT or 0/float/vec2");
  if (std::ranges::count(draw.attributes, location, &Draw::Attribute::location) != 0) {
    return tokens.Fail("there is already vertex data for location ", location);
  }
  tokens.Word("a heading");
  const uint32_t buffer = AddBuffer(reading, {absl::StrCat("vertex data ", location), *type});
  draw.attributes.push_back({location, buffer, type->format(), 0, type->size()});
}

void ReadVertexData(Reading& reading, Draw& draw) {
  Tokens& tokens = reading.tokens;
  std::vector<Buffer>& buffers = reading.script.buffers;
  const size_t first = buffers.size();
  tokens.SkipBlankLines();
  while (!tokens.AtLineEnd()) ReadColumnHeading(reading, draw);
  std::vector<std::vector<uint64_t>> columns(buffers.size() - first);
  while (tokens.SkipBlankLines()) {
    for (size_t i = 0; i < columns.size(); ++i) {
      const Format& format = buffers[first + i].type.column;
      for (uint32_t component = 0; component < format.components; ++component) {
        columns[i].push_back(ReadVkScriptValue(tokens, format));
      }
    }
    tokens.EndLine();
  }
  for (size_t i = 0; i < columns.size(); ++i) {
    SetListedValues(reading, buffers[first + i], columns[i]);
  }
}

void ReadIndices(Reading& reading, Pipeline& pipeline) {
  std::vector<uint64_t> values;
  while (reading.tokens.SkipBlankLines()) values.push_back(reading.tokens.Uint("an index"));
  Buffer buffer = {"indices", ElementTypeOf(ScalarFormat(Format::Kind::kUint, 32))};
  SetListedValues(reading, buffer, values);
  pipeline.indices = AddBuffer(reading, std::move(buffer));
}

}  // namespace

void ReadVkScript(Reading& reading, std::string_view text) {
  Tokens& tokens = reading.tokens;
  const std::vector<Section> sections = SplitSections(text);
  Pipeline pipeline;
  // Sections may come in any order, but shaders depend on the requirements, and tests on all else.
  for (const Section& section : sections) {
    if (ReadName(tokens, section) != "require") continue;
    Enter(tokens, section.body);
    ReadRequirements(reading, pipeline);
  }
  std::vector<SectionText> tests;
  for (const Section& section : sections) {
    const std::string_view name = ReadName(tokens, section);
    if (name == "test") {
      tests.push_back(section.body);
    } else if (name == "vertex data") {
      Enter(tokens, section.body);
      ReadVertexData(reading, pipeline.draw);
    } else if (name == "indices") {
      if (pipeline.indices) tokens.Fail("there is already an [indices] section");
      Enter(tokens, section.body);
      ReadIndices(reading, pipeline);
    } else if (name != "require" && name != "comment" &&
               !ReadShaderSection(reading, name, section, pipeline)) {
      tokens.Fail("[", name, "] is not a section of VkScript, such as [compute shader] or [test]");
    }
  }
  ReadVkScriptTests(reading, tests, std::move(pipeline));
}

}  // namespace morph::amber
