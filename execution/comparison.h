// Whether two runs of a test case differ by more than conformant drivers may.

#ifndef EXECUTION_COMPARISON_H_
#define EXECUTION_COMPARISON_H_

#include <cstdint>
#include <string>
#include <vector>

#include "execution/outcome.h"
#include "execution/test_case.h"

namespace morph {

enum class Agreement : uint8_t {
  // Equal, or within its tolerance.
  kSame,
  // Different, but fragile or undefined in the reference, and so no evidence of a bug.
  kExcused,
  kDifferent,
};

struct Mismatch {
  uint32_t resource;
  uint64_t offset;
  // The binding, the offset and the member's name.
  std::string place;
  std::string expected;
  std::string actual;
};

struct OutputComparison {
  // The first few.
  std::vector<Mismatch> mismatches;
  // Of scalars.
  uint64_t mismatch_count = 0;
  uint64_t excused_bytes = 0;

  bool agrees() const { return mismatch_count == 0; }
};

// Both must have finished. The reference says what is certain, and within what tolerance. A value
// that is certain in it and undefined in the other is a mismatch, whatever its bytes.
OutputComparison Compare(const TestCase& test_case, const Outcome& reference, const Outcome& other);

// A line for each mismatch that is listed, and one for the rest.
std::string Describe(const OutputComparison& comparison);

// The verdict on each byte of one resource.
std::vector<Agreement> CompareBytes(const Output& reference, const Output& other);

// Makes a driver's outcome the reference for another run on a driver. It takes the interpreter's
// certainty, and twice its tolerances, since the two runs may err in opposite directions.
Outcome WithLeeway(Outcome driven, const Outcome& interpreted);

// The tolerance in the numbers that its format stores: whole steps, if that is normalised.
double StoredError(const Tolerance& tolerance);

// That of the least certain of these bytes.
Certainty CertaintyOf(const Output& output, uint64_t offset, uint32_t size);

}  // namespace morph

#endif  // EXECUTION_COMPARISON_H_
