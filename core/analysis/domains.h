// What the table of operations says of an instruction, from its operands' definitions alone.

#ifndef CORE_ANALYSIS_DOMAINS_H_
#define CORE_ANALYSIS_DOMAINS_H_

#include "core/ir/module.h"
#include "core/semantics/table.h"

namespace morph {

// The domains that it may leave, since constant operands do not show that it stays inside them.
// `operands` and `result` must suit the row. `decorated` is the instruction, or null.
SmallVector<semantics::Domain> DomainsAtRisk(const semantics::Row& row, Type result,
                                             absl::Span<const Inst> operands, Inst decorated);
SmallVector<semantics::Domain> DomainsAtRisk(const semantics::Row& row, Inst inst);

}  // namespace morph

#endif  // CORE_ANALYSIS_DOMAINS_H_
