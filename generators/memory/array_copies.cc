// copy = source.member;  source.member[i] = x;  use(copy[j]);
//
// A copy of an array or a struct, which a compiler would like to read from its source instead. Some
// are only nearly copies, and the source or the copy may be written at any point.

#include <cstdint>
#include <numeric>
#include <vector>

#include "generator/generator.h"
#include "generators/memory/objects.h"

namespace morph::generator {
namespace {

using spv::StorageClass;

// The value again, from its parts. Now and then they are out of order, or one is from elsewhere.
Inst Rebuild(Memory& m, Inst value, Type type) {
  ProbeBuilder& b = m.builder();
  Random& random = m.random();
  std::vector<uint32_t> order(type.component_count());
  std::iota(order.begin(), order.end(), 0);
  if (!type.is_struct() && random.Percent(30)) random.Shuffle(order);
  const uint32_t foreign = random.Percent(20) ? random.Below(order.size()) : order.size();
  const bool is_inserted = random.Percent(40);
  const bool starts_null = m.Allows(Memory::Oddity::kInsertsIntoNull) && random.Percent(40);
  Inst built = starts_null ? b.Null(type) : b.AddGlobal(Op::OpUndef, type);
  Args parts;
  for (uint32_t i = 0; i < order.size(); ++i) {
    const Inst part = i == foreign ? m.Fresh(type.component(i))
                                   : m.Convert(b.Extract(value, {order[i]}), type.component(i));
    parts.emplace_back(part);
    if (is_inserted) built = b.Emit(Op::OpCompositeInsert, type, {part, built, Literal(i)});
  }
  return is_inserted ? built : b.Emit(Op::OpCompositeConstruct, type, parts);
}

Inst LoadForCopy(Memory& m, const Place& object, const Place& source, Type type) {
  ProbeBuilder& b = m.builder();
  Random& random = m.random();
  const bool is_extracted = !source.path.empty() && random.Percent(35);
  const Inst value =
      is_extracted ? b.Extract(m.Load(object), {source.path[0].usual}) : m.Load(source);
  if (random.Percent(35)) return Rebuild(m, value, type);
  return random.Percent(15) ? b.Emit(Op::OpCopyObject, value.type(), {value}) : value;
}

// The type, or one that has it at `index`.
Type DrawContainer(Memory& m, Type type, uint32_t index) {
  ProbeBuilder& b = m.builder();
  if (m.random().Percent(55)) return type;
  if (m.random().Coin()) return b.Array(type, 2);
  std::vector<Type> members(2, m.random().Coin() ? type : m.DrawType(2));
  members[index] = type;
  return b.Struct(members);
}

bool Generate(ProbeBuilder& b) {
  Memory m(b);
  Random& random = b.random();
  const Type type = random.Percent(80) ? m.DrawArray(6) : m.DrawStruct(5);
  const uint32_t index = random.Below(2);
  const Type container = DrawContainer(m, type, index);
  const bool is_writable = random.Percent(60);
  const Place object = is_writable ? m.Create(container) : m.CreateReadOnly(container);
  const Place source = container == type                        ? object
                       : container.is_struct() || random.Coin() ? m.Member(object, index)
                                                                : m.Element(object, index);
  const auto write = [&](const Place& place) {
    m.Somewhere([&] {
      if (random.Percent(80)) return m.Write(m.Within(place));
      m.InCallee(place, [&](const Place& inner) { m.Write(m.Near(inner)); });
    });
  };
  const auto read = [&](const Place& place) {
    const bool is_dynamic = !type.is_struct() && random.Percent(75);
    const uint32_t usual = random.Below(type.component_count());
    m.Log(m.Load(m.Within(is_dynamic ? m.Element(place, usual, 10) : m.Member(place, usual))));
  };

  const StorageClass storage = random.Percent(85) ? StorageClass::Function : m.DrawStorage();
  // Where the copy is not always made, what was there before must show.
  const bool is_certain = random.Percent(80);
  Place copy = is_certain ? m.Allocate(storage, type) : m.Create(storage, type);
  const auto make_copy = [&] {
    if (random.Percent(30)) return m.Copy(copy, source);
    const Inst value = LoadForCopy(m, object, source, type);
    if (is_writable && random.Percent(25)) write(source);
    m.Store(copy, value);
  };
  if (!is_certain && random.Coin()) read(copy);
  is_certain ? make_copy() : m.Somewhere(make_copy);
  if (random.Percent(20)) {
    const Place second = m.Allocate(StorageClass::Function, type);
    m.Copy(second, copy);
    if (random.Coin()) write(copy);
    copy = second;
  }

  const bool writes_copy = random.Percent(25);
  if (is_writable && random.Percent(writes_copy ? 30 : 85)) write(source);
  if (writes_copy) write(copy);
  m.Somewhere([&] { read(copy); });
  random.Coin() ? read(copy) : m.ReadAll(copy);
  if (writes_copy || random.Percent(30)) m.ReadAll(source);
  return true;
}

const RegisterGenerator kGenerator({
    .name = "array_copies",
    .summary = "Copies of arrays and structs, after which either side may be written.",
    .family = "memory",
    .weight = 4,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
