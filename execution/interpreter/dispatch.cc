#include "execution/interpreter/dispatch.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "execution/interpreter/invocation.h"
#include "execution/interpreter/lockstep.h"
#include "execution/interpreter/scheduler.h"

namespace morph::interpreter {
namespace {

using spv::BuiltIn;
using Extent = std::array<uint32_t, 3>;
using Words = std::array<uint32_t, 4>;

uint32_t Volume(const Extent& extent) { return extent[0] * extent[1] * extent[2]; }

Extent Coordinates(uint32_t index, const Extent& extent) {
  return {index % extent[0], index / extent[0] % extent[1], index / extent[0] / extent[1]};
}

Words ToWords(const Extent& extent) { return {extent[0], extent[1], extent[2]}; }

Words LaneMask(uint32_t first, uint32_t end) {
  Words mask = {};
  for (uint32_t lane = first; lane < end; ++lane) mask[lane / 32] |= 1u << lane % 32;
  return mask;
}

// Where an invocation sits in its workgroup.
struct WorkgroupPosition {
  uint32_t local_index;
  uint32_t subgroup;
  uint32_t lane;
};

std::optional<Words> SubgroupBuiltIn(BuiltIn kind, const WorkgroupPosition& position,
                                     uint32_t subgroups, uint32_t size) {
  const uint32_t lane = position.lane;
  switch (kind) {
    case BuiltIn::SubgroupSize:
      return Words{size};
    case BuiltIn::NumSubgroups:
      return Words{subgroups};
    case BuiltIn::SubgroupId:
      return Words{position.subgroup};
    case BuiltIn::SubgroupLocalInvocationId:
      return Words{lane};
    case BuiltIn::SubgroupEqMask:
      return LaneMask(lane, lane + 1);
    case BuiltIn::SubgroupGeMask:
      return LaneMask(lane, size);
    case BuiltIn::SubgroupGtMask:
      return LaneMask(lane + 1, size);
    case BuiltIn::SubgroupLeMask:
      return LaneMask(0, lane + 1);
    case BuiltIn::SubgroupLtMask:
      return LaneMask(0, lane);
    default:
      return std::nullopt;
  }
}

// Workgroups and invocations are numbered in the order in which they run.
struct Grid {
  Grid(const Dispatch& dispatch, const Program& program, const Choices& choices)
      : workgroups(dispatch.workgroups),
        workgroup_size(program.workgroup_size),
        subgroup_size(choices.subgroup_size),
        subgroups(choices.Subgroups(workgroup_size)) {
    if (choices.workgroups != Order()) workgroup_order = choices.workgroups.Of(Volume(workgroups));
    const std::vector<uint32_t> order = choices.invocations.Of(Volume(workgroup_size));
    for (uint32_t subgroup = 0; subgroup < subgroups.size(); ++subgroup) {
      for (uint32_t lane = 0; lane < subgroups[subgroup]; ++lane) {
        positions.push_back({order[positions.size()], subgroup, lane});
      }
    }
  }

  Extent WorkgroupId(uint32_t workgroup) const {
    return Coordinates(workgroup_order.empty() ? workgroup : workgroup_order[workgroup],
                       workgroups);
  }

  Words ValueOf(BuiltIn kind, uint32_t workgroup, const WorkgroupPosition& position) const {
    const uint32_t index = position.local_index;
    switch (kind) {
      case BuiltIn::NumWorkgroups:
        return ToWords(workgroups);
      case BuiltIn::WorkgroupSize:
        return ToWords(workgroup_size);
      case BuiltIn::WorkgroupId:
        return ToWords(WorkgroupId(workgroup));
      case BuiltIn::LocalInvocationId:
        return ToWords(Coordinates(index, workgroup_size));
      case BuiltIn::LocalInvocationIndex:
        return {index};
      case BuiltIn::GlobalInvocationId: {
        const Extent group = WorkgroupId(workgroup);
        Words id = ToWords(Coordinates(index, workgroup_size));
        for (size_t i = 0; i < group.size(); ++i) id[i] += group[i] * workgroup_size[i];
        return id;
      }
      case BuiltIn::DeviceIndex:
        return {};
      default:
        if (auto words = SubgroupBuiltIn(kind, position, subgroups.size(), subgroup_size)) {
          return *words;
        }
        Unsupported(absl::StrCat("the built-in ", spv::BuiltInToString(kind)));
    }
  }

  void Start(Invocation& invocation, uint32_t workgroup, uint32_t index, uint32_t now) const {
    const uint32_t first = 1 + workgroup * Volume(workgroup_size);
    const WorkgroupPosition& position = positions[index];
    const uint32_t first_of_subgroup = first + index - position.lane;
    invocation.Restart({.id = first + index,
                        .first_of_workgroup = first,
                        .first_of_subgroup = first_of_subgroup,
                        .last_of_subgroup = first_of_subgroup + subgroups[position.subgroup] - 1,
                        .now = now,
                        .workgroup_barrier = {now, now, now}});
    for (const auto& [kind, value] : invocation.program->inputs.built_ins) {
      const Words words = ValueOf(kind, workgroup, position);
      for (uint32_t i = 0; i < std::min<size_t>(value.count, words.size()); ++i) {
        invocation[value][i] = {words[i]};
      }
    }
  }

  std::string NameOf(uint32_t agent) const {
    const uint32_t size = Volume(workgroup_size);
    const Extent local = Coordinates(positions[(agent - 1) % size].local_index, workgroup_size);
    return absl::StrCat("invocation (", absl::StrJoin(local, ", "), ") of workgroup (",
                        absl::StrJoin(WorkgroupId((agent - 1) / size), ", "), ")");
  }

  Extent workgroups;
  Extent workgroup_size;
  uint32_t subgroup_size;
  // The number of invocations in each.
  std::vector<uint32_t> subgroups;
  std::vector<WorkgroupPosition> positions;
  // Empty for the plain order.
  std::vector<uint32_t> workgroup_order;
};

}  // namespace

void RunDispatch(const Dispatch& dispatch, const Program& program, const Choices& choices,
                 Machine& machine) {
  const uint32_t size = Volume(program.workgroup_size);
  double total = size;
  for (uint32_t count : dispatch.workgroups) total *= count;
  if (total > std::numeric_limits<int32_t>::max()) Unsupported("dispatches of 2^31 invocations");
  const Grid grid(dispatch, program, choices);

  Ordering& ordering = machine.ordering();
  ordering.name_of = [&grid](uint32_t agent) { return grid.NameOf(agent); };
  Stage stage(program, machine);
  // Invocations that never wait for one another can use the same registers in turn.
  std::vector<Invocation> invocations(
      program.has_group_instructions ? size : LanesForLockstep(stage, size));
  for (Invocation& invocation : invocations) invocation = Invocation::Of(stage);

  for (uint32_t workgroup = 0; workgroup < Volume(grid.workgroups); ++workgroup) {
    stage.StartWorkgroup();
    ordering.may_have_acquired = false;
    const uint32_t now = ++ordering.clock;
    if (program.has_group_instructions) {
      for (uint32_t i = 0; i < size; ++i) grid.Start(invocations[i], workgroup, i, now);
      RunToEnd(absl::MakeSpan(invocations), grid.subgroup_size, grid.subgroups);
      continue;
    }
    for (uint32_t i = 0; i < size;) {
      const absl::Span<Invocation> lanes = absl::MakeSpan(invocations).subspan(0, size - i);
      for (Invocation& lane : lanes) grid.Start(lane, workgroup, i++, now);
      AdvanceInLockstep(lanes);
      for (Invocation& lane : lanes) lane.Run();
    }
  }
}

}  // namespace morph::interpreter
