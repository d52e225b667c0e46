// Runs small shaders, and spells out what comes of them so that a test is one line:
//
//   "7 0.5"                       certain values
//   "0.333333~"                   a value with a tolerance
//   "7?"                          a fragile value
//   "_"                           an undefined value
//   "undefined behaviour: ..."    or "unsupported: ", "bad case: ", "out of steps: "

#ifndef EXECUTION_INTERPRETER_TESTS_HARNESS_H_
#define EXECUTION_INTERPRETER_TESTS_HARNESS_H_

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "execution/interpreter/interpreter.h"
#include "execution/outcome.h"
#include "execution/test_case.h"
#include "execution/test_shaders.h"
#include "gmock/gmock.h"

namespace morph {

inline constexpr Format kUints = {Format::Kind::kUint, 1, 32};
inline constexpr Format kFloats = {Format::Kind::kFloat, 1, 32};

// Of resource 0. A normalised component is shown as the integer that is stored.
std::string Spell(const Outcome& outcome, const Format& format);

inline auto IsUndefinedBehaviour(const std::string& what) {
  return testing::AllOf(testing::StartsWith("undefined behaviour: "), testing::HasSubstr(what));
}
inline auto IsUnsupported(const std::string& what) {
  return testing::AllOf(testing::StartsWith("unsupported: "), testing::HasSubstr(what));
}
inline auto IsBadCase(const std::string& what) {
  return testing::AllOf(testing::StartsWith("bad case: "), testing::HasSubstr(what));
}

// The parts of a compute shader in assembly, around its body. Types and constants declare
// themselves: %u32, %i8, %f16, %bool, %f32x3 (a vector), %f32x2x3 (three columns of those),
// %u32_7, %f32_n1p5 (-1.5), %f32_inf, %f32_nan, %u32_undef, %bool_1, %f32x2_1_2 and so on.
struct Sections {
  // Capabilities and extensions.
  std::string header = "";
  std::string modes = "";
  std::string decorations = "";
  std::string globals = "";
  std::string functions = "";
  Freedoms freedoms = {};
};

// The case's only resource receives %r, which the body defines as a scalar, a vector or a matrix.
TestCase AssemblyCase(std::string_view body, const Sections& sections = {});
// A body of one instruction may leave out "%r = ". %glsl is GLSL.std.450.
std::string Evaluate(std::string_view body, const Sections& sections = {});

// Compiles and validates it, after a version line and the extensions that tests use.
Shader GlslShader(spv::ExecutionModel stage, std::string_view source);

struct Compute {
  // Of `o`, the zeroed buffer at binding 0.
  uint32_t outputs = 1;
  std::string type = "uint";
  uint32_t invocations = 1;
  uint32_t workgroups = 1;
  std::string globals = "";
  Freedoms freedoms = {};
};

// The body also sees `id` and `lane`, its global and local index, and `zero`, which glslang cannot
// fold.
TestCase GlslCase(std::string_view body, const Compute& compute = {});
std::string RunGlsl(std::string_view body, const Compute& compute = {});

// Adds the resource, and a descriptor for it in set 0.
Descriptor& Bind(TestCase& test_case, uint32_t binding, Descriptor::Kind kind, Resource resource);

}  // namespace morph

#endif  // EXECUTION_INTERPRETER_TESTS_HARNESS_H_
