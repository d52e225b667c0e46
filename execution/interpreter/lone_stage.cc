#include "execution/interpreter/lone_stage.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "execution/interpreter/instance.h"
#include "execution/interpreter/invocation.h"
#include "execution/interpreter/scheduler.h"
#include "execution/interpreter/stage_built_ins.h"
#include "execution/ports.h"

namespace morph::interpreter {
namespace {

using spv::ExecutionModel;

const Port* PortOfPayload(const Payload& payload, const Program& program, const LoneStage& work) {
  return FindPort(work, Port::Kind::kPayload,
                  static_cast<uint32_t>(program.variables[payload.variable].storage));
}

// Visits each scalar of a row, built-in or not.
template <typename Visit>
void ForEachScalar(const InterfaceRow& row, const Visit& visit) {
  for (const Varying& varying : row.scalars.varyings) visit(varying.value);
  for (const BuiltInVariable& built_in : row.scalars.built_ins) {
    Value scalar = built_in.value;
    for (uint32_t i = 0; i < built_in.value.count; ++i, ++scalar.slot) visit(scalar);
  }
}

void SetInputs(const Invocation& self, const Instance& instance, uint32_t local_index) {
  const Program& program = *self.program;
  // The invocations of a geometry shader share their primitive.
  const uint32_t owner = instance.index() / program.invocations_per_primitive;
  for (const InterfaceRow& input : program.input_rows) {
    if (input.is_arrayed && input.row >= instance.work().input_vertices) continue;
    const Port::Kind kind = input.is_patch ? Port::Kind::kPatchInput : Port::Kind::kInput;
    for (const Varying& varying : input.scalars.varyings) {
      const Port* port = FindPort(instance.work(), kind, varying.location);
      if (port == nullptr) {
        BadCase(absl::StrCat("there is no input for location ", varying.location));
      }
      PokeScalar(self, input.variable, varying.value,
                 instance.Read(port, owner, input.row, varying.component, varying.value));
    }
    self.budget->Work(input.scalars.varyings.size());
    for (const BuiltInVariable& built_in : input.scalars.built_ins) {
      Value scalar = built_in.value;
      for (uint32_t i = 0; i < built_in.value.count; ++i, ++scalar.slot) {
        PokeScalar(self, input.variable, scalar,
                   StageBuiltIn(built_in, input.row, i, program, instance, local_index));
      }
    }
  }
}

// What all the invocations of the instance start with. `self` is any of them.
void SetPayloadsAndOutputs(const Invocation& self, const Instance& instance) {
  const Program& program = *self.program;
  // A task shader's payload starts undefined.
  for (const Payload& payload : program.payloads) {
    const Port* port = PortOfPayload(payload, program, instance.work());
    if (port != nullptr && program.stage != ExecutionModel::TaskEXT) {
      instance.ReadPayload(self, payload, port);
    }
  }
  for (const InterfaceRow& output : program.output_rows) {
    const uint32_t initializer = program.variables[output.variable].initializer;
    if (initializer == 0) continue;
    ForEachScalar(output, [&](const Value& scalar) {
      PokeScalar(self, output.variable, scalar, self.cells[initializer + scalar.slot]);
    });
  }
}

// Whether a later stage gets that vertex or primitive.
bool IsPassedOn(const InterfaceRow& output, const Program& program, const Instance& instance) {
  switch (program.stage) {
    case ExecutionModel::Geometry:
      return false;
    case ExecutionModel::TessellationControl:
      return !output.is_arrayed || output.row < program.output_vertices;
    case ExecutionModel::MeshEXT:
      return instance.counts && output.row < (*instance.counts)[output.is_per_primitive].bits;
    default:
      return true;
  }
}

void Observe(const Invocation& self, const Instance& instance) {
  const Program& program = *self.program;
  for (const InterfaceRow& output : program.output_rows) {
    if (IsPassedOn(output, program, instance)) instance.WriteOutput(self, output, output.row);
  }
  for (const Payload& payload : program.payloads) {
    const Port* port = PortOfPayload(payload, program, instance.work());
    if (port != nullptr && IsWritable(*port, program.stage)) {
      instance.WritePayload(self, payload, port, 0, 0);
    }
  }
  // To emit or call nothing leaves the counts at 0, as they start.
  if (instance.events != 0) instance.WriteWord(Port::Kind::kCounts, 0, 0, {instance.events});
  for (uint32_t i = 0; instance.counts && i < instance.counts->size(); ++i) {
    instance.WriteWord(Port::Kind::kCounts, 0, i, (*instance.counts)[i]);
  }
}

}  // namespace

void RunLoneStage(const LoneStage& work, const Program& program, Machine& machine) {
  const auto [x, y, z] = program.workgroup_size;
  const uint32_t size = x * y * z;
  Ordering& ordering = machine.ordering();
  ordering.name_of = [&](uint32_t agent) {
    return absl::StrCat(
        program.has_workgroups() ? absl::StrCat("invocation ", (agent - 1) % size, " of ") : "",
        NameOfInstance(program.stage), " ", (agent - 1) / size);
  };
  std::vector<uint32_t> subgroups;
  for (uint32_t placed = 0; placed < size; placed += kLoneSubgroupSize) {
    subgroups.push_back(std::min(kLoneSubgroupSize, size - placed));
  }
  Stage stage(program, machine);
  std::vector<Invocation> invocations(size);
  for (Invocation& invocation : invocations) invocation = Invocation::Of(stage);

  for (uint32_t index = 0; index < work.instances; ++index) {
    Instance instance(work, machine, index);
    stage.set_instance(&instance);
    if (program.has_workgroups()) stage.StartWorkgroup();
    ordering.may_have_acquired = false;
    const uint32_t now = ++ordering.clock;
    const uint32_t first = 1 + index * size;
    for (uint32_t i = 0; i < size; ++i) {
      const uint32_t first_of_subgroup = first + i - i % kLoneSubgroupSize;
      invocations[i].Restart(
          {.id = first + i,
           .first_of_workgroup = first,
           .first_of_subgroup = first_of_subgroup,
           .last_of_subgroup = first_of_subgroup + subgroups[i / kLoneSubgroupSize] - 1,
           .now = now,
           .workgroup_barrier = {now, now, now}});
      SetInputs(invocations[i], instance, i);
    }
    SetPayloadsAndOutputs(invocations[0], instance);
    RunToEnd(absl::MakeSpan(invocations), kLoneSubgroupSize, subgroups);
    Observe(invocations[0], instance);
    const auto fragile = std::ranges::find_if(invocations, &Invocation::is_fragile);
    if (fragile != invocations.end()) {
      ordering.cause = fragile->fragile_origin;
      instance.DoubtOutputs();
      ordering.cause = 0;
    }
    stage.set_instance(nullptr);
  }
}

}  // namespace morph::interpreter
