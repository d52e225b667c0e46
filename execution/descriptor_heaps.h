// SPV_EXT_descriptor_heap, for the interpreter.
//
// A shader may use a place in a heap only as the kind of descriptor that it holds. So a heap is as
// good as one array for each kind, and a case binds those as it does any other.

#ifndef EXECUTION_DESCRIPTOR_HEAPS_H_
#define EXECUTION_DESCRIPTOR_HEAPS_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/ir/module.h"

namespace morph {

// The set of those arrays. The binding tells the kind, and so is the same in any module.
inline constexpr uint32_t kHeapSet = 0xFFFF;

// Parses a valid module. Each access that takes a heap for one array of descriptors becomes an
// access to such a variable, and keeps its id. The result need not be valid.
absl::StatusOr<Module> ParseWithHeapsAsArrays(absl::Span<const uint32_t> words);

}  // namespace morph

#endif  // EXECUTION_DESCRIPTOR_HEAPS_H_
