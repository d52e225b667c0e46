// Rules about changing a function's parameters.

#ifndef CORE_RULES_SIGNATURES_H_
#define CORE_RULES_SIGNATURES_H_

#include "absl/types/span.h"
#include "core/context.h"
#include "core/ir/module.h"
#include "core/verdict.h"

namespace morph {

// That only calls in this module depend on the function's signature.
Verdict CheckSignatureIsFree(Function function);

// The function's type with other parameters, and no result id.
NewInst SignatureWith(Function function, absl::Span<const Id> parameter_types);

// Gives the function a type that matches the parameters that it now has. An old type with no other
// user is rewritten or removed. `fresh_id` is used only if a new type must be declared.
void UpdateFunctionType(Context& context, Function function, Id fresh_id);

}  // namespace morph

#endif  // CORE_RULES_SIGNATURES_H_
