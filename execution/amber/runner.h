#ifndef EXECUTION_AMBER_RUNNER_H_
#define EXECUTION_AMBER_RUNNER_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "execution/amber/script.h"
#include "execution/outcome.h"
#include "execution/test_case.h"

namespace morph::amber {

struct ScriptResult {
  // Of the last RUN. A script stops at one that does not finish, or at a command that does not fit
  // its buffers (kBadCase).
  Outcome outcome;
  // Of the last command that ran.
  uint32_t line = 0;
  std::optional<TestCase> last_case;
  // One for each EXPECT that does not hold, starting with "PATH:LINE: ".
  std::vector<std::string> failures;
  uint64_t expectations = 0;
  uint64_t values_compared = 0;
  uint64_t values_undefined = 0;

  bool passed() const { return outcome.kind == Outcome::Kind::kFinished && failures.empty(); }
};

// It works in the script's own buffers, so moving the script in saves a copy of them.
ScriptResult RunScript(Script script, Executor& executor);

}  // namespace morph::amber

#endif  // EXECUTION_AMBER_RUNNER_H_
