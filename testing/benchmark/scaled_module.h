#ifndef TESTING_BENCHMARK_SCALED_MODULE_H_
#define TESTING_BENCHMARK_SCALED_MODULE_H_

#include <cstdint>
#include <string_view>
#include <vector>

namespace morph::benchmark {

enum class Shape { kManyFunctions, kOneFunction };

std::string_view NameOf(Shape shape);

// A compute shader of so many like pieces, each about 2 KB, with branches, a loop and a switch.
std::vector<uint32_t> ScaledModule(Shape shape, uint32_t pieces);

}  // namespace morph::benchmark

#endif  // TESTING_BENCHMARK_SCALED_MODULE_H_
