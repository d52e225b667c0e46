// p = &a[i];  i = j;  *p = x;  use(a[i]);
//
// A pointer keeps the index that it was made with. A translator to text that writes a[i] for *p
// gets the new one.

#include <cstdint>

#include "generator/generator.h"
#include "generators/memory/objects.h"

namespace morph::generator {
namespace {

bool Generate(ProbeBuilder& b) {
  Memory m(b);
  Random& random = b.random();
  const uint32_t length = random.Between(2, 4);
  const Type element = m.DrawType(2);
  const Place object = m.Create(b.Array(element, length));

  // Not in a buffer, where a helper invocation's stores would be lost and its index out of range.
  const Type index_type = b.Integer(32, random.Coin());
  const bool is_member = random.Percent(30);
  const spv::StorageClass storage = m.DrawStorage();
  Place cursor = m.Allocate(
      storage == spv::StorageClass::StorageBuffer ? spv::StorageClass::Function : storage,
      is_member ? b.Array(index_type, 2) : index_type);
  if (is_member) cursor = m.Member(cursor, 1);
  m.Store(cursor, random.Percent(70) ? b.HiddenBelow(index_type, length)
                                     : b.Constant(index_type, random.Below(length)));

  const auto advance = [&](const Place& place) {
    const Inst sum = b.Binary(Op::OpIAdd, b.Bitcast(b.Uint(), m.Load(place)), b.U32(1));
    m.Store(place, b.Bitcast(index_type, b.Binary(Op::OpUMod, sum, b.U32(length))));
  };
  const auto current = [&] {
    Place place = object;
    place.path.push_back({m.Load(cursor), 0});
    return place;
  };
  const auto scene = [&] {
    Place place = m.Within(current());
    if (random.Percent(80)) place = Place::At(m.Pointer(place));
    if (random.Percent(30)) m.Read(place);
    const Inst early = random.Percent(25) ? m.Load(place) : b.none();
    m.Somewhere([&] { random.Percent(25) ? m.InCallee(cursor, advance) : advance(cursor); });
    if (early) {
      m.Log(early);
    } else {
      m.Somewhere([&] { random.Coin() ? m.Write(place) : m.Read(place); });
    }
    if (random.Coin()) m.Read(current());
  };
  random.Percent(20) ? m.Loop(scene) : scene();
  if (object.is_passable()) m.ReadAll(object);
  return true;
}

const RegisterGenerator kGenerator({
    .name = "stale_indices",
    .summary = "Chains whose index was loaded from memory that changes before they are used.",
    .family = "memory",
    .weight = 2,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
