// Makes values that equal a constant or another value, and puts them to use.

#ifndef PASSES_EQUAL_VALUES_H_
#define PASSES_EQUAL_VALUES_H_

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "core/engine/pass.h"
#include "core/ir/module.h"

namespace morph {

// Visits a few operands that pass the test, each of them a relevant constant that may be replaced.
void AtSomeConstantUses(PassRun& run, absl::FunctionRef<bool(Use)> matches,
                        absl::FunctionRef<void(Use)> visit);

// A scalar or vector constant with these bits in its components, or null.
Inst ConstantWithBits(PassRun& run, Type type, absl::Span<const uint64_t> bits);

// The result of an equation_instruction step, or null.
Inst AddEquation(PassRun& run, Inst point, Op opcode, absl::Span<const Inst> operands);

bool UseSynonym(PassRun& run, Use use, Inst synonym);
// The same for a constant that is equal, but perhaps not yet known to be.
bool UseEqualConstant(PassRun& run, Use use, Inst constant);

}  // namespace morph

#endif  // PASSES_EQUAL_VALUES_H_
