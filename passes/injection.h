// Adds operations one at a time. Each function gives null if it cannot, or if it is given null.

#ifndef PASSES_INJECTION_H_
#define PASSES_INJECTION_H_

#include "core/rules/domains.h"
#include "passes/services.h"

namespace morph {

// Whether an injected operation before `point` may take the value.
bool IsInjectable(const PassRun& run, Inst value, Inst point);

Inst Inject(PassRun& run, Inst point, Op opcode, Type type, SmallVector<Operand> operands);

// The integer, or one that is masked into the range.
Inst Guard(PassRun& run, Inst point, Inst value, const OperandRange& range);

// A scalar or a vector of that type, which depends on the value.
Inst Coerce(PassRun& run, Inst point, Inst value, Type type);

}  // namespace morph

#endif  // PASSES_INJECTION_H_
