#include "campaign/tester.h"

#include <algorithm>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "campaign/folder/reading.h"
#include "campaign/known/matching.h"
#include "campaign/probe_symptoms.h"
#include "campaign/report/counts.h"
#include "campaign/report/words.h"
#include "campaign/sources/programs.h"
#include "campaign/symptoms/buckets.h"
#include "campaign/text.h"
#include "core/io/status_macros.h"
#include "core/profile/checker.h"
#include "glog/logging.h"

namespace morph::campaign {
namespace {

using Reach = Judgement::Reach;

// One probe that is translated to bad text spoils its whole program, and many are.
constexpr uint32_t kSizeForTranslators = 300;

void CountOn(int target, const TestResult& result, proto::Summary& summary) {
  const TestResult::OnTarget& on = result.targets[target];
  proto::Summary::TargetRecord& record = *summary.mutable_targets(target);
  const auto count = [&](const std::optional<proto::Bucket>& symptom) {
    if (!symptom) return;
    proto::Bucket one = *symptom;
    if (const proto::KnownBug* bug = KnownBugOf(one, summary)) {
      one.set_known(bug->finding().id());
      one.clear_members();
    }
    CountSymptom(one, summary);
    if (symptom->lost_device()) record.set_lost_device(true);
  };
  if (result.original) {
    auto& records =
        *summary.mutable_originals(static_cast<int>(*result.original))->mutable_records();
    const bool is_first = records.size() <= target;
    if (is_first) records.Add();
    // The target may have changed since an earlier run.
    if (is_first || records[target].signature() != on.original.signature())
      count(on.symptom_of_original);
    records[target] = on.original;
  } else {
    if (summary.programs() == 1) count(on.symptom_of_original);
    record.set_programs_compiled(record.programs_compiled() + (on.reach >= Reach::kCompiled));
    record.set_programs_judged(record.programs_judged() + (on.reach == Reach::kJudged));
  }
  for (const proto::Bucket& symptom : on.symptoms) count(symptom);
  record.set_variants(record.variants() + (on.reach >= Reach::kGiven));
  record.set_compiled(record.compiled() + (on.reach >= Reach::kCompiled));
  record.set_run(record.run() + (on.reach >= Reach::kRun));
  record.set_judged(record.judged() + (on.reach == Reach::kJudged));
  if (on.reach != Reach::kJudged) CountShortfall(on.shortfall, 1, record);
}

// Another release may make another program of the number, with fewer probes.
Test PartOf(const Test& test, const proto::Bucket::Member& member, bool runs) {
  generator::Selection probes = test.probes;
  std::erase_if(probes,
                [&](uint32_t probe) { return probe - member.first_probe() >= member.probes(); });
  const bool has_one_run = runs && test.expectation->inputs().size() > 1;
  return WithProbes(test, probes, has_one_run ? std::optional(member.input()) : std::nullopt);
}

}  // namespace

void Count(const TestResult& result, proto::Summary& summary) {
  summary.set_variants(summary.variants() + 1);
  summary.set_programs(summary.programs() + !result.original);
  generator::Count(result.probes, *summary.mutable_generators());
  for (int i = 0; i < summary.targets_size(); ++i) CountOn(i, result, summary);
  for (proto::Summary::PassRecord& pass : *summary.mutable_passes()) {
    pass.set_variants(pass.variants() + result.passes.contains(pass.name()));
  }
}

Tester::Tester(const Sources& sources, const proto::Summary& settings,
               bool continues_after_device_loss)
    : sources_(sources),
      limits_(LimitsOf(settings.limits())),
      has_program_size_(settings.program_settings().size() != 0),
      has_lost_device_(continues_after_device_loss ? 0 : settings.targets_size()),
      options_(settings.targets_size()),
      baselines_((sources.originals().size() + 1) * settings.targets_size()) {
  for (const proto::Summary::TargetRecord& record : settings.targets()) {
    if (!continues_after_device_loss) has_lost_device_[named_.size()] = record.lost_device();
    named_.push_back(record.target());
  }
}

absl::StatusOr<Targets> Tester::MakeTargets() {
  Targets targets;
  for (const proto::CampaignTarget& named : named_) {
    MORPH_ASSIGN_OR_RETURN(Target target, Target::Create(named));
    if (!has_lost_device_.empty()) target.stop_on_device_loss = &has_lost_device_[targets.size()];
    targets.push_back(std::move(target));
  }
  return targets;
}

absl::StatusOr<const SourceOptions*> Tester::OptionsFor(size_t target, const Targets& targets) {
  KnownOptions& known = options_[target];
  const Profile& profile = targets[target].profile();
  std::call_once(known.once, [&] {
    known.options = sources_.OptionsFor(profile.freedoms, profile.limits);
    if (known.options.ok() && !has_program_size_ &&
        std::ranges::count(targets[target].stages(), Product::kText, &Stage::product) != 0) {
      known.options->programs.size = kSizeForTranslators;
    }
  });
  if (!known.options.ok()) return known.options.status();
  return &*known.options;
}

size_t Tester::OriginalOf(uint64_t number) const {
  return sources_.IsProgram(number) ? sources_.originals().size() : sources_.OriginalOf(number);
}

Test Tester::OriginalAt(size_t original, const SourceOptions& options) const {
  const Originals& originals = sources_.originals();
  return original < originals.size() ? originals[original]->AsTest()
                                     : EmptyShaderFor(options.programs);
}

std::string Tester::NameAt(size_t original) const {
  const Originals& originals = sources_.originals();
  return original < originals.size() ? originals[original]->origin().name : kGeneratedProgram;
}

absl::StatusOr<const Tester::KnownBaseline*> Tester::BaselineOf(size_t original, size_t target,
                                                                Targets& targets) {
  KnownBaseline& known = baselines_[original * named_.size() + target];
  const std::scoped_lock lock(known.mutex);
  if (known.baseline) return &known;
  MORPH_ASSIGN_OR_RETURN(const SourceOptions* options, OptionsFor(target, targets));
  const Test test = OriginalAt(original, *options);
  const JudgeOptions judge_options = {targets[target].first().UsualFlags(), limits_};
  const std::string why_outside = options->profile == nullptr
                                      ? ""
                                      : options->profile->WhyOutside(test.origin->context.module());
  if (!why_outside.empty()) {
    known.baseline = {.options = judge_options, .shortfall = why_outside};
    return &known;
  }
  MORPH_ASSIGN_OR_RETURN(known.baseline, JudgeBaseline(test, targets[target], judge_options));
  known.usual_lines = UsualLinesOf(known.baseline->printed);
  return &known;
}

absl::StatusOr<bool> Tester::CheckTarget(uint64_t number, size_t target, Targets& targets) {
  constexpr int kMostHangs = 3;
  std::string cause;
  bool has_finding = false;
  const size_t count = sources_.originals().size();
  for (size_t i = 0, hangs = 0; i <= count && hangs < kMostHangs; ++i) {
    const size_t original =
        count == 0 ? 0 : sources_.OriginalOf(i == 0 ? number : (i - 1) * sources_.size());
    MORPH_ASSIGN_OR_RETURN(const KnownBaseline* known, BaselineOf(original, target, targets));
    const Baseline& baseline = *known->baseline;
    if (baseline.takes_variants || targets[target].is_stopped()) return true;
    const std::string name = count == 0 ? "an empty shader" : NameAt(original);
    if (baseline.symptoms.empty()) {
      if (cause.empty())
        cause = absl::StrCat("it can run none of the modules, such as ", name, ": ",
                             baseline.shortfall);
      continue;
    }
    const Symptom& symptom = baseline.symptoms[0];
    has_finding |= StandingOnOriginal(symptom) != proto::ORIGINAL_FAILS &&
                   symptom.standing != proto::HELPER_FAILS;
    hangs += i != 0 && symptom.verdict == proto::HANG;
    cause = absl::StrCat("it fails on every original that was tried, such as ", name, ":\n",
                         NameOf(symptom.verdict), ": ", symptom.details);
  }
  if (!has_finding) return absl::InvalidArgumentError(Printable(cause));
  if (!sources_.has_programs()) return false;
  MORPH_ASSIGN_OR_RETURN(const KnownBaseline* known, BaselineOf(count, target, targets));
  return known->baseline->takes_variants;
}

absl::StatusOr<bool> Tester::CheckTargets(uint64_t number, Targets& targets) {
  bool takes_variants = false;
  for (size_t target = 0; target < targets.size(); ++target) {
    const absl::StatusOr<bool> takes = CheckTarget(number, target, targets);
    if (!takes.ok()) {
      return absl::Status(takes.status().code(), absl::StrCat("--target=", named_[target].name(),
                                                              ": ", takes.status().message()));
    }
    takes_variants |= *takes;
  }
  return takes_variants;
}

absl::Status Tester::RunOn(size_t target, uint64_t number, Targets& targets,
                           std::optional<MadeTest>& made, TestResult::OnTarget& result) {
  const size_t original = OriginalOf(number);
  MORPH_ASSIGN_OR_RETURN(const KnownBaseline* known, BaselineOf(original, target, targets));
  const Baseline& baseline = *known->baseline;
  const auto bucket_of = [&](const Symptom& symptom, bool is_original) {
    proto::Bucket::Member member;
    member.set_test(number);
    member.set_is_original(is_original);
    member.set_module(original);
    Signature signature = SignatureOf(symptom, known->usual_lines);
    // Without flags there is no pass to blame.
    if (signature.grouping == proto::BY_PASS && baseline.options.flags.empty()) {
      signature.grouping = proto::BY_SIGNATURE;
    }
    return BucketOf(symptom, signature, target, member, NameAt(original));
  };
  result.original.set_shortfall(Printable(baseline.shortfall));
  if (!baseline.symptoms.empty()) {
    Symptom symptom = baseline.symptoms[0];
    symptom.standing = StandingOnOriginal(symptom);
    result.symptom_of_original = bucket_of(symptom, /*is_original=*/true);
    result.original.set_signature(result.symptom_of_original->signature());
  }
  if (!baseline.takes_variants || targets[target].is_stopped()) {
    result.shortfall = baseline.takes_variants
                           ? "its device was lost"
                           : "its original did not get through: " + baseline.shortfall;
    return absl::OkStatus();
  }

  MORPH_ASSIGN_OR_RETURN(const SourceOptions* wanted, OptionsFor(target, targets));
  if (!made || made->options->limits != wanted->limits ||
      (made->test.program &&
       (made->options->programs.support.freedoms != wanted->programs.support.freedoms ||
        made->options->programs.size != wanted->programs.size))) {
    MORPH_ASSIGN_OR_RETURN(Test test, sources_.Make(number, *wanted));
    VLOG(1) << "test " << number << ": " << Printable(test.origin->name) << " with seed "
            << test.seed << ", " << Counted(test.words.size(), "word") << ", "
            << Counted(test.expectation->inputs().size(), "input");
    made = {std::move(test), wanted};
  }
  const Test* const test = &made->test;
  JudgeOptions options = baseline.options;
  options.flags = targets[target].first().FlagsFor(*test);
  if (test->program) {
    MORPH_ASSIGN_OR_RETURN(ProgramJudgement judgement,
                           JudgeProgram(*test, targets[target], options));
    result.reach = judgement.whole.reach;
    result.shortfall = judgement.whole.shortfall;
    if (judgement.symptoms.empty()) return absl::OkStatus();
    result.symptoms = BucketsOfProbes(
        *test, std::move(judgement.symptoms), targets[target].first().Spelled(options.flags),
        [&](const Symptom& symptom) { return bucket_of(symptom, /*is_original=*/false); });
    return absl::OkStatus();
  }
  // A mutant does not compute what its original does.
  if (test->is_mutant) options.earlier_result = nullptr;
  MORPH_ASSIGN_OR_RETURN(Judgement judgement, Judge(*test, targets[target], options));
  DropInherited(baseline.symptoms, judgement);
  result.reach = judgement.reach;
  result.shortfall = judgement.shortfall;
  if (!judgement.symptoms.empty())
    result.symptoms = {bucket_of(judgement.symptoms[0], /*is_original=*/false)};
  return absl::OkStatus();
}

absl::StatusOr<TestResult> Tester::Run(uint64_t number, Targets& targets) {
  TestResult result;
  if (!sources_.IsProgram(number)) result.original = OriginalOf(number);
  std::optional<MadeTest> made;
  for (size_t target = 0; target < targets.size(); ++target) {
    absl::Status status = RunOn(target, number, targets, made, result.targets.emplace_back());
    const TestResult::OnTarget& on = result.targets.back();
    VLOG(1) << "test " << number << " on target " << target + 1 << ": "
            << (on.shortfall.empty() ? "judged" : Printable(on.shortfall)) << ", "
            << Counted(on.symptoms.size(), "symptom");
    if (made) {
      for (const Pass* pass : made->test.passes) result.passes.insert(pass->name);
    }
    if (status.ok()) continue;
    // The result is still counted, so that it does not hold back the test that lost the device.
    if (!absl::IsUnavailable(status)) return status;
    result.targets.back().shortfall = "its device was lost";
    if (!targets[target].is_stopped()) result.stop = status;
  }
  if (made && made->test.program) result.probes = generator::NotesOf(*made->test.program);
  return result;
}

absl::StatusOr<ReductionRequest> Tester::RequestFor(const proto::Bucket& bucket,
                                                    const proto::Bucket::Member& member,
                                                    Targets& targets) {
  const size_t original = OriginalOf(member.test());
  const Stage& first = targets[bucket.target()].first();
  MORPH_ASSIGN_OR_RETURN(const SourceOptions* options, OptionsFor(bucket.target(), targets));
  MORPH_ASSIGN_OR_RETURN(Test test, member.is_original() ? OriginalAt(original, *options)
                                                         : sources_.Make(member.test(), *options));
  const Flags flags = member.is_original() ? first.UsualFlags() : first.FlagsFor(test);
  const bool runs = bucket.verdict() == proto::WRONG_RESULT || targets[bucket.target()].is_driver();
  if (test.program) test = WithSteps(PartOf(test, member, runs));
  ReductionRequest request = {
      .test = std::move(test),
      .options = {.limits = limits_},
      .symptom = {.standing = bucket.standing(),
                  .verdict = bucket.verdict(),
                  .cause = bucket.message(),
                  .details = bucket.message(),
                  .stage = bucket.stage(),
                  .lost_device = bucket.lost_device()},
      .signature = {bucket.message(), bucket.signature(), bucket.grouping()}};
  const size_t input = request.test.program ? 0 : member.input();
  if (runs && input < request.test.expectation->inputs().size()) request.symptom.input = input;

  const absl::StatusOr<const KnownBaseline*> known = BaselineOf(original, bucket.target(), targets);
  // With no time left, the reduction will not call the target either.
  if (!known.ok() && !absl::IsCancelled(known.status())) return known.status();
  if (known.ok()) {
    request.options = (*known)->baseline->options;
    request.usual_lines = (*known)->usual_lines;
    if (!member.is_original()) request.symptoms_of_origin = (*known)->baseline->symptoms;
  }
  if (request.test.is_mutant) request.options.earlier_result = nullptr;
  request.options.flags = flags;
  return request;
}

}  // namespace morph::campaign
