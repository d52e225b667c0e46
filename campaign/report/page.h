#ifndef CAMPAIGN_REPORT_PAGE_H_
#define CAMPAIGN_REPORT_PAGE_H_

#include <filesystem>

#include "absl/status/status.h"
#include "proto/campaign.pb.h"

namespace morph::campaign {

// Writes junit.xml and report.html in the campaign's folder. The page needs no other file.
absl::Status WriteReport(const std::filesystem::path& folder, const proto::Summary& summary);

}  // namespace morph::campaign

#endif  // CAMPAIGN_REPORT_PAGE_H_
