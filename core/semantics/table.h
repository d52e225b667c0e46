// The operations on scalars, vectors and matrices: one row for each, which says what it computes
// and when it is defined. The interpreter, the analyses and the transformations all read these
// rows.

#ifndef CORE_SEMANTICS_TABLE_H_
#define CORE_SEMANTICS_TABLE_H_

#include <cstdint>

#include "absl/types/span.h"
#include "core/ir/module.h"
#include "core/semantics/computation.h"
#include "core/semantics/domain.h"
#include "core/semantics/freedoms.h"
#include "core/semantics/opcode.h"

namespace morph::semantics {

struct WrapDomains;

struct Row {
  enum Trait : uint8_t {
    // An integer operand may have either signedness, to the same effect.
    kAnySign = 1,
    // Vulkan narrows its domain to operands that are not negative.
    kSignedRemainder = 2,
  };

  Opcode opcode;
  Evaluator evaluate;
  // It also gives the operands' roles: any value may stand for one that it does not restrict.
  Domain domain = {};
  uint8_t traits = 0;
  // If it may be decorated NoSignedWrap or NoUnsignedWrap.
  const WrapDomains* wraps = nullptr;
};

absl::Span<const Row> Table();

// Null for an instruction that moves values about, or does more than compute.
const Row* RowOf(Opcode opcode);

// All that the operands must satisfy in that module, on a target with those freedoms. `decorated`
// is the instruction, or null if there is none yet.
SmallVector<Domain> DomainsOf(const Row& row, const Module& module, Inst decorated,
                              const Freedoms& freedoms = {});

}  // namespace morph::semantics

#endif  // CORE_SEMANTICS_TABLE_H_
