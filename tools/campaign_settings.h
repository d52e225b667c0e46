#ifndef TOOLS_CAMPAIGN_SETTINGS_H_
#define TOOLS_CAMPAIGN_SETTINGS_H_

#include <filesystem>
#include <ostream>
#include <string>

#include "absl/status/statusor.h"
#include "campaign/sources/originals.h"
#include "core/io/donor_files.h"
#include "proto/campaign.pb.h"
#include "tools/campaign_options.h"

namespace morph {

// As given in the current folder.
proto::CampaignTarget TargetNamed(const std::string& name);

// The summary in the command's folder, or a new one, with the command's settings. Those that decide
// which variants are made, or who gets them, cannot change.
absl::StatusOr<proto::Summary> SettleSettings(const CampaignCommand& command);

// The limits that the command gives. The others are 0.
proto::TargetLimits LimitsGiven(const CampaignCommand& command);

// These two load what the variants are made from. They record it in a new summary, and refuse an
// old one that began with something else, naming the file.
absl::StatusOr<campaign::Originals> SettleOriginals(const CampaignCommand& command,
                                                    proto::Summary& summary,
                                                    std::ostream& warnings);
absl::StatusOr<DonorFiles> SettleDonors(const CampaignCommand& command, proto::Summary& summary,
                                        std::ostream& warnings);

// That a folder without a summary has nothing of an earlier campaign's to lose.
absl::Status CheckIsUnused(const std::filesystem::path& folder);

}  // namespace morph

#endif  // TOOLS_CAMPAIGN_SETTINGS_H_
