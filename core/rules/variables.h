// Rules about adding a variable.

#ifndef CORE_RULES_VARIABLES_H_
#define CORE_RULES_VARIABLES_H_

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "core/context.h"
#include "core/ir/module.h"
#include "core/verdict.h"

namespace morph {

// That the module can take one more variable of that class: in the function, or else as a global.
Verdict CheckRoomForVariable(const Context& context, spv::StorageClass storage, Function function);

// That the function may keep a value in a Private variable.
Verdict CheckMayUseAGlobal(const Context& context, Function function);

// Whether the function, or one that leads to it, passes the test.
bool RunsUnder(const Context& context, Function function, absl::FunctionRef<bool(Function)> test);

// Whether the function, or one that leads to it, promises the compiler to write no global.
bool RunsUnderAPromiseOfPurity(const Context& context, Function function);

// A Function or Private variable that a step adds for its own use, as its message describes it. It
// has the first pointer type that fits.
struct ScratchVariable {
  Verdict Check(const Context& context) const;
  Inst Add(Context& context) const;

  Id id;
  uint32_t storage_class;
  Id initializer;
  Type pointee;
  // The function that uses it.
  Function function;
};

}  // namespace morph

#endif  // CORE_RULES_VARIABLES_H_
