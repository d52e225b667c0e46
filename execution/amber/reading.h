// What the parts of the AmberScript and VkScript readers share. Each Read function starts after its
// command's first word.

#ifndef EXECUTION_AMBER_READING_H_
#define EXECUTION_AMBER_READING_H_

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "execution/amber/script.h"
#include "execution/amber/tokens.h"
#include "execution/test_case.h"

namespace morph::amber {

template <typename T>
using Named = std::map<std::string, T, std::less<>>;

struct Reading {
  Tokens tokens;
  Script script;
  Named<Shader> shaders = {};
  Named<Sampler> samplers = {};
  Named<uint32_t> buffers = {};
  Named<uint32_t> pipelines = {};
  Named<ElementType> structs = {};
  // By normalised path.
  Named<std::string> virtual_files = {};
  bool requires_spirv_1_4 = false;
  bool requires_depth_clamp_zero_one = false;
  bool requires_unrestricted_depths = false;
  uint64_t buffer_bytes = 0;

  // Reads the name of something that is declared. Null after an error.
  template <typename T>
  const T* Find(const Named<T>& table, std::string_view what) {
    const std::string_view name = tokens.Word(absl::StrCat("the name of a ", what));
    if (const auto found = table.find(name); found != table.end()) return &found->second;
    tokens.Fail("there is no ", what, " named '", name, "'");
    return nullptr;
  }

  // Reads the name of something new.
  template <typename T>
  std::string NewName(const Named<T>& table, std::string_view what) {
    std::string name(tokens.Word(absl::StrCat("a name for the ", what)));
    if (table.contains(name)) tokens.Fail("there is already a ", what, " named '", name, "'");
    return name;
  }
};

// The name of a feature or an extension.
void ReadRequirement(Reading& reading);

struct ShaderText {
  enum class Language { kAssembly, kGlsl, kHex, kBinary, kPassthrough };

  spv::ExecutionModel stage;
  Language language;
  std::string_view source = {};
  // Of the source, in the file that holds it.
  uint32_t first_line = 1;
  // The SPIR-V version, if the script gives one.
  std::optional<uint32_t> target = {};
};

// Compiles and validates it. An error calls it `what`, and is reported for `line`.
std::optional<Shader> BuildShader(Reading& reading, const ShaderText& text, std::string_view what,
                                  uint32_t line);
// A fragment shader that does nothing.
Shader EmptyFragmentShader();
void ReadShader(Reading& reading);

void ReadStruct(Reading& reading);
void ReadBuffer(Reading& reading);
void ReadImage(Reading& reading);
void ReadSampler(Reading& reading);
// Both fail if the script's buffers would grow too large.
bool Reserve(Reading& reading, uint64_t bytes);
void Resize(Reading& reading, Buffer& buffer, uint64_t elements);
// Lays the values out as the buffer's type. An empty buffer takes their size.
void SetListedValues(Reading& reading, Buffer& buffer, const std::vector<uint64_t>& values);
// Gives its index.
uint32_t AddBuffer(Reading& reading, Buffer buffer);
// The contents of the file, whose name is relative to the script.
std::string ReadNamedFile(Reading& reading, std::string_view name, bool is_text);
// The next word or quotation, as a key of `virtual_files`.
std::string ReadVirtualPath(Reading& reading);

void ReadDepthBlock(Tokens& tokens, DepthState& depth);
void ReadViewport(Tokens& tokens, Pipeline& pipeline);
// Once the pipeline is whole: sizes its depth attachment, and applies the script's requirements.
void FitDepth(Reading& reading, Pipeline& pipeline);

void ReadPipeline(Reading& reading);
void ReadDerivedPipeline(Reading& reading);
// Fills in what a graphics pipeline may leave out, and gives its index.
uint32_t AddPipeline(Reading& reading, Pipeline pipeline);

// In floats, so that the corners are rounded as Amber's are.
struct Rectangle {
  float left;
  float top;
  float width;
  float height;
};

// From pixels.
Rectangle InClipSpace(const Rectangle& area, const Draw& draw);
// Makes the draw cover this part of clip space.
void SetRectangle(Reading& reading, const Rectangle& area, Draw& draw);
Draw::Topology ReadTopology(Tokens& tokens);
// What follows the name of a graphics pipeline in a RUN.
Run ReadDraw(Reading& reading, uint32_t pipeline);

Dispatch ReadDispatch(Tokens& tokens);

// One or more.
std::vector<ExpectTolerance> ReadTolerances(Tokens& tokens);
// Each applies a list of tolerances, which may be empty, as Amber does.
void SetTolerances(Tokens& tokens, const std::vector<ExpectTolerance>& tolerances,
                   ExpectValues& expect);
void SetTolerances(Tokens& tokens, const std::vector<ExpectTolerance>& tolerances,
                   ExpectColor& expect);

// False if the next word starts none of RUN, EXPECT, CLEAR, CLEAR_COLOR, CLEAR_DEPTH, COPY and
// REPEAT.
bool ReadCommand(Reading& reading);

}  // namespace morph::amber

#endif  // EXECUTION_AMBER_READING_H_
