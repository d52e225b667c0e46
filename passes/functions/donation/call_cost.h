// What a new call would cost a compiler that inlines everything, and an invocation that runs it.

#ifndef PASSES_FUNCTIONS_DONATION_CALL_COST_H_
#define PASSES_FUNCTIONS_DONATION_CALL_COST_H_

#include <cstdint>
#include <optional>

#include "core/context.h"
#include "core/ir/module.h"

namespace morph {

// In instructions.
struct CallCost {
  uint64_t inlined = 0;
  // An estimate, since trip counts are seldom known.
  uint64_t executed = 0;
};

// It looks at a bounded amount of code, and gives nothing if the call would cost more than that.
std::optional<CallCost> CostOfCall(const Context& context, Inst point, Function callee);

}  // namespace morph

#endif  // PASSES_FUNCTIONS_DONATION_CALL_COST_H_
