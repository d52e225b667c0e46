#include <algorithm>
#include <cstdint>

#include "passes/equal_values.h"
#include "passes/services.h"
#include "proto/values.pb.h"

namespace morph {
namespace {

Inst PickSynonym(PassRun& run, Inst value) {
  const absl::Span<const Id> synonyms = run.context().facts().synonyms().ClassOf(value);
  const Inst synonym = run.module().def(synonyms.size() > 1 ? run.random().Pick(synonyms) : 0);
  return synonym == value ? run.module().none() : synonym;
}

// Puts synonyms into the instruction, and its result into another.
bool ReplaceAround(PassRun& run, Inst inst) {
  constexpr uint32_t kMostTries = 8;
  bool replaced = false;
  for (uint32_t i = 0; i < std::min(inst.word_count(), kMostTries); ++i) {
    replaced |= UseSynonym(run, inst.use(i), PickSynonym(run, inst.operand(i)));
  }
  uint32_t tries = 0;
  for (Use use : PickSynonym(run, inst).uses()) {
    if (UseSynonym(run, use, inst)) return true;
    if (++tries == kMostTries) break;
  }
  return replaced;
}

void Run(PassRun& run) {
  bool replaced = false;
  AtSomeInstructions(run, [&](Inst inst) { replaced |= ReplaceAround(run, inst); });
  // For the next run. The closure always applies, so on its own it would pass for progress.
  if (!replaced || !run.random().Percent(30)) return;
  // It looks at every synonym, so it comes the more seldom the more there may be.
  constexpr uint32_t kCheapSize = 20'000;
  if (const uint32_t size = run.module().inst_bound();
      size > kCheapSize && run.random().Below(size) >= kCheapSize)
    return;
  proto::TransformationComputeDataSynonymFactClosure closure;
  closure.set_maximum_equivalence_class_size(1000);
  run.Try(closure);
}

const RegisterPass kPass({
    .name = "apply_id_synonyms",
    .summary = "Replaces operands with their synonyms.",
    .chance = {40, 90},
    .run = Run,
});

}  // namespace
}  // namespace morph
