#ifndef EXECUTION_INTERPRETER_CASE_BOUNDS_H_
#define EXECUTION_INTERPRETER_CASE_BOUNDS_H_

#include "execution/test_case.h"

namespace morph::interpreter {

// Halts unless the case's shaders suit its work, and its indices, ranges and formats are safe to
// follow. It needs no reflection: whether a binding suits a shader is found out when it is used.
void CheckBounds(const TestCase& test_case);

}  // namespace morph::interpreter

#endif  // EXECUTION_INTERPRETER_CASE_BOUNDS_H_
