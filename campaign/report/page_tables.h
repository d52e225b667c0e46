// The report's tables of counts, as HTML. Each is empty if it would have nothing to say.

#ifndef CAMPAIGN_REPORT_PAGE_TABLES_H_
#define CAMPAIGN_REPORT_PAGE_TABLES_H_

#include <string>

#include "proto/campaign.pb.h"

namespace morph::campaign {

// How far the tests got on each target, and how many findings of each verdict it has.
std::string TargetsTable(const proto::Summary& summary);
// Why the others got no further.
std::string NotJudged(const proto::Summary& summary);
// How much each generator and pass was used, and which findings it led to.
std::string YieldTables(const proto::Summary& summary);

}  // namespace morph::campaign

#endif  // CAMPAIGN_REPORT_PAGE_TABLES_H_
