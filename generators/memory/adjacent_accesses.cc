// a[0] = x;  use(a[i]);  a[1] = y;  use(a[2]);
//
// A compiler makes one access of those to neighbouring elements, which it may do only if nothing in
// between touches them.

#include <cstdint>

#include "generators/memory/objects.h"

namespace morph::generator {
namespace {

bool Generate(ProbeBuilder& b) {
  Memory m(b, Memory::Types::kForBuffers);
  Random& random = b.random();
  const uint32_t length = random.Between(2, 4);
  const Type scalar = random.Percent(25) ? b.Float() : b.Uint();
  const Place object =
      m.Create(random.Percent(70) ? b.Array(scalar, length) : b.Vector(scalar, length));
  const auto access = [&](const Place& place, bool writes) {
    writes ? m.Store(place, m.Fresh(scalar)) : m.Log(m.Load(place));
  };
  const bool writes = random.Percent(60), descends = random.Percent(20);
  const uint32_t skipped = random.Percent(20) ? random.Below(length) : length;
  for (uint32_t i = 0; i < length; ++i) {
    const uint32_t index = descends ? length - 1 - i : i;
    if (index == skipped) continue;
    access(m.Member(object, index), writes);
    if (random.Coin()) continue;
    const uint32_t near = random.Coin() ? index : random.Below(length);
    const Place between = random.Percent(65) ? m.Element(object, near) : m.Member(object, near);
    access(between, random.Percent(writes ? 25 : 85));
  }
  m.ReadAll(object);
  return true;
}

const RegisterGenerator kGenerator({
    .name = "adjacent_accesses",
    .summary = "Loads or stores of neighbouring elements, with others in between.",
    .family = "memory",
    .weight = 4,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
