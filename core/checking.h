#ifndef CORE_CHECKING_H_
#define CORE_CHECKING_H_

#include "absl/status/status.h"
#include "core/context.h"

namespace morph {

// The checking mode: works out the IR's tables and every analysis afresh, and names the first thing
// that the context has wrong. It takes time in proportion to the module, or more.
// An unproven step may break what is known of undefined values, so that is checked only without
// one.
absl::Status CheckAnalyses(const Context& context, bool all_steps_were_proven = true);

}  // namespace morph

#endif  // CORE_CHECKING_H_
