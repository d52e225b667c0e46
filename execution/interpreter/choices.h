// What a driver chooses for one run of a dispatch.

#ifndef EXECUTION_INTERPRETER_CHOICES_H_
#define EXECUTION_INTERPRETER_CHOICES_H_

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "core/semantics/freedoms.h"
#include "execution/interpreter/program.h"
#include "execution/test_case.h"

namespace morph::interpreter {

// An order of the numbers below a count.
struct Order {
  std::vector<uint32_t> Of(uint32_t count) const;
  bool operator==(const Order&) const = default;

  // It starts here, and wraps round.
  uint32_t first = 0;
  // Unless this is 0, it is the seed of a shuffle.
  uint32_t shuffle = 0;
};

struct Choices {
  enum class Packing {
    kFull,
    // A quarter of the lanes are used, but at least four.
    kSparse,
    // Each row of the workgroup starts a new subgroup.
    kByRows,
  };

  // The number of invocations in each subgroup.
  std::vector<uint32_t> Subgroups(const std::array<uint32_t, 3>& workgroup_size) const;
  // Such as "subgroups of 8, in another order".
  std::string Describe() const;
  bool operator==(const Choices&) const = default;

  uint32_t subgroup_size = 32;
  Packing packing = Packing::kFull;
  // Invocations run in this order, and take their lanes in it.
  Order invocations;
  Order workgroups;
};

// Narrows the sizes of subgroups to those that the pipeline allows. It halts if there are none.
Freedoms WithSubgroupControl(Freedoms freedoms, const SubgroupControl& control,
                             const Program& program);

// A sample of the ways in which a driver with those freedoms may form subgroups.
std::vector<Choices> SubgroupArrangements(const Program& program, const Freedoms& freedoms,
                                          bool are_full);

}  // namespace morph::interpreter

#endif  // EXECUTION_INTERPRETER_CHOICES_H_
