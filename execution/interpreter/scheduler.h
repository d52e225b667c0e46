// Runs the invocations of a workgroup or a quad.
//
// Each runs alone until it needs others. Of those that wait, the ones that are least far through
// the structured control flow then go first, so invocations that diverged meet again as early as
// they can.

#ifndef EXECUTION_INTERPRETER_SCHEDULER_H_
#define EXECUTION_INTERPRETER_SCHEDULER_H_

#include <cstdint>

#include "absl/types/span.h"
#include "execution/interpreter/invocation.h"

namespace morph::interpreter {

// `subgroups` gives the number of invocations in each. By default they all form one.
void RunToEnd(absl::Span<Invocation> invocations, uint32_t subgroup_size,
              absl::Span<const uint32_t> subgroups = {});

}  // namespace morph::interpreter

#endif  // EXECUTION_INTERPRETER_SCHEDULER_H_
