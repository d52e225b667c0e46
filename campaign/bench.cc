#include "campaign/bench.h"

#include <cstdint>
#include <mutex>
#include <numeric>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "campaign/folder.h"
#include "campaign/text.h"
#include "core/engine/random.h"
#include "core/io/status_macros.h"
#include "execution/process/signals.h"

namespace morph::campaign {

Bench::Bench(const Subjects& subjects, const FuzzOptions& fuzz, const proto::Summary& settings)
    : subjects_(subjects),
      fuzz_(fuzz),
      settings_(settings),
      order_(subjects.size()),
      baselines_(subjects.size() * settings.targets_size()) {
  std::iota(order_.begin(), order_.end(), 0);
  Random(settings.seed()).Shuffle(order_);
}

// Each round starts one further on, so that every shard meets every subject.
size_t Bench::SubjectOf(uint64_t number) const {
  return order_[(number + number / order_.size()) % order_.size()];
}

Variant Bench::VariantOf(uint64_t number) const {
  return MakeVariant(*subjects_[SubjectOf(number)], fuzz_, settings_.seed() + number);
}

absl::StatusOr<Judge> Bench::JudgeFor(size_t subject, size_t target, const Compilers& compilers) {
  Compiler& compiler = *compilers[target];
  Judge judge = {compiler, *subjects_[subject], compiler.UsualFlags(), LimitsOf(settings_.limits()),
                 settings_.mutate()};
  KnownBaseline& known = baselines_[subject * compilers.size() + target];
  std::call_once(known.once, [&] {
    known.status = judge.ExamineOriginal();
    known.baseline = judge.baseline;
  });
  MORPH_RETURN_IF_ERROR(known.status);
  judge.baseline = known.baseline;
  return judge;
}

absl::Status Bench::CheckTarget(size_t target, const Compilers& compilers) {
  constexpr int kMostHangs = 3;
  std::string cause = "it can run none of the modules";
  int hangs = 0;
  for (size_t subject : order_) {
    MORPH_ASSIGN_OR_RETURN(const Judge judge, JudgeFor(subject, target, compilers));
    const std::optional<Symptom>& failure = judge.baseline->failure;
    if (WasInterrupted() || (!failure && judge.baseline->depth != Baseline::Depth::kNone)) {
      return absl::OkStatus();
    }
    if (!failure) continue;
    cause =
        absl::StrCat("it fails on every original that was tried, such as ", judge.subject.name(),
                     ":\n", NameOf(failure->verdict), ": ", Printable(failure->details));
    if (failure->verdict == proto::HANG && ++hangs == kMostHangs) break;
  }
  return absl::InvalidArgumentError(cause);
}

absl::Status Bench::CheckTargets(const Compilers& compilers) {
  for (int i = 0; i < settings_.targets_size(); ++i) {
    if (const absl::Status status = CheckTarget(i, compilers); !status.ok()) {
      return absl::InvalidArgumentError(
          absl::StrCat("--target=", settings_.targets(i).target().name(), ": ", status.message()));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<Trial> Bench::Try(uint64_t number, const Compilers& compilers) {
  Trial trial;
  std::optional<Variant> variant;
  for (size_t target = 0; target < compilers.size(); ++target) {
    Trial::OnTarget& result = trial.targets.emplace_back();
    MORPH_ASSIGN_OR_RETURN(Judge judge, JudgeOf(number, target, compilers));
    if (judge.baseline->failure) result.symptoms.push_back(*judge.baseline->failure);
    if (judge.baseline->depth == Baseline::Depth::kNone) continue;
    if (!variant) variant = VariantOf(number);
    result.flags = judge.flags = judge.compiler.FlagsFor(variant->seed);
    MORPH_ASSIGN_OR_RETURN(const Examination examination, judge.Examine(variant->words));
    result.was_given = !examination.is_unsupported;
    if (examination.symptom) result.symptoms.push_back(*examination.symptom);
  }
  if (variant) {
    for (const Pass* pass : variant->passes) trial.passes.insert(pass->name);
  }
  return trial;
}

}  // namespace morph::campaign
