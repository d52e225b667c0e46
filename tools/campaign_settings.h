#ifndef TOOLS_CAMPAIGN_SETTINGS_H_
#define TOOLS_CAMPAIGN_SETTINGS_H_

#include <string>

#include "absl/status/statusor.h"
#include "campaign/subject.h"
#include "proto/campaign.pb.h"
#include "tools/campaign_options.h"

namespace morph {

// As given in the current folder.
proto::CampaignTarget TargetNamed(const std::string& name);

// The summary in the command's folder, or a new one, with the command's settings. Those that decide
// which variants are made, or who gets them, cannot change.
absl::StatusOr<proto::Summary> SettleSettings(const CampaignCommand& command);

// Records the modules in a new summary, and checks them against an old one.
absl::Status SettleOriginals(const CampaignCommand& command, const campaign::Subjects& subjects,
                             proto::Summary& summary);

}  // namespace morph

#endif  // TOOLS_CAMPAIGN_SETTINGS_H_
