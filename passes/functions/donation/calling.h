// Adding a call, for the passes that do so.

#ifndef PASSES_FUNCTIONS_DONATION_CALLING_H_
#define PASSES_FUNCTIONS_DONATION_CALLING_H_

#include "core/engine/pass.h"
#include "core/ir/module.h"

namespace morph {

// Finds or makes arguments and calls the function before `point`, if that is sound and the
// allowance covers it.
bool TryCall(PassRun& run, Function callee, Inst point);

}  // namespace morph

#endif  // PASSES_FUNCTIONS_DONATION_CALLING_H_
