// Walks a module's words. A compiler's output may be too damaged to parse as a Module.

#ifndef EXECUTION_WEBGPU_RAW_WORDS_H_
#define EXECUTION_WEBGPU_RAW_WORDS_H_

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "core/ir/grammar.h"

namespace morph::webgpu {

inline constexpr size_t kHeaderWords = 5;

// An instruction's words, or a module's.
using Raw = absl::Span<const uint32_t>;

inline Op OpcodeOf(Raw inst) { return static_cast<Op>(inst[0] & 0xFFFF); }

inline void ForEachInstruction(Raw words, absl::FunctionRef<void(Raw)> visit) {
  for (size_t i = kHeaderWords; i < words.size() && words[i] >> 16 != 0; i += words[i] >> 16) {
    visit(words.subspan(i, words[i] >> 16));
  }
}

// The text comes after the operands, unless it is empty.
inline void AppendInstruction(std::vector<uint32_t>& words, Op opcode, Raw operands,
                              const std::string& text = {}) {
  const size_t text_words = text.empty() ? 0 : text.size() / sizeof(uint32_t) + 1;
  words.push_back((1 + operands.size() + text_words) << 16 | static_cast<uint32_t>(opcode));
  words.insert(words.end(), operands.begin(), operands.end());
  if (text.empty()) return;
  words.resize(words.size() + text_words);
  std::memcpy(&words[words.size() - text_words], text.c_str(), text.size() + 1);
}

}  // namespace morph::webgpu

#endif  // EXECUTION_WEBGPU_RAW_WORDS_H_
