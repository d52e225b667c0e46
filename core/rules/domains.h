// Guards that keep a new instruction inside its domain. All of this is about those that
// IsWellTyped.

#ifndef CORE_RULES_DOMAINS_H_
#define CORE_RULES_DOMAINS_H_

#include <cstdint>

#include "core/context.h"
#include "core/ir/module.h"
#include "core/rules/raw_instructions.h"
#include "core/semantics/domain.h"

namespace morph {

// Ranges that keep the instruction defined. It may be so outside them too.
SmallVector<OperandRange> SafeRanges(const Module& module, const NewInst& inst, DefinitionOf def);

// Whether it is a constant in range, or is put in range by OpBitwiseAnd and OpBitwiseOr.
bool IsInRange(Id value, const OperandRange& range, DefinitionOf def);

// Whether, given defined operands, it has a defined result and does not depend on other
// invocations. Indices, callees and the memory that it reaches are for the caller to check.
bool IsTotal(const Module& module, const NewInst& inst, DefinitionOf def);

}  // namespace morph

#endif  // CORE_RULES_DOMAINS_H_
