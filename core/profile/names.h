// The names that SPIR-V's grammar gives to what a profile can list.

#ifndef CORE_PROFILE_NAMES_H_
#define CORE_PROFILE_NAMES_H_

#include <cstdint>
#include <string_view>

#include "absl/types/span.h"

namespace morph {

enum class NameKind {
  kCapability,
  // An extension has no number, so its value is its place in the table.
  kExtension,
  kOpcode,
  kGlslFunction,
  kExecutionModel,
  kStorageClass,
  kDecoration,
  kBuiltIn,
  kExecutionMode,
};

struct Name {
  std::string_view text;
  uint32_t value;
};

// A value's aliases come after its usual name.
absl::Span<const Name> NamesOf(NameKind kind);

}  // namespace morph

#endif  // CORE_PROFILE_NAMES_H_
