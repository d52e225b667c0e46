// Runs each instruction for many invocations before the next, which spreads the cost of choosing
// it.
//
// The interpreter's results are those of running one invocation after another. Lockstep only gives
// the invocations a head start, and stops each before an instruction whose order matters, such as
// an atomic or a barrier. Plain loads and stores change their order, but that shows only if two of
// them conflict, or if a run halts. The case is then run again without lockstep.

#ifndef EXECUTION_INTERPRETER_LOCKSTEP_H_
#define EXECUTION_INTERPRETER_LOCKSTEP_H_

#include <cstdint>

#include "absl/types/span.h"
#include "execution/interpreter/invocation.h"
#include "execution/interpreter/machine.h"

namespace morph::interpreter {

// How many of so many invocations it pays to keep registers for, if one set would do.
uint32_t LanesForLockstep(Stage& stage, uint32_t invocations);

// Each is left where Invocation::Run can go on with it.
void AdvanceInLockstep(absl::Span<Invocation> invocations);

}  // namespace morph::interpreter

#endif  // EXECUTION_INTERPRETER_LOCKSTEP_H_
