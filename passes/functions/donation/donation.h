// Copying a function from another module.

#ifndef PASSES_FUNCTIONS_DONATION_DONATION_H_
#define PASSES_FUNCTIONS_DONATION_DONATION_H_

#include "core/engine/pass.h"
#include "core/ir/module.h"

namespace morph {

// Adds the function, with its callees and the globals that they need, as recorded steps. What the
// allowance does not cover is cut off. One that cannot be made livesafe is added as dead code.
// Null if it cannot be added at all.
Function Donate(PassRun& run, Function donor_function, bool is_livesafe);

}  // namespace morph

#endif  // PASSES_FUNCTIONS_DONATION_DONATION_H_
