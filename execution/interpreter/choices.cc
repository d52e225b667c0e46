#include "execution/interpreter/choices.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/engine/random.h"

namespace morph::interpreter {

std::vector<uint32_t> Order::Of(uint32_t count) const {
  std::vector<uint32_t> numbers(count);
  for (uint32_t i = 0; i < count; ++i) numbers[i] = (first + i) % count;
  if (shuffle != 0) Random(shuffle).Shuffle(numbers);
  return numbers;
}

std::vector<uint32_t> Choices::Subgroups(const std::array<uint32_t, 3>& workgroup_size) const {
  const uint32_t total = workgroup_size[0] * workgroup_size[1] * workgroup_size[2];
  const uint32_t row = packing == Packing::kByRows ? workgroup_size[0] : total;
  const uint32_t most = packing == Packing::kSparse
                            ? std::min(std::max(subgroup_size / 4, 4u), subgroup_size)
                            : subgroup_size;
  std::vector<uint32_t> counts;
  for (uint32_t placed = 0; placed < total; placed += counts.back()) {
    counts.push_back(std::min(most, row - placed % row));
  }
  return counts;
}

std::string Choices::Describe() const {
  return absl::StrCat("subgroups of ", subgroup_size,
                      packing == Packing::kFull ? "" : " that are not full",
                      invocations == Order() ? "" : ", in another order");
}

Freedoms WithSubgroupControl(Freedoms freedoms, const SubgroupControl& control,
                             const Program& program) {
  using Required = SubgroupControl::Required;
  uint32_t& smallest = freedoms.smallest_subgroup;
  uint32_t& largest = freedoms.largest_subgroup;
  if (control.required == Required::kNumber) {
    if (!std::has_single_bit(control.size) || control.size < smallest || control.size > largest) {
      Unsupported(absl::StrCat("subgroups of ", control.size));
    }
    smallest = largest = control.size;
  } else if (freedoms != Freedoms()) {
    // For a driver of which nothing is known, the least and the most may be any size.
    if (control.required == Required::kLeast) largest = smallest;
    if (control.required == Required::kMost) smallest = largest;
  }
  // Only a device whose subgroups divide a row of the workgroup may be asked for full ones.
  while (control.is_full && program.workgroup_size[0] % largest != 0) {
    if (largest <= smallest) {
      Unsupported(absl::StrCat("full subgroups of ", largest, " in a workgroup that is ",
                               program.workgroup_size[0], " wide"));
    }
    largest /= 2;
  }
  return freedoms;
}

std::vector<Choices> SubgroupArrangements(const Program& program, const Freedoms& freedoms,
                                          bool are_full) {
  constexpr uint32_t kShuffles = 6;
  const uint32_t sizes = std::bit_width(freedoms.largest_subgroup / freedoms.smallest_subgroup);
  std::vector<Choices> arrangements;
  const auto add_for_each_size = [&](const auto& add) {
    for (uint32_t i = 0; i < sizes; ++i) add(freedoms.smallest_subgroup << i);
  };
  // The plainest come first, so that undefined behaviour is put down to one of them if it can be.
  add_for_each_size([&](uint32_t size) {
    const Choices full = {size};
    arrangements.push_back(full);
    // Vulkan, "Full Subgroups".
    if (are_full) return;
    if (program.module->version() >= Version(1, 6) && program.workgroup_size[0] % size == 0) return;
    for (Choices::Packing packing : {Choices::Packing::kSparse, Choices::Packing::kByRows}) {
      const Choices partial = {size, packing};
      if (partial.Subgroups(program.workgroup_size) != full.Subgroups(program.workgroup_size)) {
        arrangements.push_back(partial);
      }
    }
  });
  // This one moves every invocation to another lane.
  arrangements.push_back(
      {.subgroup_size = freedoms.smallest_subgroup, .invocations = {.first = 1}});
  for (uint32_t i = 0; i < kShuffles; ++i) {
    arrangements.push_back({.subgroup_size = freedoms.smallest_subgroup << i % sizes,
                            .invocations = {.shuffle = i + 1}});
  }
  return arrangements;
}

}  // namespace morph::interpreter
