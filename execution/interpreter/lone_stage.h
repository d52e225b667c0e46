// Runs a shader with no pipeline around it, one instance after another.

#ifndef EXECUTION_INTERPRETER_LONE_STAGE_H_
#define EXECUTION_INTERPRETER_LONE_STAGE_H_

#include "execution/interpreter/machine.h"
#include "execution/interpreter/program.h"
#include "execution/test_case.h"

namespace morph::interpreter {

void RunLoneStage(const LoneStage& work, const Program& program, Machine& machine);

}  // namespace morph::interpreter

#endif  // EXECUTION_INTERPRETER_LONE_STAGE_H_
