#include "campaign/symptoms/causes.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string>

#include "absl/strings/str_cat.h"
#include "campaign/symptoms/traits.h"

namespace morph::campaign {
namespace {

using Cause = proto::Bucket::Cause;

// Related operations have one key but few traits in common, and so few would explain everything.
std::string NameOfCause(const proto::Finding& finding) {
  std::string name = finding.key();
  for (const std::string& operation : finding.operations()) {
    absl::StrAppend(&name, " ", operation.substr(0, operation.find('.')));
  }
  return name;
}

// What two probes with one bug do not share is no part of it.
void LearnFrom(const proto::Bucket::Member& member, proto::Bucket& bucket) {
  for (const proto::Finding& finding : member.findings()) {
    const std::string traits = CommonTraits(member.traits(), finding.traits());
    auto known = std::ranges::find(*bucket.mutable_causes(), NameOfCause(finding), &Cause::name);
    if (known != bucket.mutable_causes()->end()) {
      known->set_traits(CommonTraits(known->traits(), traits));
      continue;
    }
    Cause& cause = *bucket.add_causes();
    cause.set_name(NameOfCause(finding));
    cause.set_traits(traits);
  }
}

bool IsWorthReducing(const proto::Bucket::Member& probe, proto::Bucket& bucket) {
  for (Cause& cause : *bucket.mutable_causes()) {
    if (!HasAllTraits(probe.traits(), cause.traits())) continue;
    cause.set_probes(cause.probes() + 1);
    // The 4th, the 16th, the 64th and so on, since another bug may have the same traits.
    return cause.probes() > 1 && std::has_single_bit(cause.probes()) &&
           std::countr_zero(cause.probes()) % 2 == 0;
  }
  return true;
}

}  // namespace

std::string TraitsOfCause(const proto::Finding& finding, const proto::Bucket& bucket) {
  const auto cause = std::ranges::find(bucket.causes(), NameOfCause(finding), &Cause::name);
  return cause == bucket.causes().end() ? "" : cause->traits();
}

void AdmitNextProbe(proto::Bucket& bucket) {
  if (!HasProbes(bucket)) return;
  if (!bucket.members().empty()) {
    const proto::Bucket::Member& last = *bucket.members().rbegin();
    if (!last.is_done()) return;
    // Learning from it again changes nothing.
    LearnFrom(last, bucket);
  }
  auto& waiting = *bucket.mutable_waiting();
  auto next =
      std::ranges::find_if(waiting, [&](const auto& one) { return IsWorthReducing(one, bucket); });
  if (next != waiting.end()) *bucket.add_members() = *next++;
  waiting.erase(waiting.begin(), next);
}

}  // namespace morph::campaign
