// What a row of the report shows once it is opened, as HTML.

#ifndef CAMPAIGN_REPORT_PAGE_DETAILS_H_
#define CAMPAIGN_REPORT_PAGE_DETAILS_H_

#include <filesystem>
#include <string>

#include "proto/campaign.pb.h"

namespace morph::campaign {

// `folder` is the campaign's. Files that are missing from the finding's own are passed over.
std::string FindingDetails(const std::filesystem::path& folder, const proto::Finding& finding);

std::string KnownBugDetails(const proto::KnownBug& bug);

}  // namespace morph::campaign

#endif  // CAMPAIGN_REPORT_PAGE_DETAILS_H_
