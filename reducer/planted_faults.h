// A pretend compiler with a known miscompilation, for testing and measuring the reducer.

#ifndef REDUCER_PLANTED_FAULTS_H_
#define REDUCER_PLANTED_FAULTS_H_

#include <cstdint>
#include <functional>
#include <vector>

#include "absl/types/span.h"
#include "core/ir/grammar.h"
#include "execution/test_case.h"
#include "reducer/test_case_reducer.h"

namespace morph {

using Compile = std::function<std::vector<uint32_t>(absl::Span<const uint32_t>)>;

// Compiles each `from` as `to`.
Compile Mistaking(Op from, Op to);

// Whether the interpreter finds a case defined, and a certain output of it changed by `compile`.
// Candidates may loop for ever, so they get a few times the steps that `first` takes.
TestCaseTest ShowsWrongResult(const TestCase& first, Compile compile);

RunValues InterpretedValues(const TestCase& test_case);

}  // namespace morph

#endif  // REDUCER_PLANTED_FAULTS_H_
