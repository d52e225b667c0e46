// Shaders and values for tests. A shader that does not compile is a fatal error.

#ifndef EXECUTION_TEST_SHADERS_H_
#define EXECUTION_TEST_SHADERS_H_

#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

#include "execution/test_case.h"

namespace morph {

// From GLSL without its #version line, as SPIR-V 1.3.
std::vector<uint32_t> ComputeModule(std::string_view glsl);
std::vector<uint32_t> FragmentModule(std::string_view glsl);

// One workgroup, with `bytes` as the storage buffer "data" at set 0, binding 0.
TestCase ComputeCase(std::string_view glsl, Bytes bytes);

template <typename T>
Bytes BytesOf(const std::vector<T>& values) {
  const auto* first = reinterpret_cast<const uint8_t*>(values.data());
  return {first, first + values.size() * sizeof(T)};
}

template <typename T>
std::vector<T> ValuesOf(const Bytes& bytes) {
  std::vector<T> values(bytes.size() / sizeof(T));
  std::memcpy(values.data(), bytes.data(), values.size() * sizeof(T));
  return values;
}

}  // namespace morph

#endif  // EXECUTION_TEST_SHADERS_H_
