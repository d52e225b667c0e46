// Rules about computing a result, or one operand, in another way.

#ifndef CORE_RULES_REWRITES_H_
#define CORE_RULES_REWRITES_H_

#include <cstdint>

#include "core/context.h"
#include "core/ir/module.h"
#include "core/verdict.h"

namespace morph {

// Whether it has two operands, whose order does not matter.
bool IsCommutative(Inst inst);

// Whether each bit of its result depends only on that bit of its operands.
bool IsBitwise(Inst inst);

// Whether the module may use OpBitFieldUExtract and OpBitFieldInsert.
bool HasBitFields(const Module& module);

// How many instructions it takes to repeat a bitwise one a bit at a time.
uint32_t IdsToGoBitByBit(Inst inst);

// The opcode that gives an integer sum, difference or product along with its high half, or OpNop.
Op ExtendedFormOf(Inst inst);

// That several instructions may do this one's work, the last of which keeps its id and decorations.
Verdict CheckExpansion(const Context& context, Inst inst);

// The instruction before which a new value for that use is computed.
Inst InsertionPointFor(Use use);

// That a value computed at run time, before InsertionPointFor, may take the place of the operand.
Verdict CheckComputedOperand(const Context& context, Use use);

}  // namespace morph

#endif  // CORE_RULES_REWRITES_H_
