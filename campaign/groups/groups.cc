#include "campaign/groups/groups.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "campaign/known/matching.h"

namespace morph::campaign {
namespace {

using Member = proto::Bucket::Member;

struct Group {
  void Add(const proto::Finding& finding) {
    if (first == nullptr || ComesBefore(finding, *first)) first = &finding;
    targets.emplace(finding.target().name(), finding.target());
    modules.insert(finding.modules().begin(), finding.modules().end());
    members.insert(finding.variant_number());
  }

  const proto::Finding* first = nullptr;
  uint32_t occurrences = 0;
  std::set<uint64_t> members;
  std::set<std::string> modules;
  std::map<std::string, proto::CampaignTarget> targets;
};

// By their ids.
using Groups = std::map<std::string, Group>;

bool HasWholeFinding(const Member& member) {
  return !std::ranges::all_of(member.findings(), &proto::Finding::is_cut_short);
}

void AddBucket(const proto::Bucket& bucket, const proto::Summary& summary, Groups& groups) {
  if (!bucket.known().empty()) groups[bucket.known()].occurrences += bucket.occurrences();
  // One that was cut short is likely to be the same bug as one that was not.
  const bool has_whole = std::ranges::any_of(bucket.members(), HasWholeFinding);
  // Where the message names the bug, the members that were not reduced are that bug too.
  const proto::Finding* named = nullptr;
  uint32_t counted = 0;
  for (const Member& member : bucket.members()) {
    std::set<std::string> ids;
    for (const proto::Finding& finding : member.findings()) {
      if (finding.is_cut_short() && has_whole) continue;
      Group& group = groups[GroupId(finding, summary)];
      group.Add(finding);
      group.occurrences += ids.insert(GroupId(finding, summary)).second;
      if (named == nullptr ||
          (named->standing() != bucket.standing() && finding.standing() == bucket.standing())) {
        named = &finding;
      }
    }
    counted += member.is_done() || !ids.empty();
  }
  if (named == nullptr || bucket.grouping() == proto::BY_OPERATIONS) return;
  Group& group = groups[GroupId(*named, summary)];
  group.occurrences += bucket.occurrences() - counted;
  group.modules.insert(bucket.modules().begin(), bucket.modules().end());
  for (const Member& member : bucket.members()) {
    if (!member.is_done()) group.members.insert(member.test());
  }
}

proto::Finding FindingOf(const std::string& id, const Group& group) {
  proto::Finding finding = *group.first;
  finding.set_id(id);
  finding.set_occurrences(group.occurrences);
  for (const std::string& name : group.modules) {
    if (std::ranges::count(group.first->modules(), name) == 0) finding.add_modules(name);
  }
  finding.mutable_members()->Assign(group.members.begin(), group.members.end());
  finding.clear_targets();
  for (const auto& [name, target] : group.targets) *finding.add_targets() = target;
  return finding;
}

}  // namespace

void Regroup(proto::Summary& summary) {
  Groups groups;
  for (const proto::Finding& finding : summary.earlier_findings()) {
    groups[finding.id()].Add(finding);
    groups[finding.id()].occurrences += finding.occurrences();
  }
  for (const proto::Bucket& bucket : summary.buckets()) AddBucket(bucket, summary, groups);
  for (proto::KnownBug& bug : *summary.mutable_known()) {
    const auto group = groups.extract(bug.finding().id());
    bug.set_occurrences(group ? group.mapped().occurrences : 0);
    // Its own test passes, but others still show it.
    if (bug.occurrences() != 0 && bug.state() == proto::Recheck::FIXED) {
      bug.set_state(proto::Recheck::FAILS_OTHERWISE);
    }
  }

  std::map<std::string, proto::Recheck> rechecks;
  for (const proto::Finding* finding : AllFindings(summary)) {
    if (finding->has_recheck()) rechecks[finding->id()] = finding->recheck();
  }
  std::vector<proto::Finding> findings;
  for (const auto& [id, group] : groups) {
    findings.push_back(FindingOf(id, group));
    if (rechecks.contains(id)) *findings.back().mutable_recheck() = rechecks[id];
  }
  std::ranges::stable_sort(findings, ComesBefore);
  summary.clear_findings();
  summary.clear_set_apart();
  for (proto::Finding& finding : findings) {
    const bool is_confirmed = finding.standing() == proto::CONFIRMED;
    *(is_confirmed ? summary.add_findings() : summary.add_set_apart()) = std::move(finding);
  }
}

std::vector<const proto::Finding*> AllFindings(const proto::Summary& summary) {
  std::vector<const proto::Finding*> all;
  for (const auto* list : {&summary.findings(), &summary.set_apart()}) {
    for (const proto::Finding& finding : *list) all.push_back(&finding);
  }
  return all;
}

bool ComesBefore(const proto::Finding& a, const proto::Finding& b) {
  const auto rank = [](const proto::Finding& one) {
    return std::tuple<bool, bool, uint64_t, std::string_view>(
        !one.reproducer().empty(), one.is_cut_short(), one.variant_number(), one.reproducer());
  };
  return rank(a) < rank(b);
}

std::string GroupId(const proto::Finding& finding, const proto::Summary& summary) {
  if (const proto::KnownBug* bug = KnownBugOf(finding, summary)) return bug->finding().id();
  for (const proto::Finding& earlier : summary.earlier_findings()) {
    if (!earlier.key().empty() && earlier.key() == finding.key()) return earlier.id();
  }
  return finding.id();
}

void ClearGroupFields(proto::Finding& finding) {
  finding.set_occurrences(1);
  while (finding.modules_size() > 1) finding.mutable_modules()->RemoveLast();
  finding.clear_members();
  finding.clear_targets();
  finding.clear_recheck();
}

void Forget(const proto::Finding& finding, proto::Summary& summary) {
  const std::string& id = finding.id();
  for (proto::Bucket& bucket : *summary.mutable_buckets()) {
    for (Member& member : *bucket.mutable_members()) {
      auto& findings = *member.mutable_findings();
      const auto lost = std::ranges::remove_if(
          findings, [&](const proto::Finding& one) { return GroupId(one, summary) == id; });
      if (!lost.empty()) member.set_is_done(false);
      findings.erase(lost.begin(), lost.end());
    }
  }
  auto& earlier = *summary.mutable_earlier_findings();
  const auto lost = std::ranges::remove(earlier, id, &proto::Finding::id);
  earlier.erase(lost.begin(), lost.end());
}

}  // namespace morph::campaign
