// What running an instruction does besides giving its result. This is an allow-list: an instruction
// that it does not know may do anything, and nothing may move, copy or rewrite it.

#ifndef CORE_ANALYSIS_EFFECTS_H_
#define CORE_ANALYSIS_EFFECTS_H_

#include "core/ir/module.h"

namespace morph {

struct Effects {
  // Its result depends only on its operands.
  bool is_pure() const { return !reads && !writes && !is_convergent; }
  // It may also run where it did not run before.
  bool is_speculatable() const { return is_pure() && !may_trap; }

  // Memory or an image.
  bool reads = false;
  // The same, or it does anything else that can be observed.
  bool writes = false;
  // It depends on which other invocations run it too: a barrier, a derivative, a group operation.
  bool is_convergent = false;
  // Some operands give it undefined behaviour.
  bool may_trap = false;
  // It is not classified, so all of the above are set.
  bool is_opaque = false;
};

// A call has all effects but is not opaque: its callee is not looked into. Labels, phis, variables,
// branches, merge instructions and debug information have none, but cannot be moved freely either.
Effects EffectsOf(Inst inst);

}  // namespace morph

#endif  // CORE_ANALYSIS_EFFECTS_H_
