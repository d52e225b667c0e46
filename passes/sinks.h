// Connects a value to where a compiler cannot just delete it.

#ifndef PASSES_SINKS_H_
#define PASSES_SINKS_H_

#include "absl/functional/function_ref.h"
#include "passes/services.h"

namespace morph {

// Whether the instruction seems to bear on what the shader does. It looks only a short way ahead.
bool Matters(const Context& context, Inst inst);

// A scalar or vector operand that matters and may be replaced, of `first` or an instruction soon
// after it, or null.
Use PickSink(PassRun& run, Inst first, absl::FunctionRef<bool(Use)> fits);

// Makes the operand depend on the value, without changing behaviour. That keeps the value alive,
// but a wrong one changes nothing: only a known value can be checked, as add_known_chains does.
bool Connect(PassRun& run, Inst value, Use sink);

// Stores the value to an output, a buffer or shared memory, in a dead block that is added if
// `point` is not in one.
bool StoreInDeadCode(PassRun& run, Inst value, Inst point);

}  // namespace morph

#endif  // PASSES_SINKS_H_
