#include "campaign/targets/entry_point.h"

#include <cstdint>
#include <string_view>
#include <vector>

#include "core/io/shader_source.h"
#include "spirv/unified1/spirv.hpp11"

namespace morph::campaign {
namespace {

constexpr size_t kHeaderWords = 5;
// Within an OpEntryPoint.
constexpr size_t kModel = 1, kName = 3;

// Past the end if there is none.
size_t FindEntryPoint(absl::Span<const uint32_t> words) {
  size_t i = kHeaderWords;
  while (i < words.size() && static_cast<spv::Op>(words[i] & 0xFFFF) != spv::Op::OpEntryPoint) {
    i += words[i] >> 16;
  }
  return i;
}

size_t WordsFor(std::string_view text) { return text.size() / 4 + 1; }

}  // namespace

EntryPoint EntryPointOf(absl::Span<const uint32_t> words) {
  const size_t start = FindEntryPoint(words);
  if (start >= words.size()) return {};
  const std::string_view stage = StageName(static_cast<spv::ExecutionModel>(words[start + kModel]));
  return {stage.empty() ? "comp" : stage, reinterpret_cast<const char*>(&words[start + kName])};
}

std::vector<uint32_t> WithEntryName(std::vector<uint32_t> words, std::string_view name) {
  const size_t start = FindEntryPoint(words), before = WordsFor(EntryPointOf(words).name);
  if (start >= words.size()) return words;
  const auto first = words.begin() + static_cast<ptrdiff_t>(start + kName);
  words.insert(words.erase(first, first + static_cast<ptrdiff_t>(before)), WordsFor(name), 0);
  name.copy(reinterpret_cast<char*>(&words[start + kName]), name.size());
  words[start] += static_cast<uint32_t>(WordsFor(name) - before) << 16;
  return words;
}

}  // namespace morph::campaign
