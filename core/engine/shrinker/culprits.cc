// The last step of the shortest interesting prefix is a culprit. It is kept, with what it needs,
// and the search is repeated on the steps before it. What a step needs is found by replaying, which
// costs no call.

#include "core/engine/shrinker/culprits.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "core/engine/shrinker/timeline.h"

namespace morph::shrinker {
namespace {

// What a step does, roughly: its kind, and the opcodes that it adds.
using Effect = std::pair<int, std::set<Op>>;

struct Survey {
  // Those of the original.
  std::set<Op> opcodes;
  // The rest are by origin.
  std::map<uint32_t, Effect> effects;
  // The instructions that it adds, and one for the step.
  std::map<uint32_t, size_t> costs;
  // How likely it is to end the shortest interesting prefix.
  std::map<uint32_t, double> suspicion;
};

// A fault tends to show the first time that a construct appears, so the first step with each effect
// is suspected most, and one that brings a new opcode to the module more still.
Survey SurveySteps(Context context, const Entries& entries) {
  constexpr double kNewOpcodeFactor = 6;
  constexpr double kOutsideCodeFactor = 0.2;
  constexpr double kLeast = 0.01;
  Survey survey;
  for (Inst inst : context.module().instructions()) survey.opcodes.insert(inst.opcode());
  std::set<Op> opcodes = survey.opcodes;
  std::map<Effect, int> counts;
  for (const Entry& entry : entries) {
    const uint32_t first_new = context.module().inst_bound();
    entry.kind->Apply(context, *entry.step);
    Effect effect = {entry.kind->number(), {}};
    bool has_new_opcode = false;
    bool is_outside_code = first_new < context.module().inst_bound();
    for (uint32_t i = first_new; i < context.module().inst_bound(); ++i) {
      const Inst inst(context.module(), i);
      effect.second.insert(inst.opcode());
      has_new_opcode |= opcodes.insert(inst.opcode()).second;
      is_outside_code &= !inst.function();
    }
    const double rank = ++counts[effect];
    survey.suspicion[entry.origin] = kLeast + (has_new_opcode ? kNewOpcodeFactor : 1) *
                                                  (is_outside_code ? kOutsideCodeFactor : 1) /
                                                  (rank * rank);
    survey.costs[entry.origin] = 1 + context.module().inst_bound() - first_new;
    survey.effects[entry.origin] = std::move(effect);
  }
  return survey;
}

Selection PositionsOf(const Entries& entries, const std::set<uint32_t>& origins) {
  Selection positions;
  for (size_t i = 0; i < entries.size(); ++i) {
    if (origins.contains(entries[i].origin)) positions.insert(i);
  }
  return positions;
}

// The prefix between the two that halves the suspicion.
size_t Middle(const Survey& survey, const Entries& entries, size_t low, size_t high) {
  const auto suspicion = [&](size_t i) { return survey.suspicion.at(entries[i].origin); };
  double rest = 0;
  for (size_t i = low; i < high; ++i) rest += suspicion(i) / 2;
  size_t middle = low;
  for (; middle < high && rest > suspicion(middle) / 2; ++middle) rest -= suspicion(middle);
  return std::clamp(middle, low + 1, high - 1);
}

// Adds the next culprit. False if those that are known suffice.
bool FindCulprit(Trials& trials, const Survey& survey, std::set<uint32_t>& culprits) {
  const Timeline timeline(trials.start(), trials.best());
  const Selection goals = PositionsOf(timeline.entries(), culprits);
  const Selection support = timeline.WithSupport(0, goals);
  if (trials.Try(timeline.Pick(0, support))) return false;
  size_t dull = 0;
  size_t interesting = goals.empty() ? timeline.size() : *goals.begin();
  if (interesting == 0) return false;
  while (interesting - dull > 1 && !trials.IsOver()) {
    const size_t middle = Middle(survey, timeline.entries(), dull, interesting);
    const Selection rest = timeline.WithSupport(middle, goals, support);
    (trials.Try(timeline.Pick(middle, rest)) ? interesting : dull) = middle;
  }
  culprits.insert(timeline.entries()[dull].origin);
  return !trials.IsOver();
}

size_t CostOf(const Survey& survey, const Entries& entries) {
  size_t cost = 0;
  for (const Entry& entry : entries) cost += survey.costs.at(entry.origin);
  return cost;
}

// They have the same effect, or both bring in an opcode that the original lacks.
bool LookAlike(const Survey& survey, const Effect& a, const Effect& b) {
  return a == b || std::ranges::any_of(a.second, [&](Op opcode) {
           return b.second.contains(opcode) && !survey.opcodes.contains(opcode);
         });
}

// A later step that looks like the culprit may do as well, and need less.
void TryLookAlikes(Trials& trials, const Timeline& full, const Survey& survey, uint32_t culprit,
                   std::set<uint32_t>& culprits) {
  constexpr size_t kMostWeighed = 24;
  constexpr size_t kMostTried = 12;
  // The larger the variant, the more calls a smaller one is worth.
  constexpr size_t kCostForACall = 6;
  std::set<uint32_t> others = culprits;
  others.erase(culprit);
  const Selection kept = PositionsOf(full.entries(), others);
  const Selection hints = full.WithSupport(0, kept);
  const size_t cost = CostOf(survey, trials.best());

  std::multimap<size_t, size_t> by_estimate;
  for (size_t i = 0; i < full.size(); ++i) {
    const uint32_t origin = full.entries()[i].origin;
    if (culprits.contains(origin)) continue;
    if (!LookAlike(survey, survey.effects.at(origin), survey.effects.at(culprit))) continue;
    Selection selection = hints;
    full.AddWithDefiners(i, 0, selection);
    by_estimate.emplace(CostOf(survey, full.Pick(0, selection)), i);
  }
  std::multimap<size_t, std::pair<uint32_t, Entries>> by_cost;
  for (const auto& [estimate, position] : by_estimate) {
    if (estimate >= cost || by_cost.size() == kMostWeighed || trials.IsOver()) break;
    Selection goals = kept;
    goals.insert(position);
    const Entries entries = full.Pick(0, full.WithSupport(0, goals, hints));
    by_cost.insert({CostOf(survey, entries), {full.entries()[position].origin, entries}});
  }
  std::map<Effect, int> tries;
  size_t calls_left = std::min(kMostTried, 1 + cost / kCostForACall);
  for (const auto& [new_cost, choice] : by_cost) {
    if (new_cost >= cost || calls_left == 0) return;
    if (++tries[survey.effects.at(choice.first)] > 2) continue;
    --calls_left;
    if (!trials.Try(choice.second)) continue;
    culprits = others;
    culprits.insert(choice.first);
    return;
  }
}

}  // namespace

std::set<uint32_t> IsolateCulprits(Trials& trials) {
  Entries all = trials.best();
  const Survey survey = SurveySteps(trials.start(), all);
  std::set<uint32_t> culprits;
  while (FindCulprit(trials, survey, culprits)) continue;
  // Only now, so that one timeline's checkpoints are held at a time.
  const Timeline full(trials.start(), std::move(all));
  for (uint32_t culprit : std::set(culprits)) {
    if (!trials.IsOver()) TryLookAlikes(trials, full, survey, culprit, culprits);
  }
  return culprits;
}

}  // namespace morph::shrinker
