// Links a probe, which is a small module of its own, into a program.

#ifndef TRANSFORMATIONS_PROBES_LINKER_H_
#define TRANSFORMATIONS_PROBES_LINKER_H_

#include "core/context.h"
#include "core/ir/module.h"
#include "core/verdict.h"

namespace morph {

// That LinkProbe can be called. Both must be valid, and the result may still not be.
Verdict CheckLinkable(const Context& program, const Module& probe);

// The code of the probe's entry point goes at the end of the program's, and its other functions
// after the program's. They share equal types and constants, built-ins and bound resources.
void LinkProbe(Context& program, const Module& probe);

}  // namespace morph

#endif  // TRANSFORMATIONS_PROBES_LINKER_H_
