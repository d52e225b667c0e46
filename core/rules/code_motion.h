// Rules about moving and copying instructions between blocks, and joining the copies with phis.

#ifndef CORE_RULES_CODE_MOTION_H_
#define CORE_RULES_CODE_MOTION_H_

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "core/analysis/regions.h"
#include "core/context.h"
#include "core/ir/module.h"
#include "core/verdict.h"

namespace morph {

// The opcodes that stored steps take to be free of side effects, which decides what a step means.
// It does not make them safe to move: EffectsOf tells that.
bool IsNominallyPure(Op opcode);

// Whether it is an ordinary instruction whose result depends only on its operands.
bool IsPureValue(Inst inst);

// Whether a call, which may never return, comes before it in its block.
bool FollowsACall(Inst inst);

// Whether any of its instructions depends on which invocations run it together.
bool HasConvergentInstruction(Block block);

// Each once, in layout order.
SmallVector<Block> DistinctPredecessors(Block block);

// Its merge instruction, or else its terminator.
Inst EndOf(Block block);

// Its first instruction after the phis.
Inst StartOf(Block block);

// The use of the value that the phi takes from that parent, or null.
Use IncomingUse(Inst phi, Block parent);

// The instruction with another result, and each id operand mapped.
NewInst CopyWithIds(Inst inst, Id result, absl::FunctionRef<Id(Inst)> map);

// Whether the module's capabilities let a phi take pointers of that type.
bool AllowsPhiOfPointer(Type type);

// That a new phi may take the value and stand for it.
Verdict CheckPhiOf(const Context& context, Inst value);

// Whether its decorations all describe the value, as RelaxedPrecision does, and none the operation
// that gives it, as NoContraction does. Only the former suit a phi.
bool HasOnlyValueDecorations(Inst inst);
void CopyValueDecorations(Context& context, Inst from, Id to);

// That a new selection around the region may branch on the value, which is available at `point`.
Verdict CheckSelectionAround(const Context& context, const Region& region, Inst condition,
                             Inst point);

// That nothing in the region minds if invocations take different ways into it, or that they all
// have the same condition. An irrelevant constant may yet be replaced with a value that differs.
Verdict CheckStaysConverged(const Context& context, const Region& region, Inst condition);

// That there is room for another construct around the block.
Verdict CheckNesting(const Context& context, Block block);

}  // namespace morph

#endif  // CORE_RULES_CODE_MOTION_H_
