// Combines the outputs of runs that differ in a choice that is the driver's.

#ifndef EXECUTION_INTERPRETER_OTHER_OUTPUTS_H_
#define EXECUTION_INTERPRETER_OTHER_OUTPUTS_H_

#include <string_view>

#include "execution/outcome.h"

namespace morph::interpreter {

// Makes `output` allow for a driver that gives `other`, with a wider tolerance or by being fragile.
// The cause is given for the first byte that it makes fragile, unless it is empty.
void AllowFor(const Output& other, std::string_view cause, Output& output);

}  // namespace morph::interpreter

#endif  // EXECUTION_INTERPRETER_OTHER_OUTPUTS_H_
