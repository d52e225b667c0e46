// Runs a vertex shader on a draw's vertices.

#ifndef EXECUTION_INTERPRETER_VERTEX_STAGE_H_
#define EXECUTION_INTERPRETER_VERTEX_STAGE_H_

#include <cstdint>
#include <vector>

#include "execution/interpreter/cell.h"
#include "execution/interpreter/machine.h"
#include "execution/interpreter/program.h"
#include "execution/interpreter/rasterizer.h"
#include "execution/test_case.h"

namespace morph::interpreter {

struct Vertex {
  Corner corner;
  // Whether a driver may put it somewhere else altogether.
  bool is_fragile;
  // One for each of the fragment shader's varyings.
  std::vector<Cell> varyings;
};

// Vertex N of the draw is agent N + 1. Those left over from the last triangle are not run.
std::vector<Vertex> ShadeVertices(const Draw& draw, const Program& program,
                                  const std::vector<Varying>& fragment_inputs, Machine& machine);

// An invocation that is a workgroup by itself.
inline Agent LoneAgent(uint32_t id) { return {id, id, id, id}; }

}  // namespace morph::interpreter

#endif  // EXECUTION_INTERPRETER_VERTEX_STAGE_H_
