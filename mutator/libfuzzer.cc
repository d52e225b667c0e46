// Linking this in makes libFuzzer use the Mutator in place of its own mutations.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/base/no_destructor.h"
#include "mutator/mutator.h"

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                                          unsigned int seed) {
  static absl::NoDestructor<morph::Mutator> mutator;
  const std::vector<uint32_t> words = mutator->Mutate({data, size}, max_size, seed);
  const size_t bytes = words.size() * sizeof(uint32_t);
  std::copy_n(reinterpret_cast<const uint8_t*>(words.data()), bytes, data);
  return bytes;
}
