#include "campaign/duplicates.h"

#include <algorithm>
#include <string>
#include <vector>

#include "campaign/folder.h"

namespace morph::campaign {
namespace {

using Names = google::protobuf::RepeatedPtrField<std::string>;

void AddNew(const Names& more, Names& names) {
  for (const std::string& name : more) {
    if (std::ranges::count(names, name) == 0) *names.Add() = name;
  }
}

bool Overlap(const Names& a, const Names& b) { return std::ranges::find_first_of(a, b) != a.end(); }

}  // namespace

std::vector<proto::Finding*> PeersOf(const proto::Finding& finding, proto::Summary& summary) {
  std::vector<proto::Finding*> peers;
  for (proto::Finding& other : ListFor(finding.standing(), summary)) {
    if (other.standing() == finding.standing() && other.verdict() == finding.verdict() &&
        other.target().name() == finding.target().name()) {
      peers.push_back(&other);
    }
  }
  return peers;
}

proto::Finding* FindDuplicated(const proto::Finding& finding, proto::Summary& summary) {
  const bool has_message =
      finding.verdict() != proto::HANG && finding.verdict() != proto::WRONG_RESULT;
  for (proto::Finding* peer : PeersOf(finding, summary)) {
    const bool is_akin = !has_message && (Overlap(peer->kinds(), finding.kinds()) ||
                                          Overlap(peer->opcodes(), finding.opcodes()));
    if (is_akin || peer->signature() == finding.signature()) return peer;
  }
  return nullptr;
}

void CountDuplicate(const proto::Finding& duplicate, proto::Finding& earlier) {
  AddNew(duplicate.modules(), *earlier.mutable_modules());
  AddNew(duplicate.kinds(), *earlier.mutable_kinds());
  // An original is met again in every round.
  earlier.set_occurrences(earlier.standing() == proto::ORIGINAL_FAILS
                              ? earlier.modules_size()
                              : earlier.occurrences() + duplicate.occurrences());
}

}  // namespace morph::campaign
