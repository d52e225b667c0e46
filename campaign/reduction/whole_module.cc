#include "campaign/reduction/whole_module.h"

#include <cstdint>
#include <optional>
#include <utility>

#include "campaign/oracles/result.h"
#include "campaign/reduction/flags.h"
#include "core/io/status_macros.h"
#include "core/profile/checker.h"
#include "execution/inputs/generator.h"
#include "execution/interpreter/interpreter.h"
#include "reducer/reducer.h"
#include "reducer/test_case_reducer.h"

namespace morph::campaign {
namespace {

class ModuleReduction {
 public:
  ModuleReduction(const Evidence& evidence, Probe& probe)
      : probe_(probe),
        freedoms_(probe.target().profile().freedoms),
        validator_(evidence.test.validator),
        best_{TestOf(evidence.test.words, validator_), evidence.flags} {
    if (!evidence.symptom.input) return;
    const size_t input = *evidence.symptom.input;
    // Many a candidate loops for ever, and is to be found out quickly.
    constexpr uint64_t kSpareSteps = 100'000;
    max_steps_ = 2 * OwnResult(evidence.test, input, freedoms_).steps + kSpareSteps;
    best_.test = TestOf(WithModule(evidence.test.expectation->inputs()[input], evidence.test.words),
                        validator_, max_steps_);
    if (probe.sought.verdict == proto::WRONG_RESULT) {
      profile_ = ProfileChecker::Create(probe.target().profile().limits).value_or(ProfileChecker());
      if (!KeepsToProfile(evidence.test.words)) profile_ = {};
    }
    const Reference& reference = best_.test.expectation->On(0, freedoms_);
    is_defined_ = reference.is_defined();
    has_equal_writes_ = reference.outcome().has_equal_writes;
  }

  absl::StatusOr<ReducedTest> Run() && {
    SkipEarlierPasses();
    // Holding on to one wrong output keeps the others' bugs out, but leaves a larger module.
    if (probe_.output) MORPH_RETURN_IF_ERROR(Reduce());
    probe_.output.reset();
    MORPH_RETURN_IF_ERROR(Reduce());
    const size_t before = best_.flags.size();
    best_.flags = ReduceFlags(best_.test, best_.flags, probe_, best_.interruption);
    SkipEarlierPasses();
    if (best_.flags.size() < before) MORPH_RETURN_IF_ERROR(Reduce());
    return std::move(best_);
  }

 private:
  bool has_inputs() const { return !best_.test.expectation->inputs().empty(); }
  const TestCase& test_case() const { return best_.test.expectation->inputs()[0]; }
  Test WithWords(Words words) const { return WithOwnReference(best_.test, std::move(words)); }

  // Outside it, a wrong result may be no fault of the target.
  bool KeepsToProfile(const Words& words) const {
    return !profile_.limits_code() || profile_.CountOutside(Module::Parse(words).value()) == 0;
  }

  // What the other passes make of the module is given straight to the last.
  void SkipEarlierPasses() {
    const Flags& flags = best_.flags;
    if (flags.size() < 2 || !best_.interruption.ok()) return;
    const absl::StatusOr<Judgement> earlier =
        probe_.Judge(best_.test, {flags.begin(), flags.end() - 1});
    best_.interruption = earlier.status();
    if (!earlier.ok() || !earlier->symptoms.empty() || earlier->outputs.empty() ||
        earlier->outputs[0].module.empty()) {
      return;
    }
    Test prepared = WithWords(earlier->outputs[0].module);
    const absl::StatusOr<bool> shows = probe_.Shows(prepared, {flags.back()});
    best_.interruption = shows.status();
    if (shows.value_or(false)) best_ = {std::move(prepared), {flags.back()}};
  }

  absl::StatusOr<bool> Shows(const TestCase& candidate) {
    Test test = TestOf(candidate, validator_, max_steps_);
    if (!KeepsToProfile(test.words)) return false;
    // An undefined candidate cannot have a wrong result, so the target need not be asked. Even if
    // a driver only crashes in compiling, the finding's script must be fair and safe to run.
    if ((is_defined_ || probe_.sought.verdict == proto::WRONG_RESULT) &&
        !test.expectation->On(0, freedoms_).is_defined()) {
      return false;
    }
    // The interpreter excuses equal writes, but to a compiler's authors they are a race.
    if (probe_.sought.verdict == proto::WRONG_RESULT && !has_equal_writes_ &&
        test.expectation->On(0, freedoms_).outcome().has_equal_writes) {
      return false;
    }
    return probe_.Shows(std::move(test), best_.flags);
  }

  RunValues ValuesOf(const TestCase& candidate) const {
    if (probe_.sought.verdict != proto::WRONG_RESULT) return {};
    return Interpreter({.max_steps = max_steps_, .freedoms = freedoms_, .record_values = true})
        .Run(candidate)
        .values;
  }

  absl::Status Reduce() {
    if (!best_.interruption.ok() && !absl::IsResourceExhausted(best_.interruption)) {
      return absl::OkStatus();
    }
    const ReduceOptions options = {.target = validator_, .trusts_input = true, .should_stop = [&] {
                                     return probe_.should_stop();
                                   }};
    if (has_inputs()) {
      MORPH_ASSIGN_OR_RETURN(
          ReducedTestCase reduced,
          ReduceTestCase(
              test_case(), [&](const TestCase& candidate) { return Shows(candidate); }, options,
              [&](const TestCase& candidate) { return ValuesOf(candidate); }));
      best_.test = TestOf(std::move(reduced.test_case), validator_, max_steps_);
      best_.interruption = reduced.interruption;
      return absl::OkStatus();
    }
    const auto shows = [&](absl::Span<const uint32_t> words) {
      return probe_.Shows(WithWords({words.begin(), words.end()}), best_.flags);
    };
    MORPH_ASSIGN_OR_RETURN(Reduced reduced, morph::Reduce(best_.test.words, shows, options));
    best_.test = WithWords(std::move(reduced.words));
    best_.interruption = reduced.interruption;
    return absl::OkStatus();
  }

  Probe& probe_;
  const Freedoms freedoms_;
  const ValidatorOptions validator_;
  ProfileChecker profile_;
  uint64_t max_steps_ = 0;
  bool is_defined_ = false;
  bool has_equal_writes_ = false;
  ReducedTest best_;
};

}  // namespace

absl::StatusOr<ReducedTest> ReduceWholeModule(const Evidence& evidence, Probe& probe) {
  return ModuleReduction(evidence, probe).Run();
}

Flags ReduceFlags(const Test& test, Flags flags, Probe& probe, absl::Status& interruption) {
  return FewestFlags(std::move(flags), [&](const Flags& fewer) {
    if (!interruption.ok()) return false;
    const absl::StatusOr<bool> shows = probe.Shows(test, fewer);
    interruption = shows.status();
    return shows.value_or(false);
  });
}

}  // namespace morph::campaign
