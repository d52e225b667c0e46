// Spells out a vector or matrix instruction in scalar arithmetic.

#ifndef CORE_RULES_LINEAR_ALGEBRA_H_
#define CORE_RULES_LINEAR_ALGEBRA_H_

#include <vector>

#include "absl/types/span.h"
#include "core/ir/module.h"

namespace morph {

bool IsLinearAlgebra(Inst inst);

// The instructions that do its work, in the order that the stored format fixes. The last gives its
// result, and the others take their ids from the list, or 0 once it runs out. Its operands must be
// ordinary floats, vectors and matrices.
std::vector<NewInst> ExpandLinearAlgebra(Inst inst, absl::Span<const Id> fresh_ids);

}  // namespace morph

#endif  // CORE_RULES_LINEAR_ALGEBRA_H_
