// Random values that seldom lead a shader into undefined behaviour or a close rounding. A seed
// gives the same values on any machine.

#ifndef EXECUTION_INPUTS_TAME_VALUES_H_
#define EXECUTION_INPUTS_TAME_VALUES_H_

#include <cstdint>
#include <initializer_list>

#include "core/engine/random.h"
#include "execution/inputs/style.h"
#include "execution/test_case.h"

namespace morph {

// No generated integer but a wide one reaches this, so one may index any array of this length.
inline constexpr uint32_t kTameIntegerLimit = 256;

class TameValues {
 public:
  enum class Purpose { kParameters, kData, kWideData, kTexels };

  // Each key has its own sequence, so that one resource's values do not depend on another's.
  TameValues(uint64_t seed, std::initializer_list<uint32_t> key, Purpose purpose,
             const InputStyle& style = {});

  // From 0 to `bound` - 1.
  uint32_t Below(uint32_t bound) { return random_.Below(bound); }
  // The bits of one component.
  uint64_t Next(const Format& format);
  // From now on, integers of 32 bits or more hold the bits of floats.
  void PutFloatsInWords() { has_floats_in_words_ = true; }

 private:
  // Integers lie in [least, limit), and floats strictly between their two bounds.
  struct Range {
    int32_t least_integer;
    int32_t integer_limit;
    int32_t float_above;
    int32_t float_below;
  };

  uint64_t Alternating(const Format& format);
  uint64_t InStyle(InputStyle::Values values, const Format& format);
  uint64_t InRange(const Range& range, const Format& format);
  uint64_t Edge(const Format& format);

  Random random_;
  Range range_;
  bool is_wide_;
  InputStyle style_;
  InputStyle::Values values_;
  // The same for every key.
  uint32_t shared_count_;
  uint32_t scalars_ = 0;
  bool has_floats_in_words_ = false;
};

}  // namespace morph

#endif  // EXECUTION_INPUTS_TAME_VALUES_H_
