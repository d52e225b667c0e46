// The report's lists of findings, a row for each. page.js sorts and filters them.

#ifndef CAMPAIGN_REPORT_PAGE_ROWS_H_
#define CAMPAIGN_REPORT_PAGE_ROWS_H_

#include <filesystem>
#include <string>

#include "campaign/report/page_timeline.h"
#include "proto/campaign.pb.h"

namespace morph::campaign {

// HTML for the filters, the new and known bugs, and what was set apart.
std::string FindingLists(const std::filesystem::path& folder, const proto::Summary& summary,
                         const Timeline& timeline);

}  // namespace morph::campaign

#endif  // CAMPAIGN_REPORT_PAGE_ROWS_H_
