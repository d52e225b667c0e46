// What ran in a test that showed a symptom, and what should have come of it.

#ifndef CAMPAIGN_REPORT_EVIDENCE_H_
#define CAMPAIGN_REPORT_EVIDENCE_H_

#include <optional>
#include <string>

#include "campaign/reduction/reduction.h"
#include "execution/outcome.h"
#include "execution/test_case.h"

namespace morph::campaign {

// The last module that a stage made, valid or not. Null if none made any.
const Words* LastEmitted(const Evidence& evidence);

// Whether the run finished, with values that differ from those expected.
bool HasWrongValues(const Evidence& evidence);

// Why values of the target's output are undefined, a line each. Empty if none is.
std::string UndefinedCauses(const Evidence& evidence, const Target& target);

// For the rest, the symptom must have an input.

// That input with the last valid module, which is the one that goes wrong when run.
TestCase CaseThatRan(const Evidence& evidence);
// Nothing unless the interpreter finishes.
std::optional<Outcome> ExpectedOf(const Evidence& evidence, const Target& target);

}  // namespace morph::campaign

#endif  // CAMPAIGN_REPORT_EVIDENCE_H_
