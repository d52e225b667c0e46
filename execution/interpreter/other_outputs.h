// Combines the outputs of runs that differ in a choice that is the driver's.

#ifndef EXECUTION_INTERPRETER_OTHER_OUTPUTS_H_
#define EXECUTION_INTERPRETER_OTHER_OUTPUTS_H_

#include "execution/outcome.h"

namespace morph::interpreter {

// Makes `output` allow for a driver that gives `other`, with a wider tolerance or by being fragile.
void Admit(const Output& other, Output& output);

}  // namespace morph::interpreter

#endif  // EXECUTION_INTERPRETER_OTHER_OUTPUTS_H_
