// What a target may do that SPIR-V alone would not let it. The fewer its freedoms, the more of a
// result is certain.

#ifndef CORE_SEMANTICS_FREEDOMS_H_
#define CORE_SEMANTICS_FREEDOMS_H_

#include <cstdint>

namespace morph {

// By default, those of a Vulkan driver of which nothing is known.
struct Freedoms {
  // A compiler from SPIR-V to SPIR-V. Its output must do what its input does on every driver, so
  // both can be compared on one driver, whose choices are then no excuse.
  static constexpr Freedoms OfOptimizer() {
    return {.poisons_negative_remainders = false,
            .may_fault_outside_images = false,
            .arranges_subgroups = false,
            .rounds_in_rasterization = false};
  }

  auto operator<=>(const Freedoms&) const = default;

  // OpSRem and OpSMod of a negative operand, without maintenance8.
  bool poisons_negative_remainders = true;
  // Reading outside an image is undefined behaviour. Otherwise it gives poison.
  bool may_fault_outside_images = true;
  // It chooses the size of subgroups, how full they are, and which invocation takes which lane.
  bool arranges_subgroups = true;
  // It chooses how inputs are interpolated, and which triangle gets a pixel on an edge.
  bool rounds_in_rasterization = true;
  uint32_t smallest_subgroup = 4;
  uint32_t largest_subgroup = 128;
};

}  // namespace morph

#endif  // CORE_SEMANTICS_FREEDOMS_H_
