// The zero that a step means when its message names none.

#ifndef CORE_RULES_ZEROS_H_
#define CORE_RULES_ZEROS_H_

#include "core/context.h"
#include "core/ir/module.h"
#include "core/rules/values.h"

namespace morph {

// The first zero of that type and relevance, or null. It is never an OpConstantNull. A composite is
// made of exactly the zeros that this gives for its parts, except that an irrelevant one takes a
// relevant part where there is no irrelevant one.
Inst FindZero(const Context& context, Type type, Relevance relevance);

}  // namespace morph

#endif  // CORE_RULES_ZEROS_H_
