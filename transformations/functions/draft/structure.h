// The forms of structured control flow that front ends emit, and that are certainly valid.

#ifndef TRANSFORMATIONS_FUNCTIONS_DRAFT_STRUCTURE_H_
#define TRANSFORMATIONS_FUNCTIONS_DRAFT_STRUCTURE_H_

#include "core/analysis/control_flow.h"
#include "core/ir/module.h"

namespace morph {

// This is an allow-list. It implies that the only edges that go back in the layout are one for each
// loop, from a block whose only other successor is the merge block. Merge instructions and
// terminators must have labels where they take them.
bool HasPlainStructure(const ControlFlow& flow, Function function);

}  // namespace morph

#endif  // TRANSFORMATIONS_FUNCTIONS_DRAFT_STRUCTURE_H_
