// How much a campaign has really tested, so that it never passes in silence.

#ifndef CAMPAIGN_REPORT_COUNTS_H_
#define CAMPAIGN_REPORT_COUNTS_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "proto/campaign.pb.h"

namespace morph::campaign {

// Reasons that differ only in ids and numbers are one.
void CountShortfall(std::string_view reason, uint32_t variants,
                    proto::Summary::TargetRecord& record);

// Whether no variant's result was judged or, if it gives no results, no variant was compiled.
// Programs count only if there were no variants, since they say nothing of the user's shaders.
bool HasJudgedNothing(const proto::Summary::TargetRecord& record, const proto::Summary& summary);

// "variant", "program" or, if it has both, "test".
std::string_view NounForTests(const proto::Summary& summary);
// Such as "20 variants of 3 modules and 10 programs".
std::string DescribeTests(const proto::Summary& summary);

// For the console: a line for each target, and under it one for each main reason.
std::string DescribeCounts(const proto::Summary& summary);

// Why the findings may not be the whole story, a sentence each.
std::vector<std::string> Caveats(const proto::Summary& summary);

}  // namespace morph::campaign

#endif  // CAMPAIGN_REPORT_COUNTS_H_
