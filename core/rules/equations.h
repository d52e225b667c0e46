// Rules about the instructions that equation_instruction adds.

#ifndef CORE_RULES_EQUATIONS_H_
#define CORE_RULES_EQUATIONS_H_

#include "core/context.h"
#include "core/ir/module.h"

namespace morph {

// Whether an equation may mention the value. One that may differ at each use would not cancel.
bool CanBeInEquations(const Context& context, Inst value);

}  // namespace morph

#endif  // CORE_RULES_EQUATIONS_H_
