#include "campaign/campaign.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "campaign/folder/reading.h"
#include "campaign/groups/groups.h"
#include "campaign/job_queue.h"
#include "campaign/jobs.h"
#include "campaign/known/known_file.h"
#include "campaign/migration.h"
#include "campaign/report/page.h"
#include "campaign/retrial.h"
#include "campaign/symptoms/causes.h"
#include "campaign/tester.h"
#include "campaign/text.h"
#include "campaign/time_share.h"
#include "core/io/status_macros.h"
#include "execution/process/signals.h"

namespace morph::campaign {
namespace {

using Activity = Progress::Activity;

// How far threads may run ahead of a slow test.
constexpr size_t kMostWaiting = 20'000;
// After the time is up: when reductions stop at their best so far, when their last calls must end,
// and when those must that repeat the symptoms for which nothing has been filed.
constexpr absl::Duration kReductionsStop = absl::Seconds(20);
constexpr absl::Duration kCallsEnd = absl::Seconds(22);
constexpr absl::Duration kLastCallsEnd = absl::Seconds(27);

// The calling thread alone touches the summary and the folder. The others only compute.
class Run {
 public:
  Run(const Sources& sources, const CampaignOptions& options, Folder& folder,
      proto::Summary& summary)
      : sources_(sources),
        options_(options),
        folder_(folder),
        summary_(summary),
        tester_(sources, summary, options.continues_after_device_loss),
        share_(options.jobs, [this] { return Elapsed(); }),
        shard_(summary.shard()),
        shards_(summary.shards()),
        first_(summary.variants()),
        earlier_seconds_(summary.seconds()),
        limits_(LimitsOf(summary.limits())),
        next_(first_) {}

  absl::Status Go() {
    MORPH_ASSIGN_OR_RETURN(Targets targets, MakeTargets());
    MORPH_RETURN_IF_ERROR(Prepare(targets));
    {
      std::vector<std::jthread> threads;
      testers_ = options_.jobs;
      for (uint32_t i = 0; i < options_.jobs; ++i) {
        threads.emplace_back([this] { TestAll(); });
        threads.emplace_back([this] { ReduceAll(JobQueue::kProbes); });
        threads.emplace_back([this] { ReduceAll(JobQueue::kModules); });
      }
      // So that a new kind of symptom does not wait for long reductions of a known one.
      threads.emplace_back([this] { ReduceAll(JobQueue::kFirsts); });
      Coordinate();
    }
    absl::Status status = error_;
    status.Update(FileWhatIsLeft(targets));
    // It may have been lost over another build's finding, which no test of its own shows.
    for (int i = 0; i < summary_.targets_size(); ++i) {
      if (targets[i].is_stopped()) summary_.mutable_targets(i)->set_lost_device(true);
    }
    status.Update(Save());
    status.Update(Report());
    status.Update(WriteKnownFile(folder_.path(), summary_));
    return status;
  }

 private:
  absl::Duration Elapsed() const {
    return absl::FromChrono(std::chrono::steady_clock::now() - start_);
  }
  double Seconds() const { return earlier_seconds_ + absl::ToDoubleSeconds(Elapsed()); }
  absl::Duration Overtime() const { return Elapsed() - options_.time; }
  bool IsAborted() const { return has_failed_ || WasInterrupted(); }
  bool MustStopReducing() const { return IsAborted() || Overtime() > kReductionsStop; }
  uint64_t NumberOf(uint64_t index) const { return index * shards_ + shard_; }

  void SetDeadline(Targets& targets, absl::Duration overtime) const {
    for (Target& target : targets) {
      target.time_left = [this, overtime] {
        return has_failed_ ? absl::ZeroDuration() : overtime - Overtime();
      };
    }
  }
  absl::StatusOr<Targets> MakeTargets() {
    MORPH_ASSIGN_OR_RETURN(Targets targets, tester_.MakeTargets());
    SetDeadline(targets, kCallsEnd);
    return targets;
  }

  // The mutex is held. Being stopped is no error.
  void Fail(const absl::Status& status) {
    if (status.ok() || absl::IsCancelled(status)) return;
    error_.Update(status);
    has_failed_ = true;
  }

  absl::Status Prepare(Targets& targets) {
    const auto has_driver = [](const Target& target) {
      return target.stages().back()->name() == "vulkan";
    };
    if (summary_.targets(0).target().has_driver() && std::ranges::none_of(targets, has_driver)) {
      return absl::InvalidArgumentError(
          "--device, --compile-only and --driver-prefix are for a driver, and no target is one");
    }
    ReportProgress(Activity::kCheckingTargets, 0, 0);
    const absl::StatusOr<bool> takes_variants = tester_.CheckTargets(NumberOf(first_), targets);
    if (!takes_variants.ok() && !absl::IsCancelled(takes_variants.status()))
      return takes_variants.status();
    // If there are only the originals' own failures to report, each is met within so many variants.
    const uint64_t originals = std::max<size_t>(sources_.originals().size(), 1) * sources_.size();
    const uint64_t variants = takes_variants.value_or(true)
                                  ? options_.variants
                                  : std::min<uint64_t>(options_.variants, originals * shards_);
    end_ = (variants + shards_ - 1 - shard_) / shards_;
    for (int i = 0; i < summary_.targets_size(); ++i) {
      proto::Summary::TargetRecord& record = *summary_.mutable_targets(i);
      const std::string version =
          options_.versions.empty() ? targets[i].Version() : Printable(options_.versions[i]);
      if (!record.target().version().empty() && record.target().version() != version) {
        options_.on_warning(absl::StrCat(Printable(record.target().name()), " was ",
                                         record.target().version(), ", and is now ", version,
                                         "; each finding keeps the version that had it"));
      }
      record.mutable_target()->set_version(version);
      record.set_gives_results(targets[i].gives_results());
      named_.push_back(record.target());
    }
    for (proto::KnownBug& bug : *summary_.mutable_known()) {
      if (bug.state() != proto::Recheck::STATE_UNKNOWN) continue;
      ReportProgress(Activity::kRetryingKnownBugs, 0, 0);
      const absl::Status status = RetryKnownBug(bug, targets, limits_);
      if (!absl::IsCancelled(status)) MORPH_RETURN_IF_ERROR(status);
    }
    MORPH_RETURN_IF_ERROR(
        ReduceEarlierFindings(folder_, targets, [&] { return MustStopReducing(); }, summary_));
    has_usable_target_ = HasUsableTarget();
    return Save();
  }

  bool HasUsableTarget() const {
    return options_.continues_after_device_loss ||
           !std::ranges::all_of(summary_.targets(), &proto::Summary::TargetRecord::lost_device);
  }

  // Saving and reporting take longer with every finding, so each waits twenty times as long.
  absl::Duration NextAfter(absl::Duration start) const { return start + 20 * (Elapsed() - start); }

  absl::Status Save() {
    const absl::Duration start = Elapsed();
    summary_.set_seconds(Seconds());
    for (proto::Summary::TargetRecord& record : *summary_.mutable_targets()) {
      if (options_.continues_after_device_loss) record.set_lost_device(false);
    }
    Regroup(summary_);
    is_save_due_ = false;
    const absl::Status status = folder_.Save(summary_);
    next_save_ = std::max(NextAfter(start), start + absl::Seconds(1));
    return status;
  }

  absl::Status Report() {
    const absl::Duration start = Elapsed();
    const absl::Status status = WriteReport(folder_.path(), summary_);
    next_report_ = NextAfter(start);
    is_report_due_ = false;
    return status;
  }

  void TestAll() {
    std::optional<TimeShare::Turn> turn(std::in_place, share_, TimeShare::kTesting);
    absl::StatusOr<Targets> targets = MakeTargets();
    std::unique_lock lock(mutex_);
    Fail(targets.status());
    while (targets.ok() && !IsAborted() && has_usable_target_ && next_ < end_ &&
           Overtime() < absl::ZeroDuration()) {
      if (results_.size() >= kMostWaiting || waiting_probes_ >= options_.most_waiting_probes) {
        // The reductions that it waits for need the job.
        turn.reset();
        has_jobs_.wait_for(lock, std::chrono::milliseconds(50));
        lock.unlock();
        turn.emplace(share_, TimeShare::kTesting);
        lock.lock();
        continue;
      }
      const uint64_t index = next_++;
      lock.unlock();
      absl::StatusOr<TestResult> result = tester_.Run(NumberOf(index), *targets);
      lock.lock();
      Fail(result.ok() ? result->stop : result.status());
      if (!result.ok()) break;
      const bool has_symptom =
          std::ranges::any_of(result->targets, [](const auto& on) { return !on.symptoms.empty(); });
      results_.emplace(index, *std::move(result));
      ++tried_;
      if (has_symptom) Announce();
      lock.unlock();
      turn->Yield();
      lock.lock();
    }
    --testers_;
    Announce();
  }

  void ReduceAll(JobQueue::Choice choice) {
    // A driver's process is only started once there is something to reduce.
    absl::StatusOr<Targets> targets = Targets();
    std::unique_lock lock(mutex_);
    while (true) {
      std::optional<ReductionJob> job;
      has_jobs_.wait(lock, [&] { return is_over_ || (job = jobs_.Take(choice)); });
      if (!job) return;
      ++reducers_;
      lock.unlock();
      const absl::Duration start = Elapsed();
      absl::StatusOr<ReductionResult> result = Reduce(*job, targets);
      milliseconds_reducing_ += absl::ToInt64Milliseconds(Elapsed() - start);
      ++reduced_;
      lock.lock();
      Fail(result.status());
      if (result.ok()) reductions_.push_back(*std::move(result));
      --reducers_;
      Announce();
    }
  }

  absl::StatusOr<ReductionResult> Reduce(const ReductionJob& job,
                                         absl::StatusOr<Targets>& targets) {
    TimeShare::Turn turn(
        share_, HasProbes(job.bucket) ? TimeShare::kReducingProbes : TimeShare::kReducingModules);
    if (MustStopReducing()) return absl::CancelledError();
    if (targets.ok() && targets->empty()) targets = MakeTargets();
    MORPH_RETURN_IF_ERROR(targets.status());
    const auto should_stop = [&] {
      turn.Yield();
      return MustStopReducing();
    };
    MORPH_ASSIGN_OR_RETURN(ReductionResult result, RunJob(job, tester_, *targets, should_stop));
    const absl::Status status = FindBuilds(result, *targets, named_, limits_);
    // The reduction is worth keeping even if the other builds could not be tried.
    result.is_done &= !absl::IsCancelled(status);
    return result;
  }

  void Announce() {
    has_news_ = true;
    news_.notify_one();
  }

  void Coordinate() {
    std::unique_lock lock(mutex_);
    for (bool is_idle = false; !is_idle;) {
      news_.wait_for(lock, std::chrono::milliseconds(250), [&] { return has_news_; });
      has_news_ = false;
      const bool was_idle = testers_ == 0 && reducers_ == 0 && jobs_.empty();
      std::vector<ReductionResult> reductions = std::exchange(reductions_, {});
      std::vector<TestResult> results;
      while (auto next = results_.extract(summary_.variants() + results.size())) {
        results.push_back(std::move(next.mapped()));
      }
      const uint64_t tried = tried_;
      const Activity activity = testers_ == 0 ? Activity::kFinishing : Activity::kTesting;
      lock.unlock();

      for (const TestResult& result : results) {
        if (HasUsableTarget()) Count(result, summary_);
      }
      absl::Status status;
      for (ReductionResult& reduction : reductions) status.Update(File(std::move(reduction)));
      if (is_save_due_ || Elapsed() >= next_save_) status.Update(Save());
      if (is_report_due_ && Elapsed() >= next_report_) status.Update(Report());
      const std::vector<std::pair<int, int>> due = DuePositions(summary_);
      ReportProgress(activity, tried, due.size());

      lock.lock();
      Fail(status);
      has_usable_target_ = HasUsableTarget();
      waiting_probes_ = 0;
      for (const proto::Bucket& bucket : summary_.buckets())
        waiting_probes_ += bucket.waiting_size();
      jobs_.Refill(due, summary_, MustStopReducing() ? 0 : options_.jobs + 1);
      if (!jobs_.empty()) has_jobs_.notify_all();
      is_idle = was_idle && jobs_.empty();
    }
    is_over_ = true;
    has_jobs_.notify_all();
  }

  absl::Status File(ReductionResult reduction) {
    MORPH_ASSIGN_OR_RETURN(const std::vector<proto::Finding> added,
                           FileResult(std::move(reduction), folder_, summary_));
    is_save_due_ = true;
    if (added.empty()) return absl::OkStatus();
    for (const proto::Finding& finding : added) {
      summary_.mutable_found_at()->try_emplace(finding.id(), Seconds());
    }
    MORPH_RETURN_IF_ERROR(Save());
    for (const proto::Finding& finding : added) options_.on_finding(finding);
    is_report_due_ = true;
    return absl::OkStatus();
  }

  // Every kind of symptom that was seen gets a folder, if only an unreduced one.
  absl::Status FileWhatIsLeft(Targets& targets) {
    SetDeadline(targets, kLastCallsEnd);
    std::vector<std::pair<int, int>> due = DuePositions(summary_);
    // Repeating a hang would use up the time.
    std::ranges::stable_partition(
        due, [&](const auto& one) { return summary_.buckets(one.first).verdict() != proto::HANG; });
    for (const std::pair<int, int>& position : due) {
      if (!IsUnfiled(summary_.buckets(position.first))) continue;
      MORPH_ASSIGN_OR_RETURN(ReductionResult reduction, RunJob(JobAt(position, summary_), tester_,
                                                               targets, [] { return true; }));
      MORPH_RETURN_IF_ERROR(File(std::move(reduction)));
    }
    return absl::OkStatus();
  }

  void ReportProgress(Activity activity, uint64_t tried, size_t due) const {
    const uint64_t done = first_ + tried;
    const double rate = static_cast<double>(tried) / absl::ToDoubleSeconds(Elapsed());
    absl::Duration left = -Overtime();
    if (activity == Activity::kTesting) {
      left = std::min(left, absl::Seconds(static_cast<double>(end_ - std::min(done, end_)) / rate));
    } else if (activity == Activity::kFinishing) {
      left += kReductionsStop;
      // Each takes about as long as those so far.
      if (reduced_ != 0)
        left = std::min(
            left, absl::Milliseconds(milliseconds_reducing_ / reduced_ * due / options_.jobs));
    }
    options_.on_progress({activity, done, rate, summary_.findings_size(),
                          std::max(left, absl::ZeroDuration()), due});
  }

  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  const Sources& sources_;
  const CampaignOptions& options_;
  Folder& folder_;
  proto::Summary& summary_;
  Tester tester_;
  TimeShare share_;
  const uint64_t shard_, shards_;
  // These count this shard's variants.
  const uint64_t first_;
  uint64_t end_ = 0;
  const double earlier_seconds_;
  const Limits limits_;
  // The summary's targets, once their versions are known.
  std::vector<proto::CampaignTarget> named_;
  bool is_save_due_ = false, is_report_due_ = false;
  absl::Duration next_save_, next_report_;
  std::atomic<bool> has_failed_ = false;
  std::atomic<uint64_t> reduced_ = 0, milliseconds_reducing_ = 0;

  // It guards all below.
  std::mutex mutex_;
  std::condition_variable news_, has_jobs_;
  bool has_news_ = true;
  bool has_usable_target_ = true;
  bool is_over_ = false;
  uint32_t testers_ = 0, reducers_ = 0;
  uint64_t next_;
  uint64_t tried_ = 0;
  size_t waiting_probes_ = 0;
  // By index, until their turn.
  std::map<uint64_t, TestResult> results_;
  JobQueue jobs_;
  std::vector<ReductionResult> reductions_;
  absl::Status error_;
};

}  // namespace

absl::Status RunCampaign(const Sources& sources, const CampaignOptions& options, Folder& folder,
                         proto::Summary& summary) {
  for (const Pass& pass : Pass::All()) {
    if (NeedsOriginals(summary) &&
        std::ranges::count(summary.passes(), pass.name, &proto::Summary::PassRecord::name) == 0) {
      summary.add_passes()->set_name(pass.name);
    }
  }
  return Run(sources, options, folder, summary).Go();
}

}  // namespace morph::campaign
