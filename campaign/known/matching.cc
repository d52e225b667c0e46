#include "campaign/known/matching.h"

#include <algorithm>
#include <string>
#include <string_view>

#include "absl/strings/str_join.h"
#include "campaign/symptoms/signature.h"
#include "campaign/symptoms/traits.h"

namespace morph::campaign {
namespace {

// Traits are only a guess, which is not made of a bug that may have been mended.
bool HasTraitsOf(const proto::KnownBug& bug, const std::string& traits) {
  return bug.state() == proto::Recheck::STILL_THERE && !traits.empty() &&
         std::ranges::any_of(bug.traits(),
                             [&](const auto& of) { return HasAllTraits(traits, of); });
}

}  // namespace

bool HasSignature(const proto::KnownBug& bug, proto::Failure verdict, std::string_view stage,
                  std::string_view signature) {
  return bug.finding().verdict() == verdict && bug.finding().stage() == stage &&
         std::ranges::any_of(bug.signatures(),
                             [&](const std::string& known) { return Matches(known, signature); });
}

const proto::KnownBug* KnownBugOf(const proto::Bucket& symptom, const proto::Summary& summary) {
  if (symptom.standing() != proto::CONFIRMED || symptom.lost_device()) return nullptr;
  for (const proto::KnownBug& bug : summary.known()) {
    if (HasSignature(bug, symptom.verdict(), symptom.stage(), symptom.signature()) &&
        (symptom.grouping() == proto::BY_SIGNATURE ||
         HasTraitsOf(bug, symptom.members(0).traits()))) {
      return &bug;
    }
  }
  return nullptr;
}

const proto::KnownBug* KnownBugOf(const proto::Finding& finding, const proto::Summary& summary) {
  if (finding.standing() != proto::CONFIRMED) return nullptr;
  for (const proto::KnownBug& bug : summary.known()) {
    if (bug.finding().key() == finding.key()) return &bug;
  }
  // A key is made in one way for programs and in another for variants, and has the offsets of
  // one build.
  const std::string operations = absl::StrJoin(finding.operations(), " ");
  for (const proto::KnownBug& bug : summary.known()) {
    if (!HasSignature(bug, finding.verdict(), finding.stage(), finding.signature())) continue;
    if (bug.grouping() == proto::BY_SIGNATURE) return &bug;
    if (bug.finding().blamed_pass() != finding.blamed_pass()) continue;
    if (bug.grouping() == proto::BY_PASS || HasTraitsOf(bug, finding.traits()) ||
        (bug.state() == proto::Recheck::STILL_THERE && !operations.empty() &&
         std::ranges::count(bug.operations(), operations) != 0)) {
      return &bug;
    }
  }
  return nullptr;
}

}  // namespace morph::campaign
