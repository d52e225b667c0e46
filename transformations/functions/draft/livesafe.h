// Making a function safe to call from live code.
//
// One counter ends all its loops:
//   + %counter = OpVariable %pointer Function %0
//     ...
//   + %count = OpLoad %uint %counter
//   + %next = OpIAdd %uint %count %1
//   + OpStore %counter %next
//   + %done = OpUGreaterThanEqual %bool %count %limit
//   - OpBranch %header
//   + OpBranchConditional %done %merge %header
//
// Indices are clamped as access_chain clamps them, and OpKill and OpUnreachable return instead.

#ifndef TRANSFORMATIONS_FUNCTIONS_DRAFT_LIVESAFE_H_
#define TRANSFORMATIONS_FUNCTIONS_DRAFT_LIVESAFE_H_

#include "core/verdict.h"
#include "proto/functions.pb.h"
#include "transformations/functions/draft/draft.h"

namespace morph {

// If it is inapplicable, the draft is left half done.
Verdict MakeLivesafe(const proto::TransformationAddFunction& step, Draft& draft);

// The rest of the proof, for a draft that was made livesafe and is certainly valid: it computes
// nothing undefined, and touches only irrelevant memory.
Verdict CheckLivesafe(const Draft& draft);

// An index of an access chain that is not known to be in range.
struct LooseIndex {
  uint32_t position;
  // How many parts there are to choose from, or 0 if that is not known.
  uint32_t count;
};

SmallVector<LooseIndex> LooseIndices(const Draft& draft, Inst chain);

}  // namespace morph

#endif  // TRANSFORMATIONS_FUNCTIONS_DRAFT_LIVESAFE_H_
