#ifndef CORE_IO_MODULE_LIMITS_H_
#define CORE_IO_MODULE_LIMITS_H_

#include <cstdint>

#include "absl/status/status.h"
#include "absl/types/span.h"

namespace morph {

// ResourceExhausted if the module is so large or deep that the validator, or we, might take hours
// over it. The words need only have a header: whatever else is wrong is left to the validator.
absl::Status CheckModuleLimits(absl::Span<const uint32_t> words);

}  // namespace morph

#endif  // CORE_IO_MODULE_LIMITS_H_
