// What may take the place of an operand. This is an allow-list: what it does not know is kUnknown.

#ifndef CORE_ANALYSIS_OPERAND_ROLES_H_
#define CORE_ANALYSIS_OPERAND_ROLES_H_

#include "core/analysis/type_traits.h"
#include "core/ir/module.h"

namespace morph {

enum class Role {
  // Any value of the type is valid and has defined behaviour.
  kFree,
  // Any value of the type is valid, but only an equal one is safe: an index, a divisor, a shift
  // count, a branch condition, an address.
  kConstrained,
  // It must stay as it is: a struct index, a scope, an initialiser, a label.
  kFixed,
  kUnknown,
};

Role RoleOf(const TypeTraits& types, Use use);

// Whether a decoration, such as NoSignedWrap, makes the result undefined for some operands.
bool PromisesSomethingOfItsOperands(Inst inst);

// Whether an integer of the other signedness may stand there, to the same effect.
bool IgnoresSignedness(Use use);

}  // namespace morph

#endif  // CORE_ANALYSIS_OPERAND_ROLES_H_
