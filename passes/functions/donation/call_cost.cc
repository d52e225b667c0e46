#include "passes/functions/donation/call_cost.h"

#include <algorithm>
#include <cstdint>
#include <optional>

#include "core/context.h"
#include "core/ir/module.h"

namespace morph {
namespace {

constexpr uint64_t kLargestCallee = 2000;
constexpr uint64_t kMostCallsAbove = 64;
// However small a function is now, later steps add to it, and so to each of its copies.
constexpr uint64_t kGrowth = 40;
// The loops of a livesafe callee have limiters. Those around the call may be the shader's own.
constexpr uint64_t kTripsInCallee = 5;
constexpr uint64_t kTripsAroundCall = 16;
// Beyond any allowance, and far from overflowing when two are multiplied.
constexpr uint64_t kVeryOften = 1 << 20;

uint64_t RunsOf(const Context& context, Block block, uint64_t entries, uint64_t trips) {
  if (context.facts().IsDead(block)) return 0;
  // Without structure, any block but the first may be in a loop.
  if (!context.module().Has(spv::Capability::Shader) && block != block.function().entry()) {
    entries *= trips;
  }
  for (; block; block = context.flow().ConstructOf(block).block()) {
    entries = std::min(block.is_loop_header() ? entries * trips : entries, kVeryOften);
  }
  return entries;
}

bool AddCallee(const Context& context, Function callee, uint64_t entries, CallCost& cost) {
  cost.inlined += kGrowth;
  for (Block block : callee.blocks()) {
    const uint64_t runs = RunsOf(context, block, entries, kTripsInCallee);
    for (Inst inst : block.instructions()) {
      cost.executed += runs;
      if (++cost.inlined > kLargestCallee) return false;
      if (inst.Is(Op::OpFunctionCall) &&
          !AddCallee(context, inst.operand(at::OpFunctionCall::kFunction).function(), runs, cost)) {
        return false;
      }
    }
  }
  return true;
}

// Counts the copies and runs of a block, along every path of calls that leads to it.
bool AddPaths(const Context& context, Block block, uint64_t runs, uint64_t& calls_seen,
              CallCost& count) {
  runs = RunsOf(context, block, runs, kTripsAroundCall);
  const SmallVector<Inst> calls = block.function().Calls();
  if (calls.empty()) {
    ++count.inlined;
    count.executed += runs;
  }
  return std::ranges::all_of(calls, [&](Inst call) {
    ++calls_seen;
    return calls_seen <= kMostCallsAbove &&
           AddPaths(context, call.block(), runs, calls_seen, count);
  });
}

}  // namespace

std::optional<CallCost> CostOfCall(const Context& context, Inst point, Function callee) {
  CallCost count;
  CallCost each;
  uint64_t calls_seen = 0;
  if (!AddPaths(context, point.block(), 1, calls_seen, count) ||
      !AddCallee(context, callee, 1, each)) {
    return std::nullopt;
  }
  return CallCost{count.inlined * each.inlined, count.executed * each.executed};
}

}  // namespace morph
