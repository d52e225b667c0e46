#include "campaign/jobs.h"

#include <algorithm>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "campaign/groups/groups.h"
#include "campaign/groups/key.h"
#include "campaign/known/matching.h"
#include "campaign/report/finding_files.h"
#include "campaign/report/title.h"
#include "campaign/symptoms/buckets.h"
#include "campaign/symptoms/causes.h"
#include "core/io/status_macros.h"

namespace morph::campaign {

absl::StatusOr<ReductionResult> RunJob(const ReductionJob& job, Tester& tester, Targets& targets,
                                       const std::function<bool()>& should_stop) {
  MORPH_ASSIGN_OR_RETURN(ReductionRequest request,
                         tester.RequestFor(job.bucket, job.member, targets));
  request.should_stop = should_stop;
  request.known = job.known;
  Target& target = targets[job.bucket.target()];
  MORPH_ASSIGN_OR_RETURN(const Reduction reduction, ReduceSymptom(request, target));
  ReductionResult result = {job.position, reduction.is_done};
  for (const Reproducer& reproducer : reduction.reproducers) {
    proto::Finding finding = job.finding;
    finding.set_reproducer(absl::StrCat(
        job.member.is_original() ? "original-" : "variant-", job.member.test(), "-",
        job.bucket.target(), "-", result.findings.size(),
        request.test.program ? absl::StrCat("-probe-", job.member.first_probe()) : ""));
    finding.set_steps_before_shrinking(request.test.program ? request.test.program->probes().size()
                                                            : request.test.steps.size());
    DescribeFinding(reproducer, finding);
    finding.set_culprit(target.DescribeStages(finding.stage()));
    finding.set_title(ComposeTitle(finding, reproducer.reduced));
    result.findings.emplace_back(finding, FindingFiles(finding, reproducer, target));
    result.lost_device |= reproducer.variant.symptom.lost_device;
  }
  if (reduction.known) result.findings.emplace_back(*reduction.known, Files());
  return result;
}

std::vector<std::pair<int, int>> DuePositions(const proto::Summary& summary) {
  std::vector<std::pair<int, int>> positions;
  for (int bucket = 0; bucket < summary.buckets_size(); ++bucket) {
    for (int member : DueMembers(summary.buckets(bucket))) positions.emplace_back(bucket, member);
  }
  std::ranges::stable_sort(positions, {}, [&](const std::pair<int, int>& one) {
    return std::pair(summary.buckets(one.first).standing() == proto::HELPER_FAILS, one.second);
  });
  return positions;
}

ReductionJob JobAt(std::pair<int, int> position, const proto::Summary& summary) {
  const proto::Bucket& bucket = summary.buckets(position.first);
  ReductionJob job = {position, bucket, bucket.members(position.second), {}};
  for (const proto::KnownBug& bug : summary.known()) {
    if (HasSignature(bug, bucket.verdict(), bucket.stage(), bucket.signature())) {
      job.known.push_back(bug);
    }
  }
  job.bucket.clear_members();
  job.bucket.clear_waiting();
  *job.finding.mutable_target() = summary.targets(static_cast<int>(bucket.target())).target();
  *job.finding.mutable_limits() = summary.limits();
  *job.finding.mutable_validator() = summary.validator();
  job.finding.set_variant_number(job.member.test());
  return job;
}

bool IsUnfiled(const proto::Bucket& bucket) {
  return std::ranges::all_of(bucket.members(),
                             [](const auto& member) { return member.findings().empty(); });
}

absl::StatusOr<std::vector<proto::Finding>> FileResult(ReductionResult result, Folder& folder,
                                                       proto::Summary& summary) {
  std::map<std::string, proto::Finding> before;
  for (const proto::Finding* finding : AllFindings(summary)) before[finding->id()] = *finding;
  proto::Summary draft = summary;
  proto::Bucket& bucket = *draft.mutable_buckets(result.position.first);
  proto::Bucket::Member& member = *bucket.mutable_members(result.position.second);
  if (result.lost_device)
    draft.mutable_targets(static_cast<int>(bucket.target()))->set_lost_device(true);
  // A reduction that was cut short must not replace a better one, nor pass for another bug.
  if (!result.is_done && !IsUnfiled(bucket)) {
    std::erase_if(result.findings, [](const auto& one) { return one.first.is_cut_short(); });
  }
  if (result.is_done || !result.findings.empty()) member.clear_findings();
  member.set_is_done(result.is_done);
  for (const auto& [finding, files] : result.findings) *member.add_findings() = finding;
  AdmitNextProbe(bucket);
  Regroup(draft);

  std::vector<proto::Finding> added;
  for (auto& [finding, files] : result.findings) {
    if (KnownBugOf(finding, draft) != nullptr) continue;
    finding.set_id(GroupId(finding, draft));
    MORPH_RETURN_IF_ERROR(folder.File(finding, std::move(files)));
  }
  for (const proto::Finding* finding : AllFindings(draft)) {
    if (before.erase(finding->id()) == 0) added.push_back(*finding);
  }
  for (const auto& [id, finding] : before) folder.Remove(finding);
  summary = std::move(draft);
  return added;
}

}  // namespace morph::campaign
