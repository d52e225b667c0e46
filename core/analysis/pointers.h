// What memory a pointer leads to, and whether it is safe to go there.

#ifndef CORE_ANALYSIS_POINTERS_H_
#define CORE_ANALYSIS_POINTERS_H_

#include "core/analysis/control_flow.h"
#include "core/ir/module.h"

namespace morph {

// The pointer that an access chain or a copy starts from, or null.
Inst BaseOf(Inst pointer);

// Follows BaseOf to its end: a variable, a parameter, or a pointer of unknown origin.
Inst RootOf(Inst pointer);

// Whether no other invocation can see the memory.
bool IsInvocationPrivate(Inst pointer);

// Whether nothing may write the memory: inputs, uniforms, push constants and handles.
bool IsReadOnly(Inst pointer);

// Whether it is a buffer, shared memory or an ordinary variable of a shader or kernel.
bool HasCommonStorageClass(Inst pointer);

// Whether the first index from this pointer chooses a descriptor or a vertex, or reaches into the
// interface between stages. Such an index has rules of its own.
bool PointsToInterfaceArray(Inst pointer);

// Whether it leads into an object on every run, as its indices are constant or clamped.
bool IsAlwaysInBounds(Inst pointer);

// Whether an OpLoad or OpStore through this very pointer always runs before `point`. It looks at a
// bounded number of uses, so it may miss one.
bool IsAccessedBefore(const ControlFlow& flow, Op access, Inst pointer, Inst point);

}  // namespace morph

#endif  // CORE_ANALYSIS_POINTERS_H_
