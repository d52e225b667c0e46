// What a run did, in figures and in words.

#ifndef EXECUTION_SUMMARY_H_
#define EXECUTION_SUMMARY_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "execution/outcome.h"
#include "execution/test_case.h"

namespace morph {

// Such as "undefined behaviour".
std::string_view NameOf(Outcome::Kind kind);

// Of the 4-byte words that a run changed or left in doubt. The rest are not counted, or a large
// buffer that is hardly used would hide a small one that is all fragile.
struct OutputCounts {
  uint64_t words = 0;
  uint64_t fragile = 0;
  uint64_t undefined = 0;
};

// For all of these the run must have finished.
OutputCounts CountOutputs(const TestCase& test_case, const Outcome& outcome);
// A line for each of the first few of Output::causes.
std::string DescribeCauses(const TestCase& test_case, const Outcome& outcome);
// A line for each resource that changed, and for its first few new values.
std::string Summarise(const TestCase& test_case, const Outcome& outcome);

}  // namespace morph

#endif  // EXECUTION_SUMMARY_H_
