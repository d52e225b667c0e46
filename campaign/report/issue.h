// issue.md: a bug report that stands alone.

#ifndef CAMPAIGN_REPORT_ISSUE_H_
#define CAMPAIGN_REPORT_ISSUE_H_

#include "campaign/folder/layout.h"
#include "campaign/reduction/reduction.h"
#include "proto/campaign.pb.h"

namespace morph::campaign {

// GitHub takes no more characters than this in an issue.
inline constexpr size_t kLongestIssue = 65'536;

// Adds issue.md to the finding's other files, and issue.sh if the commands do not fit in it.
void AddIssue(const proto::Finding& finding, const Evidence& reduced, const Target& target,
              Files& files);

}  // namespace morph::campaign

#endif  // CAMPAIGN_REPORT_ISSUE_H_
