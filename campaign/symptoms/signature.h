// What the occurrences of a symptom have in common, as far as that shows before any reduction.

#ifndef CAMPAIGN_SYMPTOMS_SIGNATURE_H_
#define CAMPAIGN_SYMPTOMS_SIGNATURE_H_

#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "campaign/oracles/symptom.h"
#include "proto/campaign.pb.h"

namespace morph::campaign {

struct Signature {
  // One line, for people.
  std::string message;
  // The same without ids, numbers, addresses and paths, for which it has "#".
  std::string text;
  proto::Grouping grouping;
};

// The lines that a target prints when all goes well too, in the form that signatures have.
using UsualLines = std::set<std::string>;
UsualLines UsualLinesOf(std::string_view printed);

Signature SignatureOf(const Symptom& symptom, const UsualLines& usual = {});

// With "#" for what changes from run to run, or from shader to shader.
std::string WithoutParticulars(std::string_view line);

// For two signatures of what is known to be one failure: with "#" for the few words that differ,
// such as a temporary name. Nothing if they have too little in common.
std::optional<std::string> Generalise(std::string_view a, std::string_view b);
// Whether the signature is the pattern, but for the words that stand where that has "#".
bool Matches(std::string_view pattern, std::string_view signature);

}  // namespace morph::campaign

#endif  // CAMPAIGN_SYMPTOMS_SIGNATURE_H_
