// Random places, values and types. Nothing here costs more in a larger module: a walk visits a
// bounded number of places, and a pick makes a bounded number of draws, so it may miss what exists.

#ifndef PASSES_SAMPLE_H_
#define PASSES_SAMPLE_H_

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "core/analysis/pools.h"
#include "core/engine/pass.h"
#include "core/ir/module.h"

namespace morph {

// Each of these draws some places, and visits each with the pass's chance.
void AtSomeInstructions(PassRun& run, absl::FunctionRef<void(Inst)> visit);
// Those before which an ordinary instruction may go.
void AtSomePoints(PassRun& run, absl::FunctionRef<void(Inst)> visit);
void AtSomeBlocks(PassRun& run, absl::FunctionRef<void(Block)> visit);

// Functions with a body, in random order: all, unless there are many. The chance is left to
// `visit`.
void AtSomeFunctions(PassRun& run, absl::FunctionRef<void(Function)> visit);

// A value that is available before `point` and passes the test, or null.
Inst PickValue(PassRun& run, Inst point, ValueGroup group, absl::FunctionRef<bool(Inst)> fits);
Inst PickValue(PassRun& run, Inst point, Type type);
// PickValue, or else an irrelevant zero.
Inst PickValueOrZero(PassRun& run, Inst point, Type type);

// Ordinary data, small enough to zero, copy and pass freely.
bool IsHandy(const PassRun& run, Type type);

// A handy type of the module's that passes the test, or null.
Type PickType(PassRun& run, absl::FunctionRef<bool(Type)> fits);
// A scalar type of any width that the module may compute with, declared if need be.
Type PickScalarType(PassRun& run);
// A handy type with no explicit layout, so that any variable may hold it.
Type PickVariableType(PassRun& run);

// At least one index into a composite type, and perhaps more.
SmallVector<uint32_t> PickPath(PassRun& run, Type type);

}  // namespace morph

#endif  // PASSES_SAMPLE_H_
