// Whether a module stays valid when it gets a drafted function, which nothing calls.

#ifndef TRANSFORMATIONS_FUNCTIONS_DRAFT_VALIDITY_H_
#define TRANSFORMATIONS_FUNCTIONS_DRAFT_VALIDITY_H_

#include "transformations/functions/draft/draft.h"

namespace morph {

// Null if it certainly does. Otherwise only the validator can tell, and this names the rule.
const char* UncheckedRuleOf(const Draft& draft);

}  // namespace morph

#endif  // TRANSFORMATIONS_FUNCTIONS_DRAFT_VALIDITY_H_
