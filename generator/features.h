// What one program may use. Each seed draws its own subset, so that a bug which one feature sets
// off in nearly every program does not hide the others.

#ifndef GENERATOR_FEATURES_H_
#define GENERATOR_FEATURES_H_

#include <cstdint>
#include <vector>

#include "core/engine/random.h"
#include "core/ir/module.h"
#include "core/semantics/freedoms.h"

namespace morph::generator {

// What the target takes.
struct Support {
  // Every output is certain under these.
  Freedoms freedoms = {};
  // Capabilities that no program declares.
  std::vector<spv::Capability> avoided = {};
};

// A program computes every probe for several *rows* of inputs.
enum class Rows {
  // One invocation, which is run once for each row. All its slots have constant addresses.
  kRuns,
  // One run, with an invocation for each row.
  kInvocations,
  // One draw, with a pixel for each row.
  kPixels,
};

struct Features {
  bool Has(spv::Capability capability) const;
  uint32_t workgroup_width() const { return workgroup_size / workgroup_height / workgroup_depth; }
  bool is_flat() const { return workgroup_width() == workgroup_size; }
  bool is_compute() const { return rows_are != Rows::kPixels; }

  uint32_t version = Version(1, 3);
  std::vector<spv::Capability> capabilities = {};
  Freedoms freedoms = {};
  // Of integers and of floats. Both have 32.
  std::vector<uint32_t> int_widths = {32};
  std::vector<uint32_t> float_widths = {32};

  Rows rows_are = Rows::kRuns;
  uint32_t rows = 4;
  // In invocations. Row N is the Nth of the dispatch, counting by workgroup and local index.
  uint32_t workgroup_size = 1;
  // Along y and z. Unless both are 1, there is only one workgroup.
  uint32_t workgroup_height = 1;
  uint32_t workgroup_depth = 1;
  // MaximallyReconvergesKHR, under which subgroup operations are certain in divergent code too.
  bool reconverges_maximally = false;

  // The chances that a probe keeps its variables, as a front end's code does, and does not get
  // phis; that it also puts each intermediate value in one; and that it is in a function of its
  // own.
  uint32_t variables_percent = 0;
  uint32_t temporaries_percent = 0;
  uint32_t functions_percent = 0;
};

// Those that a seed may draw.
std::vector<spv::Capability> OptionalCapabilities();
Features DrawFeatures(Random& random, const Support& support);

// The program's input and output buffers, in set 0. Each is an array of slots, and a slot has a
// 32-bit word for each row of a run.
inline constexpr uint32_t kInputBinding = 0;
inline constexpr uint32_t kOutputBinding = 1;

// A shader with those buffers, whose entry point does nothing with them.
std::vector<uint32_t> EmptyShader(const Features& features);

}  // namespace morph::generator

#endif  // GENERATOR_FEATURES_H_
