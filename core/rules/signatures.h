// Rules about changing a function's parameters.

#ifndef CORE_RULES_SIGNATURES_H_
#define CORE_RULES_SIGNATURES_H_

#include <cstdint>

#include "absl/types/span.h"
#include "core/context.h"
#include "core/ir/module.h"
#include "core/verdict.h"

namespace morph {

// That only calls in this module depend on the function's signature.
Verdict CheckSignatureIsFree(Function function);

// That a call just before `point` may pass the value.
Verdict CheckArgument(const Context& context, Inst value, Inst point);

// That the parameter may turn into an instruction at the start of its function.
Verdict CheckParameterCanGo(Inst parameter);

// Whether all the decorations on the value are of these kinds.
bool HasOnlyDecorations(Inst value, absl::Span<const spv::Decoration> kinds);

// Whether `value` may come from OpUndef or uninitialised memory, while `receiver` was judged not
// to.
bool WouldSpoil(const Context& context, Inst value, Inst receiver);

// Where a call holds the argument for the parameter, as for Inst::word.
uint32_t ArgumentPosition(Inst parameter);

// Removes the words at these positions from a call.
void RemoveArguments(Context& context, Inst call, absl::Span<const uint32_t> positions);

Inst AppendParameter(Context& context, Function function, Id type, Id fresh_id);

// Computes a parameter just after its function's variables instead. It keeps its id, facts and
// annotations, so `definition` must give the same value.
void TurnParameterInto(Context& context, Inst parameter, const NewInst& definition);

// Gives the function a type that matches the parameters that it now has. An old type with no other
// user is rewritten or removed. `fresh_id` is used only if a new type must be declared.
void UpdateFunctionType(Context& context, Function function, Id fresh_id);

}  // namespace morph

#endif  // CORE_RULES_SIGNATURES_H_
