// T v;  if (c) v.a[1] = x;  v.b = undef;  w = v;  if (c) use(w.a[1]);
//
// Variables without an initialiser, which are written only in part or only on some paths. Nothing
// that is undefined is ever used.

#include <cstdint>
#include <vector>

#include "generator/generator.h"
#include "generators/memory/objects.h"

namespace morph::generator {
namespace {

using Path = std::vector<uint32_t>;

// Cuts the type into parts that do not overlap.
void Cut(Random& random, Type type, const Path& path, std::vector<Path>& parts) {
  if (type.is_scalar() || random.Percent(path.empty() ? 10 : 40)) return parts.push_back(path);
  for (uint32_t i = 0; i < type.component_count(); ++i) {
    Path longer = path;
    longer.push_back(i);
    Cut(random, type.component(i), longer, parts);
  }
}

Place Follow(Memory& m, Place place, const Path& path, uint32_t hidden_percent) {
  for (uint32_t index : path) {
    const bool is_hidden = !place.type().is_struct() && m.random().Percent(hidden_percent);
    place = is_hidden ? m.Element(place, index, 100) : m.Member(place, index);
  }
  return place;
}

bool Generate(ProbeBuilder& b) {
  Memory m(b);
  Random& random = b.random();
  const Type type = random.Percent(40) ? m.DrawStruct() : m.DrawType();
  const auto allocate = [&] {
    const spv::StorageClass storage = m.DrawStorage();
    const bool is_output = storage == spv::StorageClass::StorageBuffer;
    return m.Allocate(is_output ? spv::StorageClass::Function : storage, type);
  };
  const Place object = allocate();
  std::vector<Path> parts;
  Cut(random, type, {}, parts);
  random.Shuffle(parts);
  // The first parts are read, the next only written, and the rest not even that.
  const uint32_t read_count = random.Between(1, (parts.size() + 1) / 2);
  const uint32_t written_count = random.Between(read_count, parts.size());
  const uint32_t hidden_percent = random.Percent(30) ? 40 : 0;
  const bool has_undef = random.Percent(35);

  const auto write = [&] {
    if (has_undef && random.Percent(40)) m.Store(object, b.AddGlobal(Op::OpUndef, type));
    for (uint32_t i = 0; i < written_count; ++i) {
      const Place place = Follow(m, object, parts[i], hidden_percent);
      const bool is_undef = has_undef && i >= read_count;
      m.Store(place, is_undef ? b.AddGlobal(Op::OpUndef, place.type()) : m.Fresh(place.type()));
    }
  };
  const auto read = [&] {
    const Place from = random.Percent(20) ? allocate() : object;
    if (from.base != object.base) m.Copy(from, object);
    const Inst whole = random.Percent(30) ? m.Load(from) : b.none();
    for (uint32_t i = 0; i < read_count; ++i) {
      const bool is_extracted = whole && !parts[i].empty();
      m.Log(is_extracted ? b.Extract(whole, parts[i])
                         : m.Load(Follow(m, from, parts[i], hidden_percent)));
    }
  };

  switch (random.Below(6)) {
    case 0: {
      // The store does not dominate the load.
      const Inst condition = m.Condition();
      b.If(condition, write);
      b.If(condition, read);
      break;
    }
    case 1:
      // The load comes first, and sees the last iteration's store.
      m.Loop([&] {
        b.If(b.Compare(Op::OpINotEqual, m.salt(), b.U32(0)), read);
        write();
      });
      break;
    case 2:
      m.Loop(write);
      read();
      break;
    case 3:
      b.If(m.Condition(), write, write);
      read();
      break;
    default:
      write();
      m.Somewhere(read);
  }
  return true;
}

const RegisterGenerator kGenerator({
    .name = "partial_writes",
    .summary = "Variables that are undefined in part or for a while, read only where written.",
    .family = "memory",
    .weight = 3,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
