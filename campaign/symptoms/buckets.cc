#include "campaign/symptoms/buckets.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "campaign/symptoms/causes.h"

namespace morph::campaign {
namespace {

using Member = proto::Bucket::Member;

// Where the message names the bug, later members are only reduced if none so far was confirmed.
constexpr int kMostTries = 8;
// A compiler has hundreds of ways to refuse a text. Reducing them all would leave no time for the
// target's own bugs, so later ones only count as tests that were not judged.
constexpr int kMostFailuresOfHelpers = 8;

// Every member is kept up to this many, and a sample after that.
int KeptInFull(const proto::Bucket& bucket) {
  return bucket.grouping() == proto::BY_OPERATIONS ? 1000 : 32;
}

// How many members in a row may turn out to be known bugs, at the least.
int Patience(const proto::Bucket& bucket) {
  if (bucket.grouping() == proto::BY_SIGNATURE || bucket.standing() != proto::CONFIRMED) return 1;
  // Every step of a hang's reduction waits for a limit.
  return bucket.grouping() == proto::BY_PASS || bucket.verdict() == proto::HANG ? 3 : 24;
}

// Ever more sparse, so that a bug that has been reduced enough does not hide rarer ones for good.
bool IsSampled(const proto::Bucket& bucket, uint64_t position) {
  const auto root = static_cast<uint64_t>(std::llround(std::sqrt(position)));
  return Patience(bucket) > 1 && position >= 16 && root * root == position;
}

proto::Bucket* Find(const proto::Bucket& like, proto::Summary& summary) {
  for (proto::Bucket& bucket : *summary.mutable_buckets()) {
    if (bucket.target() == like.target() && bucket.standing() == like.standing() &&
        bucket.verdict() == like.verdict() && bucket.stage() == like.stage() &&
        bucket.signature() == like.signature() && bucket.family() == like.family() &&
        bucket.known() == like.known()) {
      return &bucket;
    }
  }
  return nullptr;
}

// Says whether any was new.
bool AddModules(const proto::Bucket& from, proto::Bucket& to) {
  const int before = to.modules_size();
  for (const std::string& name : from.modules()) {
    if (std::ranges::count(to.modules(), name) == 0) to.add_modules(name);
  }
  return to.modules_size() != before;
}

}  // namespace

proto::Bucket BucketOf(const Symptom& symptom, const Signature& signature, uint32_t target,
                       const Member& member, const std::string& module_name) {
  proto::Bucket bucket;
  bucket.set_target(target);
  bucket.set_standing(symptom.standing);
  bucket.set_verdict(symptom.verdict);
  bucket.set_stage(symptom.stage);
  bucket.set_signature(signature.text);
  bucket.set_grouping(signature.grouping);
  bucket.set_lost_device(symptom.lost_device);
  bucket.set_message(signature.message);
  bucket.set_occurrences(1);
  bucket.add_modules(module_name);
  *bucket.add_members() = member;
  bucket.mutable_members(0)->set_input(symptom.input.value_or(0));
  return bucket;
}

void CountSymptom(const proto::Bucket& one, proto::Summary& summary) {
  proto::Bucket* const bucket = Find(one, summary);
  if (bucket == nullptr) {
    if (one.standing() != proto::HELPER_FAILS || one.lost_device() ||
        std::ranges::count(summary.buckets(), one.standing(), &proto::Bucket::standing) <
            kMostFailuresOfHelpers) {
      *summary.add_buckets() = one;
    }
    return;
  }
  const bool is_new_module = AddModules(one, *bucket);
  if (!bucket->known().empty()) {
    // It is only counted.
  } else if (HasProbes(*bucket)) {
    *bucket->add_waiting() = one.members(0);
    AdmitNextProbe(*bucket);
  } else if (bucket->members_size() < KeptInFull(*bucket) ||
             IsSampled(*bucket, bucket->occurrences()) ||
             (is_new_module && bucket->grouping() == proto::BY_OPERATIONS)) {
    *bucket->add_members() = one.members(0);
  }
  bucket->set_occurrences(bucket->occurrences() + 1);
}

void MergeBucket(const proto::Bucket& other, proto::Summary& summary) {
  proto::Bucket* const bucket = Find(other, summary);
  if (bucket == nullptr) {
    *summary.add_buckets() = other;
    return;
  }
  AddModules(other, *bucket);
  bucket->set_occurrences(bucket->occurrences() + other.occurrences());
  auto& members = *bucket->mutable_members();
  for (const Member& member : other.members()) {
    // Every shard tries the originals.
    const auto same = std::ranges::find_if(members, [&](const Member& known) {
      return member.is_original() && known.is_original() && known.module() == member.module();
    });
    if (same == members.end()) {
      *members.Add() = member;
      continue;
    }
    bucket->set_occurrences(bucket->occurrences() - 1);
    const auto rank = [](const Member& one) {
      return std::pair(one.findings().empty(), one.test());
    };
    if (rank(member) < rank(*same)) *same = member;
  }
  std::stable_sort(members.pointer_begin(), members.pointer_end(), [](auto* a, auto* b) {
    return std::pair(a->test(), !a->is_original()) < std::pair(b->test(), !b->is_original());
  });
}

std::vector<int> DueMembers(const proto::Bucket& bucket) {
  const int patience = Patience(bucket);
  const bool tries_each_module = bucket.grouping() == proto::BY_OPERATIONS && patience > 1;
  std::vector<int> due;
  std::set<std::string> keys;
  std::set<uint32_t> modules;
  // The members before this are all reduced. It grows each time that one turns out to be a new bug.
  int limit = 1;
  for (int i = 0; i < bucket.members_size(); ++i) {
    const Member& member = bucket.members(i);
    const bool is_new_module = modules.insert(member.module()).second;
    const bool is_sampled = i >= KeptInFull(bucket) || IsSampled(bucket, i) || HasProbes(bucket);
    if (i >= limit && !is_sampled && !(is_new_module && tries_each_module)) continue;
    if (!member.is_done()) due.push_back(i);
    // Whether this one is new is not known until those before it are done.
    if (!due.empty()) continue;
    bool is_settled = false;
    for (const proto::Finding& finding : member.findings()) {
      is_settled |= finding.standing() == bucket.standing();
      if (keys.insert(finding.key()).second && patience > 1) {
        // Where reduction says nothing of the cause, more of it is unlikely to.
        const bool says_nothing = finding.is_flaky() || finding.needs_size();
        limit = std::max(limit, says_nothing ? i + 2 : patience + 3 * i);
      }
    }
    // One that was merely slow does not use up a turn, nor at first does one that was not
    // confirmed.
    if (member.findings().empty() || (!is_settled && i + 1 < kMostTries)) ++limit;
  }
  return due;
}

Backlog BacklogOf(const proto::Summary& summary) {
  Backlog backlog;
  for (const proto::Summary::ShardRecord& shard : summary.merged()) {
    backlog.due += shard.due();
    backlog.passed_over += shard.passed_over();
  }
  // Each shard chose by its own buckets.
  if (summary.is_merge()) return backlog;
  for (const proto::Bucket& bucket : summary.buckets()) {
    if (!bucket.known().empty()) continue;
    const uint64_t due = DueMembers(bucket).size();
    const uint64_t rest =
        bucket.occurrences() - std::ranges::count_if(bucket.members(), &Member::is_done);
    if (HasProbes(bucket)) {
      backlog.due += due + bucket.waiting_size();
      backlog.passed_over += rest - due - bucket.waiting_size();
      continue;
    }
    const bool may_be_new = bucket.grouping() == proto::BY_OPERATIONS;
    // While some are due, the others may yet become so.
    if (due != 0) backlog.due += may_be_new ? rest : due;
    if (due == 0 && may_be_new) backlog.passed_over += rest;
  }
  return backlog;
}

}  // namespace morph::campaign
