// What the parts of the reader share. Each Read function starts after its command's first word.

#ifndef EXECUTION_AMBER_READING_H_
#define EXECUTION_AMBER_READING_H_

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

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

void ReadShader(Reading& reading);

void ReadStruct(Reading& reading);
void ReadBuffer(Reading& reading);
void ReadImage(Reading& reading);
void ReadSampler(Reading& reading);
// Fails if the script's buffers would grow too large.
void Resize(Reading& reading, Buffer& buffer, uint64_t elements);
// Gives its index.
uint32_t AddBuffer(Reading& reading, Buffer buffer);
// The contents of the file, whose name is relative to the script.
std::string ReadNamedFile(Reading& reading, std::string_view name, bool is_text);
// The next word or quotation, as a key of `virtual_files`.
std::string ReadVirtualPath(Reading& reading);

void ReadPipeline(Reading& reading);
void ReadDerivedPipeline(Reading& reading);

// What follows the name of a graphics pipeline in a RUN.
Draw ReadDraw(Reading& reading, const Pipeline& pipeline);

// False if the next word starts none of RUN, EXPECT, CLEAR, CLEAR_COLOR, COPY and REPEAT.
bool ReadCommand(Reading& reading);

}  // namespace morph::amber

#endif  // EXECUTION_AMBER_READING_H_
