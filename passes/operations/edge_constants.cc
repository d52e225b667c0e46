#include "passes/operations/edge_constants.h"

#include <array>
#include <cstdint>

#include "core/analysis/constant_values.h"

namespace morph {

uint64_t EdgeBits(Random& random, Type scalar) {
  if (scalar.is_bool()) return random.Coin();
  const uint64_t sign = uint64_t{1} << (scalar.width() - 1);
  if (scalar.is_int()) {
    const uint64_t power = uint64_t{1} << random.Below(scalar.width());
    const uint64_t small = random.Between(2, 16);
    const uint64_t any = random.Bits();
    return random.Pick(std::array<uint64_t, 10>{0, 1, ~uint64_t{0}, sign, sign - 1, power,
                                                power - 1, small, small, any});
  }
  const uint64_t infinity = BitsOfInfinity(scalar);
  const uint64_t least_normal = infinity & (0 - infinity);
  const uint64_t one = BitsOfOne(scalar);
  const uint64_t power = one + least_normal * random.Below(8) - least_normal * 3;
  const uint64_t tame = power + least_normal / 8 * random.Below(8);
  const uint64_t magnitude =
      random.Percent(70)
          ? random.Pick(std::array{one, power, tame})
          : random.Pick(std::array<uint64_t, 6>{0, 0, least_normal, infinity - 1, infinity,
                                                infinity | least_normal / 2});
  return random.Percent(35) ? magnitude | sign : magnitude;
}

Inst EdgeConstant(PassRun& run, Type type) {
  constexpr uint32_t kMostParts = 4;
  if (type.is_scalar()) return Splat(run, type, EdgeBits(run.random(), type));
  if (!type.is_composite() || type.component_count() > kMostParts) return Zero(run, type);
  SmallVector<Id> parts;
  for (uint32_t i = 0; i < type.component_count(); ++i) {
    const bool repeats =
        i > 0 && type.component(i) == type.component(i - 1) && run.random().Percent(70);
    parts.push_back(repeats ? parts.back() : EdgeConstant(run, type.component(i)).id());
  }
  return CompositeConstant(run, type, parts);
}

}  // namespace morph
