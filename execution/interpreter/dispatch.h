// Runs a compute shader's workgroups, one after another.

#ifndef EXECUTION_INTERPRETER_DISPATCH_H_
#define EXECUTION_INTERPRETER_DISPATCH_H_

#include <cstdint>

#include "execution/interpreter/machine.h"
#include "execution/interpreter/program.h"
#include "execution/test_case.h"

namespace morph::interpreter {

void RunDispatch(const Dispatch& dispatch, const Program& program, uint32_t subgroup_size,
                 Machine& machine);

// Whether it has subgroup instructions or reads subgroup built-ins.
bool DependsOnSubgroupSize(const Program& program);

}  // namespace morph::interpreter

#endif  // EXECUTION_INTERPRETER_DISPATCH_H_
