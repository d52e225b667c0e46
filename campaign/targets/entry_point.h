#ifndef CAMPAIGN_TARGETS_ENTRY_POINT_H_
#define CAMPAIGN_TARGETS_ENTRY_POINT_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/types/span.h"

namespace morph::campaign {

// What a compiler of source code must be told, and a translator leaves out of its text.
struct EntryPoint {
  // As glslang's -S takes it.
  std::string_view stage = "comp";
  std::string name = "main";
};

// The first of a valid module.
EntryPoint EntryPointOf(absl::Span<const uint32_t> words);
// The module with that one renamed.
std::vector<uint32_t> WithEntryName(std::vector<uint32_t> words, std::string_view name);

}  // namespace morph::campaign

#endif  // CAMPAIGN_TARGETS_ENTRY_POINT_H_
