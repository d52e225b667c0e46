// Where instructions may go, and which values they may use there.

#ifndef CORE_ANALYSIS_PLACEMENT_H_
#define CORE_ANALYSIS_PLACEMENT_H_

#include "core/analysis/control_flow.h"
#include "core/ir/module.h"

namespace morph {

// The phi or variable at or after `point`, if only debug information lies between.
Inst PhiOrVariableAt(Inst point);

// Whether an ordinary instruction may go just before `point`: not among a block's phis or
// variables, nor between a merge instruction and its branch.
bool CanInsertBefore(Inst point);

// Whether an instruction just before `point` may use the value.
bool IsAvailable(const ControlFlow& flow, Inst value, Inst point);

// Whether `first` and what follows it in its block depend on staying in that block.
bool IsTiedToItsBlock(Inst first);

}  // namespace morph

#endif  // CORE_ANALYSIS_PLACEMENT_H_
