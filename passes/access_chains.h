#ifndef PASSES_ACCESS_CHAINS_H_
#define PASSES_ACCESS_CHAINS_H_

#include "absl/types/span.h"
#include "passes/services.h"

namespace morph {

// A new pointer, or null. Indices into anything but a struct are clamped.
Inst AddAccessChain(PassRun& run, Inst point, Inst pointer, absl::Span<const Inst> indices);

// A new load, or null.
Inst AddLoad(PassRun& run, Inst point, Inst pointer);

}  // namespace morph

#endif  // PASSES_ACCESS_CHAINS_H_
