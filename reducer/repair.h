// Mends what edits commonly break, so that a reduction says only what it means to change. The
// validator judges the rest.

#ifndef REDUCER_REPAIR_H_
#define REDUCER_REPAIR_H_

#include "absl/functional/function_ref.h"
#include "reducer/listing.h"
#include "reducer/sweep.h"

namespace morph {

// A constant to stand for an id's value, or 0 if its type has none.
using ConstantFor = absl::FunctionRef<Id(Id)>;

// The labels that no branch or merge instruction leads to from their function's entry.
IdSet UnreachedBlocks(const Listing& listing);

// Removes the unreached blocks but for `kept`, and fits each phi to its block's predecessors.
void RepairBlocks(Listing& listing, const IdSet& kept, ConstantFor constant_for);

// Puts each block after its dominator. Where an id is gone or no longer dominates a use, a constant
// takes its place, or failing that its user goes too. Ids from `first_constant` up are global.
void RepairUses(Listing& listing, Id first_constant, ConstantFor constant_for);

// Puts each type and constant before the globals that use it.
void OrderGlobals(Listing& listing);

}  // namespace morph

#endif  // REDUCER_REPAIR_H_
