#include "campaign/reduction/reduction.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "campaign/oracles/baseline.h"
#include "campaign/reduction/minimise.h"
#include "campaign/reduction/probe.h"
#include "campaign/reduction/steps.h"
#include "campaign/sources/programs.h"
#include "core/io/module_file.h"
#include "core/io/status_macros.h"

namespace morph::campaign {
namespace {

constexpr int kChancesToRepeat = 4;

Reproducer Unreduced(const ReductionRequest& request) {
  return AsItIs({request.test, request.options.flags, request.symptom}, request.signature);
}

// Takes one bug after another out of a test: the next wrong output that the last does not explain,
// and then whatever still goes wrong without the steps that set off those so far.
class BugSeparator {
 public:
  BugSeparator(const ReductionRequest& request, Target& target)
      : request_(request), probe_(request, target), test_(request.test) {}

  absl::StatusOr<Reduction> Run() && {
    absl::Status status = Separate();
    if (!status.ok() && !absl::IsCancelled(status)) return status;
    if (!status.ok() && reproducers_.empty()) {
      AddUnconfirmed("The campaign stopped before it could be repeated.");
      reproducers_[0].is_cut_short = true;
    }
    const bool is_done =
        status.ok() && std::ranges::none_of(reproducers_, &Reproducer::is_cut_short);
    if (const std::optional<Evidence>& lost = probe_.lost_device) {
      Evidence evidence = *lost;
      // A reduced module does not come from the origin by steps, so it is the origin of its own.
      if (evidence.test.origin == nullptr || evidence.test.steps.size() == 0) {
        evidence.test.origin = std::make_shared<Origin>(
            Origin{test_.origin->name,
                   evidence.test.words,
                   {},
                   Context(Module::Parse(evidence.test.words).value(), evidence.test.validator)});
      }
      reproducers_.push_back(AsItIs(evidence, probe_.SignatureOf(evidence.symptom)));
    }
    return Reduction{std::move(reproducers_), is_done, known_};
  }

 private:
  const Flags& flags() const { return request_.options.flags; }

  void AddUnconfirmed(std::string_view why) {
    ReductionRequest request = request_;
    request.symptom.standing = proto::UNCONFIRMED;
    absl::StrAppend(&request.symptom.details, "\n", why);
    reproducers_.push_back(Unreduced(request));
  }

  // Gives no symptoms if it does not happen again.
  absl::StatusOr<Judgement> Repeat() {
    const bool is_hang = request_.symptom.verdict == proto::HANG;
    const Limits limits =
        std::exchange(probe_.limits, LimitsToConfirm(request_.symptom.verdict, probe_.limits));
    for (int chance = 1;; ++chance) {
      MORPH_ASSIGN_OR_RETURN(Judgement judgement, probe_.Judge(test_, flags()));
      // One that ends when given longer is merely slow, and keeps the longer limit for the rest.
      if (is_hang && !judgement.symptoms.empty() && judgement.symptoms[0].verdict == proto::HANG) {
        probe_.limits = limits;
      }
      if (!judgement.symptoms.empty() || is_hang || chance == kChancesToRepeat) return judgement;
      probe_.tries = kChancesToRepeat;
    }
  }

  // The probes that showed it most often do so alone, but they may need the code around them.
  absl::StatusOr<Judgement> RepeatProbes() {
    if (test_.probes.size() != test_.program->probes().size()) {
      MORPH_ASSIGN_OR_RETURN(Judgement alone, probe_.Judge(test_, flags()));
      if (!alone.symptoms.empty()) return alone;
      test_ = WithSteps(WithProbes(test_, test_.program->all()));
    }
    MORPH_ASSIGN_OR_RETURN(Judgement judgement, Repeat());
    std::erase_if(judgement.symptoms, [&](const Symptom& symptom) {
      return symptom.output && symptom.output->probe &&
             std::ranges::count(request_.test.probes, *symptom.output->probe) == 0;
    });
    return judgement;
  }

  // Takes out the steps that set off each known bug, for as long as anything goes wrong.
  absl::Status DropKnownBugs(Judgement& judgement) {
    for (const proto::KnownBug& bug : request_.known) {
      const auto& operations = bug.finding().operations();
      if (test_.program || judgement.symptoms.empty() || probe_.tries > 1) break;
      if (bug.state() != proto::Recheck::STILL_THERE || operations.empty() ||
          bug.grouping() != proto::BY_OPERATIONS) {
        continue;
      }
      MORPH_ASSIGN_OR_RETURN(const Words words, ModuleWords(bug.module()));
      patterns_.emplace_back(Module::Parse(words).value(),
                             std::set<std::string>(operations.begin(), operations.end()));
      const uint32_t before = test_.steps.size();
      MORPH_ASSIGN_OR_RETURN(Judgement rest, JudgeTheRest());
      if (test_.steps.size() == before) continue;
      judgement = std::move(rest);
      if (judgement.symptoms.empty()) known_ = bug.finding();
    }
    return absl::OkStatus();
  }

  absl::Status Separate() {
    constexpr size_t kMostBugs = 8, kMostRepeats = 2;
    MORPH_ASSIGN_OR_RETURN(Judgement judgement, test_.program ? RepeatProbes() : Repeat());
    if (judgement.symptoms.empty() && request_.symptom.verdict != proto::HANG) {
      AddUnconfirmed("It did not happen again.");
    }
    MORPH_RETURN_IF_ERROR(DropKnownBugs(judgement));
    size_t repeats = 0;
    std::set<std::string> explained;
    while (reproducers_.size() < kMostBugs && repeats < kMostRepeats) {
      const auto symptom = std::ranges::find_if(judgement.symptoms, [&](const Symptom& one) {
        return !explained.contains(NameOfOutput(one));
      });
      if (symptom == judgement.symptoms.end()) {
        MORPH_ASSIGN_OR_RETURN(judgement, JudgeTheRest());
        if (judgement.symptoms.empty()) break;
        explained.clear();
        continue;
      }
      MORPH_ASSIGN_OR_RETURN(Reproducer reproducer, ReduceOne(*symptom, judgement));
      explained.insert(NameOfOutput(*symptom));
      if (reproducer.variant.test.steps.size() != 0) {
        for (const Symptom& same : reproducer.variant.judgement.symptoms) {
          if (same.output) explained.insert(same.output->name);
        }
      }
      if (!reproducer.operations.empty()) {
        patterns_.emplace_back(Module::Parse(reproducer.reduced.test.words).value(),
                               reproducer.operations);
      }
      // Only a symptom without a telling message may be hiding another like it. A program's other
      // probes are symptoms of their own.
      const bool is_last = test_.program || reproducer.is_cut_short || reproducer.is_flaky ||
                           !reproducer.is_shrunk ||
                           reproducer.signature.grouping != proto::BY_OPERATIONS;
      if (!IsRepeat(reproducer)) {
        reproducers_.push_back(std::move(reproducer));
      } else {
        ++repeats;
      }
      if (is_last) break;
    }
    return absl::OkStatus();
  }

  bool IsRepeat(const Reproducer& reproducer) const {
    return !reproducer.is_cut_short &&
           std::ranges::any_of(reproducers_, [&](const Reproducer& earlier) {
             return earlier.signature.text == reproducer.signature.text &&
                    earlier.blamed_pass == reproducer.blamed_pass &&
                    earlier.operations == reproducer.operations;
           });
  }

  absl::StatusOr<Judgement> JudgeTheRest() {
    const uint32_t before = test_.steps.size();
    for (const Pattern& pattern : std::exchange(patterns_, {})) {
      MORPH_ASSIGN_OR_RETURN(std::optional<Test> rest, WithoutPattern(test_, pattern));
      if (rest) test_ = *std::move(rest);
    }
    if (test_.steps.size() == before) return Judgement();
    MORPH_ASSIGN_OR_RETURN(Judgement judgement, probe_.Judge(test_, flags()));
    // A hang is a symptom only once it has outlasted a longer limit.
    std::erase_if(judgement.symptoms, [](const Symptom& symptom) {
      return symptom.standing != proto::CONFIRMED || symptom.verdict == proto::HANG;
    });
    return judgement;
  }

  absl::StatusOr<Reproducer> ReduceOne(const Symptom& symptom, const Judgement& judgement) {
    probe_.Seek(symptom);
    if (reproducers_.empty() && symptom.verdict == request_.symptom.verdict) {
      // Two runs of one module differ only in what is no part of the bug.
      std::string& text = probe_.signature.text;
      text = Generalise(text, request_.signature.text).value_or(text);
    }
    return Minimise({test_, flags(), symptom, judgement}, probe_);
  }

  const ReductionRequest& request_;
  Probe probe_;
  // What is left of the request's.
  Test test_;
  // Of the bugs that have been found, and are still in it.
  std::vector<Pattern> patterns_;
  std::vector<Reproducer> reproducers_;
  std::optional<proto::Finding> known_;
};

}  // namespace

absl::StatusOr<Reduction> ReduceSymptom(const ReductionRequest& request, Target& target) {
  // Each try may freeze the machine. An original's hang has already outlasted the longer limit.
  if ((request.symptom.lost_device && target.stop_on_device_loss != nullptr) ||
      (request.symptom.verdict == proto::HANG && request.test.steps.size() == 0)) {
    return Reduction{{Unreduced(request)}, true};
  }
  return BugSeparator(request, target).Run();
}

}  // namespace morph::campaign
