// The command line of //tools:campaign.

#ifndef TOOLS_CAMPAIGN_OPTIONS_H_
#define TOOLS_CAMPAIGN_OPTIONS_H_

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "absl/types/span.h"
#include "proto/campaign.pb.h"

namespace morph {

inline constexpr int kExitFindings = 1;
// For `git bisect run`.
inline constexpr int kExitSkipThisCommit = 125;

// What is not given is taken from the folder, if that holds a campaign.
struct CampaignCommand {
  // If set, it is all that is asked for.
  std::optional<std::string> text_to_print;

  std::vector<std::string> inputs;
  std::vector<std::string> targets;
  std::vector<std::string> versions;
  std::vector<std::string> known;
  // What the flags say of every target, besides its name.
  proto::CampaignTarget target_settings;
  proto::ValidatorFlags validator;
  proto::FuzzSettings fuzz;
  proto::SourceSettings glsl_and_hlsl;
  std::set<proto::Source> sources;
  proto::ProgramSettings programs;
  std::optional<std::string> out;
  std::optional<std::string> donors;
  std::optional<uint64_t> seed;
  // This one, and how many there are.
  std::optional<std::pair<uint32_t, uint32_t>> shard;
  std::optional<uint32_t> megabytes;
  std::optional<uint32_t> variants;
  std::optional<uint32_t> jobs;
  // Zero if not given.
  absl::Duration timeout;
  absl::Duration time;

  bool continues_after_device_loss = false;
  bool merge = false;
  bool recheck = false;
  std::optional<std::string> reproduce;
  bool bisect = false;
};

absl::StatusOr<CampaignCommand> ParseCampaignCommand(absl::Span<const std::string> arguments);

}  // namespace morph

#endif  // TOOLS_CAMPAIGN_OPTIONS_H_
