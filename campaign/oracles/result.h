// Whether a result is wrong. It is only if the interpreter vouches for the test, and is certain.

#ifndef CAMPAIGN_ORACLES_RESULT_H_
#define CAMPAIGN_ORACLES_RESULT_H_

#include <optional>
#include <string>
#include <vector>

#include "campaign/oracles/symptom.h"
#include "campaign/sources/test.h"
#include "execution/outcome.h"

namespace morph::campaign {

inline bool HasFinished(const Outcome& outcome) { return outcome.kind == Outcome::Kind::kFinished; }
// Such as "undefined behaviour: ...".
std::string Account(const Outcome& outcome);

// In all that follows, the test's reference finishes on that input.

// The quick check, against the reference alone.
bool Agrees(const Test& test, size_t input, const Freedoms& freedoms, const Outcome& actual);

// The interpreter's run of the test's own module, which must be valid.
Outcome OwnResult(const Test& test, size_t input, const Freedoms& freedoms);
// Nothing if that run is defined and, unless the test is a mutant, equal to the reference's.
std::optional<Symptom> FaultOfTest(const Test& test, size_t input, const Freedoms& freedoms,
                                   const Outcome& own);

struct ResultVerdict {
  std::vector<Symptom> symptoms;
  Outcome expected = {};
};

// The full check of a valid test. `is_interpreted` says that `actual` is the interpreter's run of
// what the target made, and so knows its own certainty.
ResultVerdict WeighResult(const Test& test, size_t input, const Freedoms& freedoms,
                          const Outcome& actual, bool is_interpreted);

// Of two runs on a driver. With no interpreter to give tolerances, it passes over what may be a
// rounding.
std::vector<Symptom> CompareRoughly(const TestCase& test_case, const Outcome& earlier,
                                    const Outcome& actual);

// Whether that very byte is wrong, in a case whose resources may have been dropped or cut short.
bool IsWrongAt(const WrongOutput& output, const TestCase& test_case, const Outcome& expected,
               const Outcome& actual);

}  // namespace morph::campaign

#endif  // CAMPAIGN_ORACLES_RESULT_H_
