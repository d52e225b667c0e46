// What the duplicates of a finding have in common.

#ifndef CAMPAIGN_SIGNATURE_H_
#define CAMPAIGN_SIGNATURE_H_

#include <set>
#include <string>
#include <string_view>

#include "core/ir/module.h"
#include "proto/transformation.pb.h"

namespace morph::campaign {

struct Gist {
  // One line.
  std::string message;
  // The same without ids, numbers and addresses.
  std::string signature;
};

// From how a target ended, and the most telling thing that it printed.
Gist GistOf(std::string_view ending, std::string_view output = "");

// What is left after shrinking, without what merely supports it.
struct Remains {
  std::set<std::string> kinds;
  // Those that the variant has more of.
  std::set<std::string> opcodes;
};

Remains RemainsOf(const Module& original, const Module& variant,
                  const proto::TransformationSequence& steps);

std::string_view KindName(const proto::Transformation& step);

}  // namespace morph::campaign

#endif  // CAMPAIGN_SIGNATURE_H_
