// Test cases as bytes that later versions can read. AmberScript cannot express every case.

#ifndef EXECUTION_STORED_CASE_H_
#define EXECUTION_STORED_CASE_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "execution/test_case.h"

namespace morph {

std::string SerializeCase(const TestCase& test_case);

// Equal for cases that differ only in what a compiler does not see: data, and how many workgroups.
std::string PipelineKey(TestCase test_case);

// Nothing is checked, so it may not be fit to run.
absl::StatusOr<TestCase> DecodeCase(std::string_view bytes);

// Its shaders are valid, and it fits them.
absl::StatusOr<TestCase> ParseCase(std::string_view bytes);

}  // namespace morph

#endif  // EXECUTION_STORED_CASE_H_
