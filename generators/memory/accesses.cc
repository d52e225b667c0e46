// a[1] = x;  if (c) b = a; else a[i] = b[0];  for (...) { use(b[j]); b[0] += y; }  use(a, b);
//
// Loads, stores and copies at random among a few objects of related types.

#include <cstdint>
#include <vector>

#include "generator/generator.h"
#include "generators/memory/objects.h"

namespace morph::generator {
namespace {

void Statements(Memory& m, const std::vector<Place>& objects, uint32_t count, uint32_t depth) {
  Random& random = m.random();
  const auto inner = [&] { Statements(m, objects, random.Between(1, 2), depth - 1); };
  for (; count > 0; --count) {
    switch (depth == 0 ? ~0u : random.Below(8)) {
      case 0:
        m.Sometimes(inner);
        break;
      case 1:
        m.builder().If(m.Condition(), inner, inner);
        break;
      case 2:
        m.Loop(inner);
        break;
      default:
        m.Access(objects);
    }
  }
}

bool Generate(ProbeBuilder& b) {
  Memory m(b);
  Random& random = b.random();
  // Most of an optimiser's passes take only Function variables.
  const bool are_local = random.Percent(40);
  const Type type = m.DrawType(6);
  std::vector<Place> objects;
  for (uint32_t count = random.Between(1, type.is_scalar() ? 3 : 2); count > 0; --count) {
    const bool is_part = !objects.empty() && type.is_composite() && random.Percent(35);
    objects.push_back(m.Create(are_local ? spv::StorageClass::Function : m.DrawStorage(),
                               is_part ? type.component(0) : type));
  }
  const uint32_t depth = random.Below(3);
  Statements(m, objects, random.Between(2, 5 - depth), depth);
  for (const Place& object : objects) {
    if (object.is_passable()) m.ReadAll(object);
  }
  return true;
}

const RegisterGenerator kGenerator({
    .name = "accesses",
    .summary = "Loads, stores and copies at random among a few objects, in branches and loops.",
    .family = "memory",
    .weight = 3,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
