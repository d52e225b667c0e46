#ifndef EXECUTION_AMBER_WRITER_H_
#define EXECUTION_AMBER_WRITER_H_

#include <string>

#include "absl/status/statusor.h"
#include "execution/outcome.h"
#include "execution/test_case.h"

namespace morph::amber {

// A script that runs the case, with its shaders as SPIR-V assembly. If `expected` is given it must
// have finished, and the script expects its certain values, within their tolerances. The error is
// Unimplemented if AmberScript cannot express the case.
absl::StatusOr<std::string> WriteScript(const TestCase& test_case,
                                        const Outcome* expected = nullptr);

}  // namespace morph::amber

#endif  // EXECUTION_AMBER_WRITER_H_
