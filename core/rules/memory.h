// Rules about variables and accesses to memory.

#ifndef CORE_RULES_MEMORY_H_
#define CORE_RULES_MEMORY_H_

#include "core/context.h"
#include "core/ir/module.h"
#include "core/verdict.h"

namespace morph {

// That a Function, Private or Workgroup variable may have this pointer type.
Verdict CheckVariableType(const Context& context, Type pointer);

// That it is a constant with which such a variable may start.
Verdict CheckInitializer(Inst initializer, Type pointer);

// That it is a real pointer, which an instruction before `point` may use.
Verdict CheckPointer(const Context& context, Inst pointer, Inst point);

// That a new access before `point` is valid and changes nothing observable. They include
// CheckPointer.
Verdict CheckLoad(const Context& context, Inst pointer, Inst point);
Verdict CheckStore(const Context& context, Inst pointer, Inst value, Inst point);

// What CheckStore asks of the pointer wherever the store is, and whatever it stores.
Verdict CheckWritable(const Context& context, Inst pointer, Inst point);

// What making such an access atomic adds.
Verdict CheckAtomic(const Context& context, Inst pointer, Inst scope, Inst semantics, Inst point);

}  // namespace morph

#endif  // CORE_RULES_MEMORY_H_
