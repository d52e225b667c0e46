#include "execution/interpreter/interpreter.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "absl/strings/str_cat.h"
#include "execution/interpreter/case_bounds.h"
#include "execution/interpreter/choices.h"
#include "execution/interpreter/decoder.h"
#include "execution/interpreter/dispatch.h"
#include "execution/interpreter/draw.h"
#include "execution/interpreter/lone_stage.h"
#include "execution/interpreter/machine.h"
#include "execution/interpreter/other_outputs.h"

namespace morph {
namespace interpreter {
namespace {

using Outputs = std::vector<Output>;

// For all the runs that try other orders of atomics.
constexpr uint64_t kMostStepsForOrders = 4'000'000;
// Rotations alone would not show a result that depends on who comes next to whom.
constexpr uint32_t kShuffledOrders = 4;

// One case, run as often as it takes to learn what depends on a driver's choices.
class Runs {
 public:
  Runs(const TestCase& test_case, const InterpreterOptions& options, Tracer* tracer)
      : case_(test_case),
        options_(options),
        state_{options.freedoms, options.trusts_guards, tracer,
               // Lone stages read their outputs with no check for conflicts.
               tracer == nullptr && !options.counts_blocks &&
                   !std::holds_alternative<LoneStage>(test_case.work)},
        budget_(options.max_steps, options.max_memory) {}

  // The second is whether a traced run would say more of how it ended.
  std::pair<Outcome, bool> Conclude() {
    Outcome outcome;
    bool lacks_origin = false;
    try {
      outcome.outputs = Interpret();
    } catch (Halt& halt) {
      outcome = {halt.kind, std::move(halt.message)};
      outcome.is_data_race = halt.is_data_race;
      outcome.is_decided_by_undefined_value = halt.culprit.has_value();
      outcome.overrun = halt.overrun;
      lacks_origin = halt.culprit && state_.tracer == nullptr;
      if (halt.culprit && !lacks_origin && OriginOf(*halt.culprit) != 0) {
        absl::StrAppend(&outcome.message, "; that value comes from ",
                        state_.tracer->origins().Explain(*halt.culprit));
      }
    }
    outcome.steps = budget_.steps();
    outcome.invocations = budget_.invocations();
    outcome.took_fragile_branch = state_.took_fragile_branch;
    outcome.has_killed = state_.has_killed;
    outcome.has_demoted = state_.has_demoted;
    outcome.has_equal_writes = has_equal_writes_;
    outcome.block_counts.insert(state_.block_counts.begin(), state_.block_counts.end());
    return {std::move(outcome), lacks_origin};
  }

 private:
  Outputs Interpret() {
    const Freedoms any_driver;
    if (!std::has_single_bit(options_.subgroup_size) ||
        options_.subgroup_size < any_driver.smallest_subgroup ||
        options_.subgroup_size > any_driver.largest_subgroup) {
      Unsupported(absl::StrCat("subgroups of ", options_.subgroup_size));
    }
    CheckBounds(case_);
    Origins* const origins = state_.tracer != nullptr ? &state_.tracer->origins() : nullptr;
    programs_.reserve(case_.shaders.size());
    uint32_t device_buffers = 0;
    for (const Resource& resource : case_.resources) {
      device_buffers =
          std::max<uint32_t>(device_buffers, resource.device_address / kDeviceAddressStep);
    }
    for (const Shader& shader : case_.shaders) {
      const bool counts_blocks = options_.counts_blocks && &shader == &case_.shaders.back();
      programs_.push_back(Decode(
          {shader, case_.descriptors, options_.freedoms, origins, device_buffers, counts_blocks},
          budget_));
    }
    const Budget after_decoding = budget_;
    if (std::holds_alternative<Dispatch>(case_.work)) {
      subgroups_ = case_.shaders[0].subgroups;
      // Vulkan has cooperative matrices only in full subgroups.
      subgroups_.is_full |= IsDriver(options_.freedoms) && programs_[0].has_cooperative_matrices;
      state_.freedoms = WithSubgroupControl(options_.freedoms, subgroups_, programs_[0]);
    }
    const Choices usual = {std::clamp(options_.subgroup_size, state_.freedoms.smallest_subgroup,
                                      state_.freedoms.largest_subgroup)};
    LateKnowledge knowledge;
    Outputs outputs = Run(usual, knowledge, budget_);
    if (!std::holds_alternative<Dispatch>(case_.work)) return outputs;
    if (programs_[0].subgroup_user != 0) {
      if (options_.freedoms.arranges_subgroups) TryArrangements(usual, after_decoding, outputs);
    } else if (has_ordered_atomics_) {
      TryOrders(knowledge, after_decoding, outputs);
    }
    return outputs;
  }

  // Runs the case until it learns nothing more. That changes only doubts, so every run takes the
  // same steps, and each has the whole budget.
  Outputs Run(const Choices& choices, LateKnowledge& knowledge, Budget& budget) {
    const Budget at_start = budget;
    while (true) {
      budget = at_start;
      if (state_.tickets != nullptr) *state_.tickets = {};
      const size_t known = knowledge.size();
      Machine machine(case_, programs_, budget, state_, knowledge);
      if (!RunUnlessOrderMatters(choices, machine, knowledge)) continue;
      has_equal_writes_ |= machine.ordering().has_equal_writes;
      has_ordered_atomics_ = machine.ordering().has_ordered_atomics;
      if (knowledge.size() == known) return std::move(machine).Finish();
    }
  }

  // If lockstep may have changed how the run ends, undoes the run, and forbids lockstep.
  bool RunUnlessOrderMatters(const Choices& choices, Machine& machine, LateKnowledge& knowledge) {
    const LateKnowledge known = knowledge;
    const RunState before = state_;
    try {
      RunWork(choices, machine);
      return true;
    } catch (const Halt&) {
      if (!machine.ordering().is_in_lockstep) throw;
    } catch (const OrderMatters&) {  // NOLINT(bugprone-empty-catch): the same follows for both.
    }
    knowledge = known;
    state_ = before;
    state_.allows_lockstep = false;
    return false;
  }

  void RunWork(const Choices& choices, Machine& machine) {
    if (const Dispatch* dispatch = std::get_if<Dispatch>(&case_.work)) {
      RunDispatch(*dispatch, programs_[0], choices, machine);
    } else if (const LoneStage* stage = std::get_if<LoneStage>(&case_.work)) {
      RunLoneStage(*stage, programs_[0], machine);
    } else {
      const bool is_vertex_first = programs_[0].stage == spv::ExecutionModel::Vertex;
      RunDraw(std::get<Draw>(case_.work), programs_[is_vertex_first ? 0 : 1],
              programs_[is_vertex_first ? 1 : 0], machine);
    }
  }

  void RunAndAllowFor(const Choices& choices, Budget budget, const std::string& cause,
                      Outputs& outputs) {
    LateKnowledge knowledge;
    const Outputs others = Run(choices, knowledge, budget);
    for (size_t i = 0; i < outputs.size(); ++i) {
      AllowFor(others[i], options_.explains ? cause : "", outputs[i]);
    }
  }

  void TryArrangements(const Choices& usual, const Budget& budget, Outputs& outputs) {
    const Program& program = programs_[0];
    const std::string cause =
        absl::StrCat("how a driver forms subgroups, at ",
                     DescribeInstruction(Inst(*program.module, program.subgroup_user)));
    for (const Choices& choices :
         SubgroupArrangements(program, state_.freedoms, subgroups_.is_full)) {
      try {
        if (choices != usual) RunAndAllowFor(choices, budget, cause, outputs);
      } catch (Halt& halt) {
        absl::StrAppend(&halt.message, ", with ", choices.Describe());
        throw;
      }
    }
  }

  // If the contended atomics only hand out tickets, replaces the outputs with ones in which only
  // what some order changes is fragile.
  void TryOrders(LateKnowledge& knowledge, const Budget& budget, Outputs& outputs) {
    const auto [x, y, z] = programs_[0].workgroup_size;
    const auto [across, down, deep] = std::get<Dispatch>(case_.work).workgroups;
    const uint32_t size = x * y * z;
    uint64_t cost = budget_.steps();
    for (const Output& output : outputs) cost += output.bytes.size() / 16;
    if (cost * size > kMostStepsForOrders) return;

    Tickets tickets;
    state_.tickets = &tickets;
    try {
      Budget first_budget = budget;
      Outputs in_any_order = Run({}, knowledge, first_budget);
      const uint32_t orders = tickets.spans_workgroups() ? size * across * down * deep : size;
      if (cost * orders > kMostStepsForOrders) return;
      std::string cause = "the order of invocations";
      for (const Output& output : outputs) {
        if (!output.causes.empty()) cause = output.causes.begin()->second;
      }
      for (uint32_t i = 1; i < orders + kShuffledOrders; ++i) {
        const uint32_t shuffle = i < orders ? 0 : i;
        RunAndAllowFor({.invocations = {i % size, shuffle}, .workgroups = {i / size, shuffle}},
                       budget, cause, in_any_order);
      }
      outputs = std::move(in_any_order);
    } catch (const Halt&) {
      // They are not tickets, or an invocation waits for one that now runs later.
      return;
    }
  }

  const TestCase& case_;
  const InterpreterOptions& options_;
  RunState state_;
  Budget budget_;
  std::vector<Program> programs_;
  SubgroupControl subgroups_;
  bool has_ordered_atomics_ = false;
  bool has_equal_writes_ = false;
};

}  // namespace
}  // namespace interpreter

Outcome Interpreter::Run(const TestCase& test_case) {
  if (!options_.explains && !options_.record_values) {
    auto [outcome, lacks_origin] = interpreter::Runs(test_case, options_, nullptr).Conclude();
    if (!lacks_origin) return std::move(outcome);
  }
  interpreter::Tracer tracer;
  Outcome outcome = interpreter::Runs(test_case, options_, &tracer).Conclude().first;
  outcome.uses_undefined_values = tracer.has_seen_undefined_operand();
  if (options_.record_values) outcome.values = tracer.TakeValues();
  return outcome;
}

}  // namespace morph
