// The typing rules of the instructions that a step may spell out and be sure of. This is an
// allow-list: what it refuses may still be valid, but only the validator can tell.

#ifndef CORE_RULES_INSTRUCTION_TYPES_H_
#define CORE_RULES_INSTRUCTION_TYPES_H_

#include "core/context.h"
#include "core/ir/module.h"
#include "core/rules/raw_instructions.h"

namespace morph {

// Data with no decoration at any depth.
bool IsPlain(const Context& context, Type type);

// A Function or Private pointer to plain data.
bool IsPlainPointer(const Context& context, Type type);

// Whether its operands and result are as its opcode asks, and the module has the capabilities for
// it. It knows no instruction that names a label. Stages and dominance are for the caller to check.
bool IsWellTyped(const Context& context, const NewInst& inst, DefinitionOf def);

}  // namespace morph

#endif  // CORE_RULES_INSTRUCTION_TYPES_H_
