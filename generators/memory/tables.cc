// T a[] = {3, 1, 4, 1}, b[] = {3, 1, 4, 2};  use(a[i], b[j]);  a[k] = x;  use(a[i]);
//
// Tables of constants, equal or nearly so, which a compiler would like to make read-only, share, or
// pack into one word. Some are written after all.

#include <array>
#include <cstdint>
#include <vector>

#include "generator/generator.h"
#include "generators/memory/objects.h"

namespace morph::generator {
namespace {

using spv::StorageClass;

Inst DrawEntry(Memory& m, Type type, uint32_t small_bits) {
  if (small_bits == 0 || !type.is_number()) return m.Distinct(type);
  const int32_t least = type.is_signed() ? -2 : 0;
  return m.builder().Number(type, least + static_cast<int32_t>(m.random().Below(1 << small_bits)));
}

Place MakeTable(Memory& m, Type type, const std::vector<Inst>& entries) {
  ProbeBuilder& b = m.builder();
  Random& random = m.random();
  const StorageClass storage = random.Percent(65) ? StorageClass::Function : StorageClass::Private;
  const Inst whole = b.Composite(type, entries);
  if (random.Percent(45)) return Place::At(b.Variable(storage, type, whole));
  Place table = m.Allocate(storage, type);
  if (entries.size() > 8 || random.Percent(60)) {
    m.Store(table, whole);
    return table;
  }
  for (uint32_t i = 0; i < entries.size(); ++i) m.Store(m.Member(table, i), entries[i]);
  return table;
}

void UseTables(Memory& m) {
  ProbeBuilder& b = m.builder();
  Random& random = m.random();
  const uint32_t length =
      random.Percent(85) ? random.Between(2, 9) : random.Pick(std::array{16, 17, 32, 33, 64, 65});
  const Type element = m.DrawType(length < 32 && random.Percent(35) ? 4 : 1);
  const uint32_t small_bits = random.Percent(30) ? random.Pick(std::array{1, 2, 4, 8}) : 0;
  std::vector<Inst> entries;
  while (entries.size() < length) entries.push_back(DrawEntry(m, element, small_bits));

  // The entry in which tables differ, and at which reads and writes aim.
  const uint32_t focus = random.Coin() ? length - 1 : random.Below(length);
  std::vector<Place> tables;
  for (uint32_t count = random.Between(1, 2); count > 0; --count) {
    tables.push_back(MakeTable(m, b.Array(element, length), entries));
    if (random.Percent(60)) entries[focus] = m.Distinct(element);
  }
  const auto read = [&] {
    for (const Place& table : tables) m.Log(m.Load(m.Within(m.Element(table, focus, 25))));
  };
  const auto write = [&] {
    const Place table = random.Pick(tables);
    const Place entry = random.Coin() ? m.Member(table, focus) : m.Element(table, focus, 70);
    if (random.Coin()) return m.Store(entry, m.Distinct(element));
    m.Write(m.Within(entry));
  };
  if (random.Coin()) return m.Somewhere(read);
  if (random.Percent(25)) return m.Loop(read, [] {}, write);
  if (random.Percent(60)) read();
  m.Somewhere(write);
  read();
}

bool Generate(ProbeBuilder& b) {
  Memory m(b);
  if (b.random().Percent(70)) {
    UseTables(m);
    return true;
  }
  const Inst callee = m.Define(b.Void(), {}, [&](auto) { UseTables(m); });
  b.Call(callee);
  b.Call(callee);
  return true;
}

const RegisterGenerator kGenerator({
    .name = "tables",
    .summary = "Tables of constants with dynamic indices, some of which are written later.",
    .family = "memory",
    .weight = 3,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
