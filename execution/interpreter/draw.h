// Runs a draw: its vertices, and then each triangle's fragments, a quad at a time.

#ifndef EXECUTION_INTERPRETER_DRAW_H_
#define EXECUTION_INTERPRETER_DRAW_H_

#include "execution/interpreter/machine.h"
#include "execution/interpreter/program.h"
#include "execution/test_case.h"

namespace morph::interpreter {

void RunDraw(const Draw& draw, const Program& vertex_program, const Program& fragment_program,
             Machine& machine);

}  // namespace morph::interpreter

#endif  // EXECUTION_INTERPRETER_DRAW_H_
