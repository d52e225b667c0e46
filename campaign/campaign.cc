#include "campaign/campaign.h"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "campaign/bench.h"
#include "campaign/report.h"
#include "campaign/text.h"
#include "campaign/triage.h"
#include "core/io/status_macros.h"
#include "execution/process/signals.h"

namespace morph::campaign {
namespace {

// How far threads may run ahead of a symptom that is being shrunk.
constexpr size_t kMostWaiting = 20'000;
// How long shrinking may go on after the time is up.
constexpr absl::Duration kGrace = absl::Seconds(30);

class Run {
 public:
  Run(const Subjects& subjects, const CampaignOptions& options, const Folder& folder,
      proto::Summary& summary)
      : options_(options),
        folder_(folder),
        bench_(subjects, options.fuzz, summary),
        summary_(summary),
        shard_(summary.shard()),
        shards_(summary.shards()),
        first_(summary.variants()),
        end_((uint64_t{options.variants} + shards_ - 1 - shard_) / shards_),
        earlier_seconds_(summary.seconds()),
        next_(first_) {}

  absl::Status Go() {
    std::vector<Compilers> compilers(options_.jobs);
    for (Compilers& some : compilers) {
      for (const proto::Summary::TargetRecord& record : summary_.targets()) {
        MORPH_ASSIGN_OR_RETURN(some.emplace_back(), Compiler::Create(record.target()));
      }
    }
    MORPH_RETURN_IF_ERROR(bench_.CheckTargets(compilers.front()));
    for (int i = 0; i < summary_.targets_size(); ++i) {
      summary_.mutable_targets(i)->mutable_target()->set_version(
          Printable(compilers[0][i]->Version()));
    }
    MORPH_RETURN_IF_ERROR(Save());
    working_ = options_.jobs;
    std::vector<std::jthread> threads;
    threads.reserve(compilers.size());
    for (const Compilers& some : compilers) threads.emplace_back([&] { Work(some); });
    Watch();
    threads.clear();
    error_.Update(Save());
    error_.Update(WriteReport(folder_.path(), summary_));
    return error_;
  }

 private:
  absl::Duration Elapsed() const {
    return absl::FromChrono(std::chrono::steady_clock::now() - start_);
  }
  bool MustStop() const { return WasInterrupted() || Elapsed() > options_.time + kGrace; }
  uint64_t NumberOf(uint64_t index) const { return index * shards_ + shard_; }

  absl::Status Save() {
    summary_.set_seconds(earlier_seconds_ + absl::ToDoubleSeconds(Elapsed()));
    return folder_.Save(summary_);
  }

  void Watch() {
    constexpr int kTicksBetweenSaves = 4;
    std::unique_lock lock(mutex_);
    for (int tick = 1;
         !ended_.wait_for(lock, std::chrono::milliseconds(250), [&] { return working_ == 0; });
         ++tick) {
      const uint64_t done = first_ + tried_;
      const double rate = static_cast<double>(tried_) / absl::ToDoubleSeconds(Elapsed());
      const absl::Duration for_variants =
          absl::Seconds(static_cast<double>(end_ - std::min(done, end_)) / rate);
      options_.on_progress(
          {done, rate, summary_.findings_size(),
           std::max(std::min(options_.time - Elapsed(), for_variants), absl::ZeroDuration()),
           is_committing_});
      if (tick % kTicksBetweenSaves == 0) error_.Update(Save());
    }
  }

  void Work(const Compilers& compilers) {
    std::unique_lock lock(mutex_);
    while (error_.ok() && !MustStop()) {
      const bool has_more = next_ < end_ && Elapsed() < options_.time;
      if (!is_committing_ && waiting_.contains(summary_.variants())) {
        is_committing_ = true;
        const absl::Status status = CommitNext(compilers, lock);
        error_.Update(status);
        is_committing_ = false;
      } else if (has_more && waiting_.size() < kMostWaiting) {
        const uint64_t index = next_++;
        lock.unlock();
        absl::StatusOr<Trial> trial = bench_.Try(NumberOf(index), compilers);
        lock.lock();
        error_.Update(trial.status());
        if (trial.ok()) waiting_.emplace(index, *std::move(trial));
        ++tried_;
      } else if (has_more) {
        ended_.wait_for(lock, std::chrono::milliseconds(50));
      } else {
        // Whoever adds the next result commits it, and those after it.
        break;
      }
    }
    --working_;
    ended_.notify_all();
  }

  absl::StatusOr<std::vector<Dossier>> TriageAll(const Trial& trial, uint64_t number,
                                                 const Compilers& compilers,
                                                 proto::Summary& draft) {
    std::vector<Dossier> dossiers;
    for (int target = 0; target < draft.targets_size(); ++target) {
      for (const Symptom& symptom : trial.targets[target].symptoms) {
        MORPH_ASSIGN_OR_RETURN(Judge judge, bench_.JudgeOf(number, target, compilers));
        if (symptom.standing != proto::ORIGINAL_FAILS) judge.flags = trial.targets[target].flags;
        MORPH_ASSIGN_OR_RETURN(
            std::optional<Dossier> dossier,
            Triage({draft.targets(target).target(), judge, symptom, number,
                    [&] { return bench_.VariantOf(number); }, [&] { return MustStop(); }},
                   draft));
        if (dossier) dossiers.push_back(*std::move(dossier));
      }
    }
    return dossiers;
  }

  absl::Status CommitNext(const Compilers& compilers, std::unique_lock<std::mutex>& lock) {
    const Trial trial = std::move(waiting_.extract(summary_.variants()).mapped());
    std::vector<Dossier> dossiers;
    if (!std::ranges::all_of(trial.targets, [](const auto& on) { return on.symptoms.empty(); })) {
      proto::Summary draft = summary_;
      lock.unlock();
      auto triaged = TriageAll(trial, NumberOf(draft.variants()), compilers, draft);
      lock.lock();
      // Children that were ended by Ctrl-C gave no true answers.
      if (WasInterrupted()) return absl::OkStatus();
      MORPH_ASSIGN_OR_RETURN(dossiers, std::move(triaged));
      for (const Dossier& dossier : dossiers) {
        MORPH_RETURN_IF_ERROR(folder_.Add(dossier.finding, dossier.files));
      }
      summary_ = std::move(draft);
    }
    Count(trial);
    if (dossiers.empty()) return absl::OkStatus();
    MORPH_RETURN_IF_ERROR(Save());
    for (const Dossier& dossier : dossiers) options_.on_finding(dossier.finding);
    return WriteReport(folder_.path(), summary_);
  }

  void Count(const Trial& trial) {
    summary_.set_variants(summary_.variants() + 1);
    for (int i = 0; i < summary_.targets_size(); ++i) {
      proto::Summary::TargetRecord& record = *summary_.mutable_targets(i);
      record.set_variants(record.variants() + trial.targets[i].was_given);
    }
    for (proto::Summary::PassRecord& pass : *summary_.mutable_passes()) {
      pass.set_variants(pass.variants() + trial.passes.contains(pass.name()));
    }
  }

  const CampaignOptions& options_;
  const Folder& folder_;
  Bench bench_;
  proto::Summary& summary_;
  const uint64_t shard_, shards_;
  // These count this shard's variants.
  const uint64_t first_, end_;
  const double earlier_seconds_;
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();

  // It guards the summary and all below.
  std::mutex mutex_;
  std::condition_variable ended_;
  uint64_t next_;
  uint64_t tried_ = 0;
  std::map<uint64_t, Trial> waiting_;
  bool is_committing_ = false;
  uint32_t working_ = 0;
  absl::Status error_;
};

}  // namespace

absl::Status RunCampaign(const Subjects& subjects, const CampaignOptions& options,
                         const Folder& folder, proto::Summary& summary) {
  for (const Pass& pass : Pass::All()) {
    if (std::ranges::count(summary.passes(), pass.name, &proto::Summary::PassRecord::name) == 0) {
      summary.add_passes()->set_name(pass.name);
    }
  }
  return Run(subjects, options, folder, summary).Go();
}

}  // namespace morph::campaign
