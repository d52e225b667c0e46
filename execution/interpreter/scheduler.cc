#include "execution/interpreter/scheduler.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/strings/str_cat.h"
#include "execution/interpreter/machine.h"

namespace morph::interpreter {
namespace {

// The calls and loop iterations that a waiting invocation is in, outermost first, and then its
// instruction. Equal progress means the same dynamic instance of that instruction.
using Progress = absl::InlinedVector<uint64_t, 12>;

void AppendPlace(const Instruction& op, const Invocation& invocation, Progress& progress) {
  const Program& program = *invocation.program;
  const auto start = static_cast<ptrdiff_t>(progress.size());
  // A loop comes before the first instruction of its header.
  progress.push_back(2 * static_cast<uint64_t>(&op - program.code.data()) + 1);
  for (uint32_t loop = op.loop; loop != 0; loop = program.loops[loop].parent) {
    progress.push_back(invocation.cells[program.loops[loop].counter].bits);
    progress.push_back(2 * uint64_t{program.loops[loop].header});
  }
  std::reverse(progress.begin() + start, progress.end());
}

Progress ProgressOf(const Invocation& invocation) {
  Progress progress;
  for (const Instruction* call : invocation.calls) AppendPlace(*call, invocation, progress);
  AppendPlace(*invocation.waiting_at, invocation, progress);
  return progress;
}

// The waiting invocations that are least far along.
struct Rearmost {
  explicit Rearmost(absl::Span<Invocation> invocations, size_t size) : lanes(size) {
    Progress least;
    for (size_t i = 0; i < invocations.size(); ++i) {
      Invocation& invocation = invocations[i];
      doubts |= FragileIf(invocation.fragile_region != nullptr || invocation.is_fragile);
      if (invocation.waiting_at == nullptr) continue;
      Progress progress = ProgressOf(invocation);
      if (first != nullptr && progress != least) is_converged = false;
      if (first == nullptr || progress < least) {
        std::fill_n(lanes.begin(), i, nullptr);
        first = &invocation;
        least = std::move(progress);
      } else if (progress != least) {
        continue;
      }
      lanes[i] = &invocation;
    }
  }

  void Resume() const {
    const Instruction& op = *first->waiting_at;
    try {
      op.run_together(op, {lanes, is_converged, doubts});
    } catch (Halt& halt) {
      absl::StrAppend(&halt.message, ", ", first->Place(op));
      throw;
    }
    for (Invocation* lane : lanes) {
      if (lane != nullptr) lane->next = std::exchange(lane->waiting_at, nullptr) + 1;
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
  }
}

}  // namespace

void RunToEnd(absl::Span<Invocation> invocations, uint32_t subgroup_size) {
  while (true) {
    for (size_t first = 0; first < invocations.size(); first += subgroup_size) {
      RunSubgroup(invocations.subspan(first, subgroup_size), subgroup_size);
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
