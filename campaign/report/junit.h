// A campaign as test results, for CI systems.

#ifndef CAMPAIGN_REPORT_JUNIT_H_
#define CAMPAIGN_REPORT_JUNIT_H_

#include <string>

#include "proto/campaign.pb.h"

namespace morph::campaign {

// JUnit XML. Each new finding is a failure and each known bug is skipped. Each target is a case
// too, which passes unless it was not really tested. A fault of spirv-morph is an error.
std::string JunitXml(const proto::Summary& summary);

}  // namespace morph::campaign

#endif  // CAMPAIGN_REPORT_JUNIT_H_
