#include "execution/interpreter/scheduler.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/strings/str_cat.h"
#include "execution/interpreter/lockstep.h"
#include "execution/interpreter/machine.h"

namespace morph::interpreter {
namespace {

// The waiting invocations that are least far along.
struct Rearmost {
  explicit Rearmost(absl::Span<Invocation> invocations, size_t size) : lanes(size) {
    Progress least;
    for (size_t i = 0; i < invocations.size(); ++i) {
      Invocation& invocation = invocations[i];
      doubts |= FragileIf(invocation.fragile_region != nullptr || invocation.is_fragile);
      if (invocation.waiting_at == nullptr) continue;
      Progress progress = ProgressOf(invocation, *invocation.waiting_at);
      if (first == nullptr || progress < least) {
        std::fill_n(lanes.begin(), i, nullptr);
        first = &invocation;
        least = std::move(progress);
      } else if (progress != least) {
        continue;
      }
      lanes[i] = &invocation;
    }
    // Without maximal reconvergence, only control flow that is uniform has a known set of lanes.
    for (size_t i = 0; first != nullptr && i < invocations.size(); ++i) {
      is_converged &= lanes[i] != nullptr ? lanes[i]->path == first->path
                                          : first->program->reconverges_maximally;
    }
  }

  void Resume() const {
    const Instruction& op = *first->waiting_at;
    Tracer* const tracer = first->stage->machine().state().tracer;
    if (tracer != nullptr) tracer->Before(op, *first);
    try {
      op.run_together(op, {lanes, is_converged, doubts});
    } catch (Halt& halt) {
      absl::StrAppend(&halt.message, ", ", first->Place(op));
      throw;
    }
    for (Invocation* lane : lanes) {
      if (lane == nullptr) continue;
      lane->next = std::exchange(lane->waiting_at, nullptr) + 1;
      if (tracer != nullptr) tracer->After(op, *lane);
    }
  }

  absl::InlinedVector<Invocation*, 32> lanes;
  Invocation* first = nullptr;
  bool is_converged = true;
  Doubts doubts = 0;
};

// Until it has ended or needs the rest of the workgroup.
void RunSubgroup(absl::Span<Invocation> subgroup, uint32_t size) {
  while (true) {
    bool needs_subgroup = false;
    for (Invocation& invocation : subgroup) {
      invocation.Run();
      needs_subgroup |=
          invocation.waiting_at != nullptr && invocation.waiting_at->scope != Scope::kWorkgroup;
    }
    if (!needs_subgroup) return;
    const Rearmost rearmost(subgroup, size);
    if (rearmost.first->waiting_at->scope == Scope::kWorkgroup) return;
    rearmost.Resume();
    AdvanceInLockstep(subgroup);
  }
}

}  // namespace

void RunToEnd(absl::Span<Invocation> invocations, uint32_t subgroup_size,
              absl::Span<const uint32_t> subgroups) {
  while (true) {
    AdvanceInLockstep(invocations);
    if (subgroups.empty()) RunSubgroup(invocations, subgroup_size);
    for (size_t first = 0; uint32_t count : subgroups) {
      RunSubgroup(invocations.subspan(first, count), subgroup_size);
      first += count;
    }
    const Rearmost rearmost(invocations, invocations.size());
    if (rearmost.first == nullptr) return;
    for (size_t i = 0; i < invocations.size(); ++i) {
      if (rearmost.lanes[i] != nullptr) continue;
      const Ordering& ordering = invocations[i].stage->machine().ordering();
      UndefinedBehaviour(
          absl::StrCat("a divergent barrier, which ", ordering.name_of(invocations[i].agent.id),
                       " does not reach, ", rearmost.first->Place(*rearmost.first->waiting_at)));
    }
    rearmost.Resume();
  }
}

}  // namespace morph::interpreter
