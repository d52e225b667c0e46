#include "core/engine/fuzzer.h"

#include <algorithm>
#include <cstdint>
#include <deque>
#include <iterator>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/base/no_destructor.h"
#include "core/engine/profile_filter.h"
#include "core/engine/random.h"
#include "core/profile/checker.h"
#include "core/profile/profiles.h"

namespace morph {
namespace {

class Schedule {
 public:
  Schedule(std::vector<const Pass*> passes, Strategy strategy, Random& random)
      : passes_(std::move(passes)), strategy_(strategy), random_(random) {
    if (strategy_ != Strategy::kLooped) return;
    std::vector<const Pass*> order = passes_;
    random_.Shuffle(order);
    for (const Pass* pass : order) {
      queue_.push_back(pass);
      QueueRecommendations(*pass);
    }
  }

  const Pass& Next() {
    const Pass* pass = nullptr;
    if (!queue_.empty() && (strategy_ == Strategy::kLooped || random_.Coin())) {
      pass = queue_.front();
      queue_.pop_front();
    } else {
      pass = random_.Pick(passes_);
    }
    if (strategy_ == Strategy::kLooped) queue_.push_back(pass);
    if (strategy_ == Strategy::kRandom && queue_.size() < passes_.size())
      QueueRecommendations(*pass);
    return *pass;
  }

 private:
  void QueueRecommendations(const Pass& pass) {
    for (std::string_view name : pass.then) {
      const Pass* next = Pass::Named(name);
      if (std::ranges::count(passes_, next) && random_.Coin()) queue_.push_back(next);
    }
  }

  std::vector<const Pass*> passes_;
  Strategy strategy_;
  Random& random_;
  std::deque<const Pass*> queue_;
};

uint32_t DrawStepBudget(const Context& context, Random& random) {
  constexpr size_t kMostForSize = 10'000;
  const uint32_t base = random.Between(200, 1000);
  return base + random.Below(std::min(context.pools().code().size(), kMostForSize));
}

// Nothing if no step could leave the profiles.
std::optional<ProfileChecker> ProfileOf(const FuzzOptions& options) {
  ProfileChecker profile =
      options.profile == nullptr ? ProfileChecker() : options.profile->ForSeed(options.seed);
  if (options.keep_within_wgsl) {
    static const absl::NoDestructor<ProfileChecker> kWgsl(
        ProfileChecker::Create({WgslVariantsProfile()}).value());
    profile.Add(*kWgsl);
  }
  if (!profile.limits_code()) return std::nullopt;
  return profile;
}

}  // namespace

Recording Fuzz(Context& context, const FuzzOptions& options) {
  Random random(options.seed);
  Recording recording(options.checks);
  const uint32_t drawn_budget = DrawStepBudget(context, random);
  PassRun run(context, random, recording, options.max_steps.value_or(drawn_budget), options.donors);
  const std::optional<ProfileChecker> profile = ProfileOf(options);
  std::optional<ProfileFilter> filter;
  if (profile) {
    filter.emplace(context, *profile);
    run.set_filter([&](const Kind& kind, const Step& step) { return filter->Takes(kind, step); });
  }
  if (options.mutate) run.AllowMutations();

  std::vector<uint32_t> chances;
  std::vector<const Pass*> all;
  std::vector<const Pass*> half;
  for (const Pass& pass : Pass::All()) {
    chances.push_back(random.Between(pass.chance.least, pass.chance.most));
    all.push_back(&pass);
    if (random.Coin() || pass.follows || (options.mutate && pass.mutates)) half.push_back(&pass);
  }

  const auto run_once = [&](const Pass& pass) {
    run.set_chance(chances[&pass - Pass::All().data()]);
    const uint32_t steps_before = recording.size();
    pass.run(run);
    if (options.on_run) options.on_run(pass, recording.size() - steps_before);
  };
  const auto run_until_idle = [&](std::vector<const Pass*> passes) {
    // They all point into Pass::All(), so this is the order of their names.
    std::ranges::sort(passes);
    passes.erase(std::ranges::unique(passes).begin(), passes.end());
    std::vector<const Pass*> followers;
    std::ranges::copy_if(passes, std::back_inserter(followers), &Pass::follows);
    const auto run_and_follow = [&](const Pass& pass) {
      const size_t older = context.pools().code().size();
      run_once(pass);
      if (pass.follows || context.pools().code().size() == older) return;
      run.set_recent_code(context.pools().code().subspan(older));
      for (const Pass* follower : followers) run_once(*follower);
      run.set_recent_code({});
    };
    // First, while no added branch depends on anything that a mutation could change.
    for (const Pass* pass : passes) {
      if (options.mutate && pass->mutates) run_once(*pass);
    }
    for (const Pass* pass : passes) {
      if (pass->opens && !run.is_over()) run_and_follow(*pass);
    }
    // A pass with a low chance often does nothing, so it takes many idle runs to be sure.
    const size_t patience = passes.empty() ? 0 : 100 + 10 * passes.size();
    Schedule schedule(std::move(passes), options.strategy, random);
    for (size_t idle = 0; idle < patience && !run.is_over();) {
      const uint32_t steps_before = recording.size();
      run_and_follow(schedule.Next());
      idle = recording.size() == steps_before ? idle + 1 : 0;
    }
  };
  if (options.passes.empty()) run_until_idle(half);
  run_until_idle(options.passes.empty() ? all : options.passes);
  return recording;
}

}  // namespace morph
