// What a reduced module is made of.

#ifndef CAMPAIGN_REDUCTION_OPERATIONS_H_
#define CAMPAIGN_REDUCTION_OPERATIONS_H_

#include <set>
#include <string>

#include "core/ir/module.h"

namespace morph::campaign {

// Those that may be the bug's cause, such as "OpSDiv" or "OpIAdd.64". What only fetches their
// operands or carries their result to an output is left out.
std::set<std::string> TellingOperations(const Module& reduced);

// Those of which the variant's code has more, besides what every shader has.
std::set<std::string> AddedOpcodes(const Module& original, const Module& variant);

}  // namespace morph::campaign

#endif  // CAMPAIGN_REDUCTION_OPERATIONS_H_
