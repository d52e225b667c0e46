#ifndef EXECUTION_AMBER_WRITER_H_
#define EXECUTION_AMBER_WRITER_H_

#include <string>

#include "absl/status/statusor.h"
#include "execution/outcome.h"
#include "execution/test_case.h"

namespace morph::amber {

struct ScriptOptions {
  // If it is not empty, the compute or fragment shader is read from this binary file.
  std::string module_file = {};
  // A finished run that went wrong. Where a NaN or an infinity is expected, which a script cannot
  // ask for, the script refuses this run's value instead.
  const Outcome* wrong = nullptr;
};

// A script that runs the case, with its shaders as SPIR-V assembly. If `expected` is given it must
// have finished, and the script expects its certain values, within their tolerances. The error is
// Unimplemented if AmberScript cannot express the case.
absl::StatusOr<std::string> WriteScript(const TestCase& test_case,
                                        const Outcome* expected = nullptr,
                                        const ScriptOptions& options = {});

}  // namespace morph::amber

#endif  // EXECUTION_AMBER_WRITER_H_
