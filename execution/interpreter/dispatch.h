// Runs a compute shader's workgroups, one after another.

#ifndef EXECUTION_INTERPRETER_DISPATCH_H_
#define EXECUTION_INTERPRETER_DISPATCH_H_

#include "execution/interpreter/choices.h"
#include "execution/interpreter/machine.h"
#include "execution/interpreter/program.h"
#include "execution/test_case.h"

namespace morph::interpreter {

void RunDispatch(const Dispatch& dispatch, const Program& program, const Choices& choices,
                 Machine& machine);

}  // namespace morph::interpreter

#endif  // EXECUTION_INTERPRETER_DISPATCH_H_
