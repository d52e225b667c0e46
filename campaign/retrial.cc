#include "campaign/retrial.h"

#include <algorithm>
#include <string>
#include <vector>

#include "campaign/folder/stored_tests.h"
#include "campaign/recheck.h"
#include "core/io/files.h"
#include "core/io/status_macros.h"

namespace morph::campaign {
namespace {

bool HasStage(const Target& target, const proto::Finding& finding) {
  return !target.DescribeStages(finding.stage()).empty();
}

}  // namespace

absl::Status RetryKnownBug(proto::KnownBug& bug, Targets& targets, const Limits& limits) {
  const absl::StatusOr<Test> test = ReducedTestOf(bug.finding(), bug.module(), bug.inputs());
  if (!test.ok()) return FileError("--known: " + bug.finding().id(), test.status().message());
  proto::Recheck::State worst = proto::Recheck::STATE_UNKNOWN;
  for (Target& target : targets) {
    if (!HasStage(target, bug.finding())) continue;
    MORPH_ASSIGN_OR_RETURN(const Retrial retrial, Retry(bug.finding(), *test, target, limits));
    worst = std::max(worst, retrial.result.state());
    if (retrial.result.state() == proto::Recheck::STILL_THERE &&
        std::ranges::count(bug.signatures(), retrial.signature) == 0) {
      bug.add_signatures(retrial.signature);
    }
  }
  bug.set_state(worst == proto::Recheck::STATE_UNKNOWN ? proto::Recheck::CANNOT_TELL : worst);
  return absl::OkStatus();
}

absl::Status FindBuilds(ReductionResult& result, Targets& targets,
                        absl::Span<const proto::CampaignTarget> named, const Limits& limits) {
  for (auto& [finding, files] : result.findings) {
    const auto has_stage = [&](const Target& target) { return HasStage(target, finding); };
    if (finding.standing() != proto::CONFIRMED || finding.is_cut_short() || result.lost_device ||
        files.empty() || std::ranges::count_if(targets, has_stage) < 2) {
      continue;
    }
    MORPH_ASSIGN_OR_RETURN(const Test test,
                           ReducedTestOf(finding, files.at("reduced.spv"),
                                         finding.needs_inputs() ? files.at("reduced.case") : ""));
    for (size_t i = 0; i < targets.size(); ++i) {
      if (!has_stage(targets[i])) continue;
      Retrial retrial;
      retrial.result.set_state(proto::Recheck::STILL_THERE);
      if (named[i].name() != finding.target().name()) {
        MORPH_ASSIGN_OR_RETURN(retrial, Retry(finding, test, targets[i], limits));
      }
      *retrial.result.mutable_target() = named[i];
      *finding.add_builds() = retrial.result;
    }
  }
  return absl::OkStatus();
}

}  // namespace morph::campaign
