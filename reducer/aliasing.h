// SPIR-V lets a compiler assume that two variables or pointer parameters are different memory,
// unless both are decorated Aliased. Neither the validator nor the interpreter checks that, so the
// reducer must not make a module that breaks the rule.

#ifndef REDUCER_ALIASING_H_
#define REDUCER_ALIASING_H_

#include "core/ir/module.h"

namespace morph {

// Whether two such declarations may be the same memory: two arguments of a call, an argument and a
// global that the callee names, or two buffers on one binding. It ignores which parts are accessed.
bool MayAliasUndeclared(const Module& module);

}  // namespace morph

#endif  // REDUCER_ALIASING_H_
