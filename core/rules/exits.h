// Rules about adding a branch, never taken, that leaves a construct.

#ifndef CORE_RULES_EXITS_H_
#define CORE_RULES_EXITS_H_

#include "absl/types/span.h"
#include "core/context.h"
#include "core/ir/module.h"
#include "core/verdict.h"

namespace morph {

// Whether the two labels of an OpBranchConditional may be the same.
bool AllowsEqualLabels(const Module& module);

// The merge blocks that structured control flow lets the block break to: those of its innermost
// selection, switch and loop.
SmallVector<Block> BreakTargets(const Context& context, Block from);

// The OpLoopMerge of the loop that the block may continue, or null.
Inst LoopToContinue(const Context& context, Block from);

// That Editor::AddExit leaves the module valid, given that the structure allows the edge.
// `construct` is the merge instruction that names `to`.
Verdict CheckExit(const Context& context, Block from, Block to, Inst construct,
                  absl::Span<const Id> phi_values);

}  // namespace morph

#endif  // CORE_RULES_EXITS_H_
