// whole = buffer;  buffer.b = x;  if (c) use(whole.b);  use(buffer.d[i]);
//
// Only a few members of an object are read, so a compiler would like to load less, load later, or
// drop the other members and number the rest anew.

#include <cstdint>
#include <vector>

#include "generator/generator.h"
#include "generators/memory/objects.h"

namespace morph::generator {
namespace {

bool Generate(ProbeBuilder& b) {
  Memory m(b, Memory::Types::kForBuffers);
  Random& random = b.random();
  const Type type = random.Percent(70) ? m.DrawStruct(12) : m.DrawArray(12);
  const bool is_writable = random.Percent(45);
  const spv::StorageClass storage =
      random.Coin() ? spv::StorageClass::StorageBuffer : m.DrawStorage();
  const Place object = is_writable ? m.Create(storage, type) : m.CreateReadOnly(type);
  for (uint32_t count = random.Between(1, 2); count > 0; --count) {
    const Place place = m.Within(m.Child(object));
    // A load of the place, or of something around it from which it is then extracted.
    Place outer = place;
    std::vector<uint32_t> rest;
    while (!outer.path.empty() && random.Percent(65)) {
      rest.insert(rest.begin(), outer.path.back().usual);
      outer.path.pop_back();
    }
    const Inst loaded = m.Load(outer);
    if (is_writable) m.Somewhere([&] { m.Write(m.Near(place)); });
    const auto use = [&] {
      Inst value = loaded;
      absl::Span<const uint32_t> path = rest;
      while (!path.empty()) {
        const uint32_t length = random.Between(1, path.size());
        value = b.Extract(value, path.first(length));
        path.remove_prefix(length);
      }
      m.Log(value);
    };
    m.Somewhere(use);
    if (random.Percent(30)) m.Somewhere([&] { m.Log(m.Load(place)); });
  }
  return true;
}

const RegisterGenerator kGenerator({
    .name = "member_reads",
    .summary = "Large objects of which only a few members are read, perhaps much later.",
    .family = "memory",
    .weight = 2,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
