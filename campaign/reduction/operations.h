// What a reduced module is made of.

#ifndef CAMPAIGN_REDUCTION_OPERATIONS_H_
#define CAMPAIGN_REDUCTION_OPERATIONS_H_

#include <set>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "campaign/sources/test.h"
#include "core/ir/module.h"

namespace morph::campaign {

// Those that may be the bug's cause, such as "OpSDiv" or "OpIAdd.64". What only fetches their
// operands or carries their result to an output is left out.
// So is an operation in whose place another does as well, which `still_shows` decides.
absl::StatusOr<std::set<std::string>> TellingOperations(
    const Words& reduced, absl::FunctionRef<absl::StatusOr<bool>(const Words&)> still_shows);

// Those of which the variant's code has more, besides what every shader has.
std::set<std::string> AddedOpcodes(const Module& original, const Module& variant);

}  // namespace morph::campaign

#endif  // CAMPAIGN_REDUCTION_OPERATIONS_H_
