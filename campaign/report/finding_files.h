// What a finding's folder holds, besides finding.json.

#ifndef CAMPAIGN_REPORT_FINDING_FILES_H_
#define CAMPAIGN_REPORT_FINDING_FILES_H_

#include "campaign/folder/layout.h"
#include "campaign/reduction/reduction.h"
#include "proto/campaign.pb.h"

namespace morph::campaign {

Files FindingFiles(const proto::Finding& finding, const Reproducer& reproducer,
                   const Target& target);
// Only those whose names start with "reduced".
Files ReducedFiles(const Reproducer& reproducer, const Target& target);

}  // namespace morph::campaign

#endif  // CAMPAIGN_REPORT_FINDING_FILES_H_
