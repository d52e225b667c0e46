// Rules about adding a call.

#ifndef CORE_RULES_CALLS_H_
#define CORE_RULES_CALLS_H_

#include "absl/types/span.h"
#include "core/context.h"
#include "core/ir/module.h"
#include "core/verdict.h"

namespace morph {

// That the function may be called, with these. They need not be part of the module yet.
Verdict CheckArguments(const Context& context, Function callee, absl::Span<const Inst> arguments);

// Whether the pointers among them are distinct Function pointers. A callee may assume that its
// parameters alias neither each other nor a global.
bool PointToDistinctLocals(const Module& module, absl::Span<const Inst> arguments);

// Of an OpEntryPoint, or a conditional one. A null entry point has the stage Max.
spv::ExecutionModel StageOf(Inst entry_point);
Function FunctionOf(Inst entry_point);

// Whether an instruction may run in the stage of that entry point. This is an allow-list.
bool StageAllows(Inst entry_point, Inst inst);

// That live code may pass it to a livesafe function before `point`.
Verdict CheckLiveArgument(const Context& context, Inst argument, Inst point);

// All about a call before `point` but its arguments: that it makes no cycle, that all that leads to
// the caller may run all that the callee leads to, and that it changes nothing observable.
Verdict CheckNewCall(const Context& context, Inst point, Function callee);

// From SPIR-V 1.4, lists what the callee uses in every entry point that a call is about to lead to
// it.
void ExtendInterfacesForCall(Context& context, Function caller, Function callee);

}  // namespace morph

#endif  // CORE_RULES_CALLS_H_
