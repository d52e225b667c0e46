#ifndef EXECUTION_INTERPRETER_CASE_CHECK_H_
#define EXECUTION_INTERPRETER_CASE_CHECK_H_

#include "execution/test_case.h"

namespace morph::interpreter {

// Halts unless the case's shaders suit its work, and its indices, ranges and formats make sense.
void CheckCase(const TestCase& test_case);

}  // namespace morph::interpreter

#endif  // EXECUTION_INTERPRETER_CASE_CHECK_H_
