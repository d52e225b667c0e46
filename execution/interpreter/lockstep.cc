#include "execution/interpreter/lockstep.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "absl/container/inlined_vector.h"

namespace morph::interpreter {
namespace {

// With fewer, a wave costs more than it saves.
constexpr uint32_t kFewestLanes = 4;
constexpr size_t kMostLanes = Wave::kMostLanes;
// The registers of a wave should stay in the processor's cache.
constexpr uint64_t kMostRegisterBytes = 512 << 10;

class Lockstep {
 public:
  explicit Lockstep(absl::Span<Invocation> invocations) : invocations_(invocations) {}

  void Run() {
    Regroup(Mask(invocations_.size()));
    while (!waiting_.empty()) {
      const Waiting rearmost = waiting_.back();
      waiting_.pop_back();
      Gather(rearmost.lanes);
      RunWave(rearmost.next);
    }
  }

 private:
  // Those that are furthest behind run first, and so catch up with the others.
  struct Waiting {
    bool IsBehind(const Waiting& other) const {
      return calls != other.calls ? calls > other.calls : next < other.next;
    }

    size_t calls;
    const Instruction* next;
    // A bit for each invocation.
    uint64_t lanes;
  };

  void Gather(uint64_t lanes) {
    if (lanes == gathered_) return;
    gathered_ = lanes;
    size_t size = 0;
    for (; lanes != 0; lanes &= lanes - 1, ++size) {
      lanes_[size] = &invocations_[std::countr_zero(lanes)];
      registers_[size] = lanes_[size]->cells;
    }
    wave_ = {{lanes_.data(), size}, {registers_.data(), size}};
  }

  // Up to and including the next jump.
  void RunWave(const Instruction* op) {
    Budget& budget = *lanes_[0]->budget;
    for (; op->run.for_wave != nullptr; ++op) {
      budget.Step(wave_.lanes.size());
      op->run.for_wave(*op, wave_);
      if (!op->run.jumps) continue;
      const Instruction* const next = lanes_[0]->next;
      bool is_together = true;
      for (const Invocation* lane : wave_.lanes) is_together &= lane->next == next;
      return is_together ? Wait(*lanes_[0], gathered_) : Regroup(gathered_);
    }
    for (Invocation* lane : wave_.lanes) lane->next = op;
  }

  void Regroup(uint64_t lanes) {
    while (lanes != 0) {
      const Invocation& first = invocations_[std::countr_zero(lanes)];
      uint64_t together = 0;
      for (uint64_t rest = lanes; rest != 0; rest &= rest - 1) {
        const int lane = std::countr_zero(rest);
        together |= uint64_t{invocations_[lane].next == first.next} << lane;
      }
      Wait(first, together);
      lanes &= ~together;
    }
  }

  void Wait(const Invocation& first, uint64_t lanes) {
    if (first.next == nullptr) return;
    const Waiting wave = {first.calls.size(), first.next, lanes};
    auto place = waiting_.end();
    while (place != waiting_.begin() && !wave.IsBehind(place[-1])) {
      if ((--place)->next == wave.next) {
        place->lanes |= lanes;
        return;
      }
    }
    if (place == waiting_.end()) return waiting_.push_back(wave);
    waiting_.insert(place, wave);
  }

  absl::Span<Invocation> invocations_;
  // The rearmost comes last.
  absl::InlinedVector<Waiting, kMostLanes> waiting_;
  uint64_t gathered_ = 0;
  std::array<Invocation*, kMostLanes> lanes_;
  std::array<Cell*, kMostLanes> registers_;
  Wave wave_;
};

}  // namespace

uint32_t LanesForLockstep(Stage& stage, uint32_t invocations) {
  const uint64_t fitting = kMostRegisterBytes / (stage.program().registers.size() * sizeof(Cell));
  const auto lanes = std::min<uint64_t>({invocations, kMostLanes, fitting});
  if (lanes < kFewestLanes || !stage.machine().state().allows_lockstep) return 1;
  // Their registers may exhaust the budget where one set would not.
  stage.machine().ordering().is_in_lockstep = true;
  return lanes;
}

void AdvanceInLockstep(absl::Span<Invocation> invocations) {
  if (invocations.size() < kFewestLanes) return;
  Machine& machine = invocations[0].stage->machine();
  if (!machine.state().allows_lockstep) return;
  machine.ordering().is_in_lockstep = true;
  for (size_t first = 0; first < invocations.size(); first += kMostLanes) {
    Lockstep(invocations.subspan(first, kMostLanes)).Run();
  }
}

}  // namespace morph::interpreter
