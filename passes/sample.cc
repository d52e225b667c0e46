#include "passes/sample.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/analysis/placement.h"
#include "passes/declare.h"

namespace morph {
namespace {

constexpr uint32_t kMostPlacesPerRun = 48;
constexpr uint32_t kDraws = 10;
constexpr uint32_t kNearby = 16;

// Draws spread over a huge function seldom dominate a given point, but what runs just before it
// does.
Inst PickNearby(PassRun& run, Inst point, absl::FunctionRef<bool(Inst)> fits) {
  Inst chosen = run.module().none();
  uint32_t seen = 0;
  Inst inst = point;
  for (uint32_t i = 0; i < kNearby && inst; ++i) {
    inst = inst.Is(Op::OpLabel) ? run.context().flow().ImmediateDominator(inst.block()).terminator()
                                : inst.previous();
    if (inst.IsValue() && fits(inst) && run.random().Below(++seen) == 0) chosen = inst;
  }
  return chosen;
}

}  // namespace

void AtSomeInstructions(PassRun& run, absl::FunctionRef<void(Inst)> visit) {
  constexpr uint32_t kRecent = 64;
  const uint32_t draws = std::min<size_t>(run.context().pools().code().size(), kMostPlacesPerRun);
  for (uint32_t i = 0; i < draws; ++i) {
    if (!run.ChanceHolds()) continue;
    absl::Span<const uint32_t> code = run.context().pools().code();
    // Favouring the newest code lets steps build on each other in a large module too.
    if (code.size() > kRecent && run.random().Percent(30)) code = code.last(kRecent);
    const Inst inst(run.module(), run.random().Pick(code));
    if (inst.block()) visit(inst);
  }
}

void AtSomePoints(PassRun& run, absl::FunctionRef<void(Inst)> visit) {
  AtSomeInstructions(run, [&](Inst inst) {
    if (CanInsertBefore(inst)) visit(inst);
  });
}

void AtSomeBlocks(PassRun& run, absl::FunctionRef<void(Block)> visit) {
  const uint32_t count = run.module().block_bound() - 1;
  for (uint32_t i = 0; i < std::min(count, kMostPlacesPerRun); ++i) {
    if (!run.ChanceHolds()) continue;
    const Block block(run.module(), run.random().Between(1, count));
    if (block.label()) visit(block);
  }
}

void AtSomeFunctions(PassRun& run, absl::FunctionRef<void(Function)> visit) {
  std::vector<Function> functions = run.module().Functions();
  run.random().Shuffle(functions);
  for (Function function : absl::MakeSpan(functions).subspan(0, kMostPlacesPerRun)) {
    if (!run.is_over() && function.entry()) visit(function);
  }
}

Inst PickValue(PassRun& run, Inst point, ValueGroup group, absl::FunctionRef<bool(Inst)> fits) {
  const Context& context = run.context();
  const auto will_do = [&](Inst value) {
    return group.Holds(value.type()) && context.IsAvailable(value, point) && fits(value);
  };
  if (run.random().Percent(40)) {
    if (const Inst value = PickNearby(run, point, will_do)) return value;
  }
  const auto locals = context.pools().Values(point.function(), group);
  const auto globals = context.pools().Values(run.module().none().function(), group);
  for (uint32_t i = 0; i < kDraws; ++i) {
    const auto pool =
        globals.empty() || (!locals.empty() && run.random().Percent(70)) ? locals : globals;
    if (pool.empty()) break;
    const Inst value(run.module(), run.random().Pick(pool));
    if (will_do(value)) return value;
  }
  return run.module().none();
}

Inst PickValue(PassRun& run, Inst point, Type type) {
  return PickValue(run, point, ValueGroup::OfType(type), [](Inst) { return true; });
}

Inst PickValueOrZero(PassRun& run, Inst point, Type type) {
  const Inst value = PickValue(run, point, type);
  return value || !IsHandy(run, type) ? value : Zero(run, type, Relevance::kIrrelevant);
}

bool IsHandy(const PassRun& run, Type type) {
  const Traits traits = run.context().TraitsOf(type);
  return traits.is_ordinary() && traits.size <= 256 && traits.depth <= 8;
}

Type PickType(PassRun& run, absl::FunctionRef<bool(Type)> fits) {
  const absl::Span<const uint32_t> types = run.context().pools().types();
  for (uint32_t i = 0; i < 2 * kDraws && !types.empty(); ++i) {
    const Type type(run.module(), run.random().Pick(types));
    if (type.id() && IsHandy(run, type) && fits(type)) return type;
  }
  return run.module().type(0);
}

Type PickScalarType(PassRun& run) {
  const Module& module = run.module();
  if (run.random().Percent(20)) return BoolType(run);
  const Op kind = run.random().Percent(60) ? Op::OpTypeInt : Op::OpTypeFloat;
  uint32_t width = run.random().Pick(std::array{8u, 16u, 32u, 64u});
  if (!CanComputeWith(module, kind, width)) width = 32;
  if (kind == Op::OpTypeFloat) return FloatType(run, width);
  return IntType(run, width, !module.Has(spv::Capability::Kernel) && run.random().Coin());
}

Type PickVariableType(PassRun& run) {
  const Type type = PickType(run, [&](Type candidate) {
    return !run.context().TraitsOf(candidate).Has(Traits::kExplicitLayout |
                                                  Traits::kOtherDecoration);
  });
  return type ? type : PickScalarType(run);
}

SmallVector<uint32_t> PickPath(PassRun& run, Type type) {
  SmallVector<uint32_t> path;
  while (type.component_count() > 0 && (path.empty() || run.random().Coin())) {
    path.push_back(run.random().Below(type.component_count()));
    type = type.component(path.back());
  }
  return path;
}

}  // namespace morph
