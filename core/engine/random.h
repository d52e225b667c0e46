#ifndef CORE_ENGINE_RANDOM_H_
#define CORE_ENGINE_RANDOM_H_

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <utility>

namespace morph {

// SplitMix64, with integer distributions of our own: the standard library's differ between
// machines. Never draw twice in one argument list, whose order of evaluation is unspecified.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t Bits() {
    uint64_t bits = state_ += 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
  }

  // 0 if the bound is 0.
  uint32_t Below(uint32_t bound) { return (Bits() >> 32) * bound >> 32; }
  uint32_t Between(uint32_t least, uint32_t most) { return least + Below(most - least + 1); }
  bool Percent(uint32_t chance) { return Below(100) < chance; }
  bool Coin() { return Percent(50); }

  // The list must not be empty.
  template <typename List>
  auto Pick(const List& list) {
    return list[Below(std::size(list))];
  }

  template <typename List>
  void Shuffle(List& list) {
    for (size_t count = list.size(); count > 1; --count) {
      std::swap(list[count - 1], list[Below(count)]);
    }
  }

 private:
  uint64_t state_;
};

}  // namespace morph

#endif  // CORE_ENGINE_RANDOM_H_
