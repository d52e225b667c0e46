// Compute shaders that apply rows of the table of operations to edge values.

#ifndef TESTING_VERDICTS_OPERATION_PROBES_H_
#define TESTING_VERDICTS_OPERATION_PROBES_H_

#include <cstdint>
#include <string>
#include <vector>

#include "core/semantics/table.h"
#include "execution/test_case.h"

namespace morph {

std::string NameOf(const semantics::Row& row);

// One row at one signature. Types are named as in f32, f32x3 (a vector), f32x2x2 (a matrix) and
// f32_u32 (a struct). A bool is b1.
struct Probe {
  std::string Describe() const;

  const semantics::Row* row;
  std::string result;
  std::vector<std::string> operands;
};

// The row at each choice of scalar types that is valid in Vulkan. The validator finds its
// signature.
std::vector<Probe> ProbesOf(const semantics::Row& row);

struct ProbeCase {
  // Where the invocations put one scalar.
  struct Place {
    uint32_t resource;
    uint32_t offset;
    uint32_t scalar_size;
    uint32_t invocations;
  };

  TestCase test_case;
  // By probe, with one for each scalar of its result.
  std::vector<std::vector<Place>> places;
  // By probe and invocation.
  std::vector<std::vector<std::string>> operands;
};

// A probe is left out of an invocation where it would be undefined behaviour. With `is_strict`,
// floats have every control that asks a driver to keep to IEEE 754, but for denormals.
ProbeCase CaseOf(const std::vector<Probe>& probes, bool is_strict);

}  // namespace morph

#endif  // TESTING_VERDICTS_OPERATION_PROBES_H_
