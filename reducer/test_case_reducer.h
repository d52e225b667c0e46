// Reduces what a shader runs on, alone or in turn with the shader. Like Reduce, these keep no
// state.

#ifndef REDUCER_TEST_CASE_REDUCER_H_
#define REDUCER_TEST_CASE_REDUCER_H_

#include <cstdint>
#include <functional>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "execution/test_case.h"
#include "reducer/reducer.h"

namespace morph {

// Whether the case is interesting. Its shaders are valid and it passes CheckInterpreterCase, but it
// may be undefined, so a test for a wrong result must ask the interpreter anew. Resources may have
// been dropped, so know an output by its set and binding or by its name, and not by its index.
using TestCaseTest = std::function<absl::StatusOr<bool>(const TestCase&)>;

struct ReducedTestCase {
  TestCase test_case;
  uint32_t calls = 0;
  // As in Reduced.
  absl::Status interruption;
};

// Fewer workgroups, a smaller picture, no unused resources, shorter buffers and simpler words. The
// case must be interesting. Of the options, only `max_calls` and `should_stop` count.
ReducedTestCase ReduceInputs(TestCase test_case, const TestCaseTest& test,
                             const ReduceOptions& options = {});

// Reduces the amount of work, then the last shader, then all the inputs, within one
// `max_calls`. The case must be interesting. `values_of` runs a case as ReduceOptions::values_of
// does a module. The errors are those of Reduce.
absl::StatusOr<ReducedTestCase> ReduceTestCase(
    TestCase test_case, const TestCaseTest& test, const ReduceOptions& options = {},
    const std::function<RunValues(const TestCase&)>& values_of = {});

}  // namespace morph

#endif  // REDUCER_TEST_CASE_REDUCER_H_
