// What a reduced module is made of.

#ifndef CAMPAIGN_REDUCTION_OPERATIONS_H_
#define CAMPAIGN_REDUCTION_OPERATIONS_H_

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "campaign/sources/test.h"
#include "core/ir/module.h"

namespace morph::campaign {

// Those that may be the bug's cause, such as "OpSDiv" or "OpIAdd.64". It leaves out what only
// fetches their operands or carries their result to an output, what the target left alone in
// `emitted`, and any operation in whose place another does as well, which `still_shows` decides.
// `emitted` is valid, or empty.
absl::StatusOr<std::set<std::string>> TellingOperations(
    const Words& reduced, const Words& emitted,
    absl::FunctionRef<absl::StatusOr<bool>(const Words&)> still_shows);

// What the target has made of those operations, since two bugs in one seldom do the same to it: the
// kinds of operation that only `emitted` has, or "rewritten" if one has changed in its place.
// Empty if they are just gone, or if the target does not keep ids.
std::set<std::string> EffectsOn(const std::set<std::string>& operations, const Words& reduced,
                                const Words& emitted);

// What seems to set a bug off: its operations where one feeds another or, if none does, each alone.
class Pattern {
 public:
  Pattern(const Module& reduced, const std::set<std::string>& operations);

  int CountIn(const Module& module) const;

 private:
  // By opcode, with an extended instruction's number. A shorter declaration does not count.
  std::map<uint64_t, uint32_t> least_words_;
  // Of a user and its operand.
  std::set<std::pair<uint64_t, uint64_t>> pairs_;
};

// Those of which the variant's code has more, besides what every shader has.
std::set<std::string> AddedOpcodes(const Module& original, const Module& variant);

}  // namespace morph::campaign

#endif  // CAMPAIGN_REDUCTION_OPERATIONS_H_
