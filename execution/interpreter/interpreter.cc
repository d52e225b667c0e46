#include "execution/interpreter/interpreter.h"

#include <bit>
#include <cstdint>
#include <utility>
#include <variant>
#include <vector>

#include "absl/strings/str_cat.h"
#include "execution/interpreter/case_bounds.h"
#include "execution/interpreter/decoder.h"
#include "execution/interpreter/dispatch.h"
#include "execution/interpreter/draw.h"
#include "execution/interpreter/machine.h"
#include "execution/interpreter/other_outputs.h"

namespace morph {
namespace interpreter {
namespace {

constexpr uint32_t kSmallestSubgroup = 4;
constexpr uint32_t kLargestSubgroup = 128;

// Runs the case until it learns of no more contended atomics. That changes only doubts, so every
// run takes the same steps, and each has the whole budget.
std::vector<Output> RunCase(const TestCase& test_case, const std::vector<Program>& programs,
                            uint32_t subgroup_size, Budget& budget) {
  const Budget at_start = budget;
  Contention contention;
  while (true) {
    budget = at_start;
    const size_t known = contention.size();
    Machine machine(test_case, programs, budget, contention);
    if (const Dispatch* dispatch = std::get_if<Dispatch>(&test_case.work)) {
      RunDispatch(*dispatch, programs[0], subgroup_size, machine);
    } else {
      const bool is_vertex_first = programs[0].stage == spv::ExecutionModel::Vertex;
      RunDraw(std::get<Draw>(test_case.work), programs[is_vertex_first ? 0 : 1],
              programs[is_vertex_first ? 1 : 0], machine);
    }
    if (contention.size() == known) return std::move(machine).Finish();
  }
}

std::vector<Output> Interpret(const TestCase& test_case, uint32_t subgroup_size, Budget& budget) {
  if (!std::has_single_bit(subgroup_size) || subgroup_size < kSmallestSubgroup ||
      subgroup_size > kLargestSubgroup) {
    Unsupported(absl::StrCat("subgroups of ", subgroup_size));
  }
  CheckBounds(test_case);
  std::vector<Program> programs;
  programs.reserve(test_case.shaders.size());
  for (const Shader& shader : test_case.shaders) {
    programs.push_back(Decode(shader, test_case.descriptors, budget));
  }
  const Budget after_decoding = budget;
  std::vector<Output> outputs = RunCase(test_case, programs, subgroup_size, budget);
  if (programs[0].stage != spv::ExecutionModel::GLCompute || !DependsOnSubgroupSize(programs[0])) {
    return outputs;
  }
  for (uint32_t size = kSmallestSubgroup; size <= kLargestSubgroup; size *= 2) {
    if (size == subgroup_size) continue;
    try {
      Budget its_budget = after_decoding;
      const std::vector<Output> others = RunCase(test_case, programs, size, its_budget);
      for (size_t i = 0; i < outputs.size(); ++i) Admit(others[i], outputs[i]);
    } catch (Halt& halt) {
      absl::StrAppend(&halt.message, ", with subgroups of ", size);
      throw;
    }
  }
  return outputs;
}

}  // namespace
}  // namespace interpreter

Outcome Interpreter::Run(const TestCase& test_case) {
  interpreter::Budget budget(options_.max_steps, options_.max_memory);
  Outcome outcome;
  try {
    outcome.outputs = interpreter::Interpret(test_case, options_.subgroup_size, budget);
  } catch (interpreter::Halt& halt) {
    outcome.kind = halt.kind;
    outcome.message = std::move(halt.message);
  }
  outcome.steps = budget.steps();
  return outcome;
}

}  // namespace morph
