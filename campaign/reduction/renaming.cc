#include "campaign/reduction/renaming.h"

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/types/span.h"
#include "core/ir/grammar.h"

namespace morph::campaign {
namespace {

// Each letter becomes the next, up to the end of the string.
void Rename(absl::Span<char> text) {
  for (char& c : text) {
    if (c == '\0') return;
    if (absl::ascii_isalpha(c)) c = static_cast<char>(absl::ascii_isalpha(c + 1) ? c + 1 : c - 25);
  }
}

Words Renamed(Words words) {
  constexpr size_t kHeaderWords = 5;
  for (size_t i = kHeaderWords; i < words.size(); i += words[i] >> 16) {
    const auto opcode = static_cast<Op>(words[i] & 0xFFFF);
    const size_t start = opcode == Op::OpName                                       ? 2
                         : opcode == Op::OpMemberName || opcode == Op::OpEntryPoint ? 3
                                                                                    : 0;
    if (start == 0) continue;
    Rename({reinterpret_cast<char*>(&words[i + start]),
            ((words[i] >> 16) - start) * sizeof(uint32_t)});
  }
  return words;
}

}  // namespace

Test Renamed(const Test& test) {
  std::vector<TestCase> inputs = test.expectation->inputs();
  for (TestCase& input : inputs) {
    Shader& shader = input.shaders.back();
    shader.words = Renamed(std::move(shader.words));
    Rename(absl::MakeSpan(shader.entry_point));
  }
  return {Renamed(test.words), test.validator, std::make_shared<Expectation>(std::move(inputs)),
          test.is_mutant};
}

}  // namespace morph::campaign
