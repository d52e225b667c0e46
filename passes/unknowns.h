// Values that no compiler can know, and known values hidden behind them. No facts are needed.

#ifndef PASSES_UNKNOWNS_H_
#define PASSES_UNKNOWNS_H_

#include "passes/services.h"

namespace morph {

// A defined 32-bit integer from a buffer or a built-in input, which is read now if need be.
Inst PickUnknown(PassRun& run, Inst point);

// A bool that is likely to differ between neighbouring invocations, or null.
Inst PickDivergentCondition(PassRun& run, Inst point);

// Hides a constant bool or float, or any integer, behind an unknown value.
bool MakeOpaque(PassRun& run, Use use);

// Most of the time, does so to the constant that the block has just been made to branch on.
void MakeBranchOpaque(PassRun& run, Block block);

}  // namespace morph

#endif  // PASSES_UNKNOWNS_H_
