// A test's inputs and wrong outputs, as plain text.

#ifndef CAMPAIGN_REPORT_VALUES_H_
#define CAMPAIGN_REPORT_VALUES_H_

#include <string>

#include "campaign/report/disassembly.h"
#include "execution/outcome.h"
#include "execution/test_case.h"

namespace morph::campaign {

// In both, `code` is the case's compute or fragment shader, and gives variables their names.

// The work, the specialization constants, the push constants, and the first values of each
// resource.
std::string DescribeInputs(const TestCase& test_case, const Disassembly& code);

// For each of the first wrong values: its place, and under that what was expected and what came.
std::string DescribeWrongValues(const TestCase& test_case, const Disassembly& code,
                                const Outcome& expected, const Outcome& actual);

}  // namespace morph::campaign

#endif  // CAMPAIGN_REPORT_VALUES_H_
