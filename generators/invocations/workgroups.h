// What the generators of this family share: places in a workgroup, values that are uniform or only
// look it, and barriers.

#ifndef GENERATORS_INVOCATIONS_WORKGROUPS_H_
#define GENERATORS_INVOCATIONS_WORKGROUPS_H_

#include <cstdint>

#include "generator/generator.h"

namespace morph::generator {

inline bool HasNeighbours(const Features& features) { return features.workgroup_size > 1; }

// The invocation's index in its workgroup, spelt in one of several ways.
Inst LocalIndex(ProbeBuilder& b);
// What OutputWord or Buffer gave, for another row or in another function.
Inst AtRow(ProbeBuilder& b, Inst pointer, Inst row);
// The row of the workgroup's first invocation.
Inst FirstRow(ProbeBuilder& b);

// A uint below the bound, and a bool, that are the same throughout the workgroup.
Inst UniformBelow(ProbeBuilder& b, uint32_t bound);
Inst UniformCondition(ProbeBuilder& b);
// A bool that differs between rows.
Inst DivergentCondition(ProbeBuilder& b);
// A uint made only of uniform values, which differs between rows since their paths do.
Inst LooksUniform(ProbeBuilder& b);

// Mostly a 32-bit integer, and otherwise any scalar or vector.
Type DrawValueType(ProbeBuilder& b);
// A value of that type which depends on the uint. Floats are small whole numbers.
Inst FromWord(ProbeBuilder& b, Type type, Inst word);
// Folds the value into a running uint.
Inst Mix(ProbeBuilder& b, Inst hash, Inst value);

Inst ScopeId(ProbeBuilder& b, spv::Scope scope);
// `order` is Acquire, Release or AcquireRelease. Any storage but Workgroup is a buffer's.
Inst SemanticsId(ProbeBuilder& b, spv::MemorySemanticsMask order, spv::StorageClass storage);
// Makes the workgroup's writes to that storage visible throughout it, in one of several ways.
void Synchronize(ProbeBuilder& b, spv::StorageClass storage);

}  // namespace morph::generator

#endif  // GENERATORS_INVOCATIONS_WORKGROUPS_H_
