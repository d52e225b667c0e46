// The AmberScript of a bug report.

#ifndef CAMPAIGN_REPORT_AMBER_SCRIPT_H_
#define CAMPAIGN_REPORT_AMBER_SCRIPT_H_

#include <string>

#include "absl/status/statusor.h"
#include "campaign/reduction/reduction.h"

namespace morph::campaign {

struct IssueScript {
  std::string text;
  // AmberScript cannot state every expectation.
  bool passes_wrong_values;
};

// It runs the module in that file on the symptom's input. To stay short, it expects only the first
// values that were wrong or that the module should change.
absl::StatusOr<IssueScript> ScriptForIssue(const Evidence& reduced, const Target& target,
                                           const std::string& module_file);

}  // namespace morph::campaign

#endif  // CAMPAIGN_REPORT_AMBER_SCRIPT_H_
