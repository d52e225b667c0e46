// What an oracle sees when something is wrong.

#ifndef CAMPAIGN_ORACLES_SYMPTOM_H_
#define CAMPAIGN_ORACLES_SYMPTOM_H_

#include <cstdint>
#include <optional>
#include <string>

#include "proto/campaign.pb.h"

namespace morph::campaign {

// One thing that a shader computes. Where every invocation writes its own element of an array,
// those elements are one output.
struct WrongOutput {
  // It is the same for every variant of a module.
  std::string name;
  // Of its first wrong scalar: the resource, as RoleOf gives it, and the byte.
  std::string role;
  uint64_t offset;
  // In a generated program, all that one probe writes is one output.
  std::optional<uint32_t> probe = {};
};

struct Symptom {
  // CONFIRMED here means that the target is to blame if it happens again.
  proto::Standing standing = proto::CONFIRMED;
  proto::Failure verdict = proto::FAILURE_UNKNOWN;
  // How the stage ended, or what is wrong with its product, in a line.
  std::string cause = {};
  // All that is to be said, the telling line first.
  std::string details = {};
  // By a stage that failed.
  std::string printed = {};

  // The one that is blamed, or "first..last" where the oracle cannot see between them.
  std::string stage = {};
  // Which of the test's inputs shows it. Nothing if compiling is enough.
  std::optional<size_t> input = {};
  std::optional<WrongOutput> output = {};
  bool lost_device = false;
};

inline std::string NameOfOutput(const Symptom& symptom) {
  return symptom.output ? symptom.output->name : "";
}

}  // namespace morph::campaign

#endif  // CAMPAIGN_ORACLES_SYMPTOM_H_
