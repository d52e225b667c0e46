// Triangle lists over a square picture, as the x and y of each vertex in turn, from -1 to 1.

#ifndef EXECUTION_INPUTS_COVERAGE_H_
#define EXECUTION_INPUTS_COVERAGE_H_

#include <cstdint>
#include <vector>

namespace morph {

std::vector<float> CoverAll();

// One patch of 4 by 4 pixels somewhere in each cell of an 8 by 8 grid, or all of a picture that is
// too small for that.
std::vector<float> CoverPatches(uint32_t picture_size, uint64_t seed);

}  // namespace morph

#endif  // EXECUTION_INPUTS_COVERAGE_H_
