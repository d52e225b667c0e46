#ifndef TRANSFORMATIONS_OPERATIONS_INFLUENCE_H_
#define TRANSFORMATIONS_OPERATIONS_INFLUENCE_H_

#include <optional>
#include <vector>

#include "core/plugin.h"

namespace morph {

// All that another value in one operand could change: results, and the variables and pointer
// parameters whose memory they reach. Nothing if that may include a branch, an address, a divisor
// or anything else that could make the module undefined or endless, or if there is too much to
// follow.
std::optional<std::vector<Inst>> HarmlessInfluenceOf(const Context& context, Use use);

}  // namespace morph

#endif  // TRANSFORMATIONS_OPERATIONS_INFLUENCE_H_
