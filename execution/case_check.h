// Whether a test case fits its shaders. Vulkan leaves a misfit undefined, so a driver that is given
// one may crash or compute anything through no fault of its own.

#ifndef EXECUTION_CASE_CHECK_H_
#define EXECUTION_CASE_CHECK_H_

#include <optional>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/ir/module.h"
#include "execution/outcome.h"
#include "execution/shader_interface.h"
#include "execution/test_case.h"

namespace morph {

// Gives the interface of each shader. The error is Unimplemented if no test case could fit, or if
// only the interpreter can run this one.
absl::StatusOr<std::vector<ShaderInterface>> CheckCase(const TestCase& test_case);

// The same, but without what a script cannot say: device addresses and acceleration structures.
absl::StatusOr<std::vector<ShaderInterface>> CheckScriptCase(const TestCase& test_case);

// As CheckCase, but it also takes what only the interpreter runs: lone stages, input attachments,
// multisampled images and depth comparison.
absl::StatusOr<std::vector<ShaderInterface>> CheckInterpreterCase(const TestCase& test_case);

// kUnsupported for an Unimplemented status, and otherwise kBadCase.
Outcome OutcomeOf(const absl::Status& failure);

// The format that an OpTypeImage names. Nothing if that is Unknown, or has unequal components.
std::optional<Format> DeclaredFormat(Type image);

}  // namespace morph

#endif  // EXECUTION_CASE_CHECK_H_
