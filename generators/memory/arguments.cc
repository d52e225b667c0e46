// void f(T* p, T* q) { old = *q; *p = x; use(old, *q); }  f(&a, &b);  f(&a, &a);
//
// A callee sees one object in two ways: by two pointers, by a pointer and by name, or by name and
// as a value or a copy that was taken before the call. SPIR-V allows the first two only where both
// declarations are Aliased.

#include <array>

#include "generator/generator.h"
#include "generators/memory/objects.h"

namespace morph::generator {
namespace {

using spv::Decoration;
using spv::StorageClass;

// Accesses `first`, writes `second` at about the same place, and looks again.
void Interleave(Memory& m, const Place& first, const Place& second) {
  Random& random = m.random();
  const Place place = m.Within(first);
  const Inst old = random.Coin() ? m.Load(place) : m.builder().none();
  if (!old) m.Store(place, m.Fresh(place.type()));
  Place other = second;
  other.path = place.path;
  m.Somewhere([&] { random.Percent(80) ? m.Write(m.Near(other)) : m.Read(m.Near(other)); });
  if (old) m.Log(old);
  random.Percent(75) ? m.Log(m.Load(place)) : m.Write(place);
}

StorageClass DrawGlobalStorage(Random& random) {
  return random.Percent(65) ? StorageClass::Private : StorageClass::Workgroup;
}

void TwoPointers(Memory& m, Type type) {
  ProbeBuilder& b = m.builder();
  Random& random = m.random();
  const StorageClass storage = random.Coin() ? StorageClass::Function : DrawGlobalStorage(random);
  const Place one = m.Create(storage, type), two = m.Create(storage, type);
  const bool are_aliased = random.Percent(65), are_restricted = !are_aliased && random.Coin();
  const Inst callee = m.Define(b.Void(), {one.base.type(), two.base.type()}, [&](auto parameters) {
    for (Inst parameter : parameters) {
      if (are_aliased) b.Decorate(parameter, Decoration::Aliased);
      if (are_restricted) b.Decorate(parameter, Decoration::Restrict);
    }
    Interleave(m, one.Through(parameters[0]), one.Through(parameters[1]));
  });
  if (random.Percent(60)) b.Call(callee, {two.base, one.base});
  b.Call(callee, {one.base, are_aliased ? one.base : two.base});
  m.ReadAll(one);
  m.ReadAll(two);
}

void PointerAndName(Memory& m, Type type) {
  ProbeBuilder& b = m.builder();
  const Place global = m.Create(DrawGlobalStorage(m.random()), type);
  b.Decorate(global.base, Decoration::Aliased);
  const Inst callee = m.Define(b.Void(), {global.base.type()}, [&](auto parameters) {
    b.Decorate(parameters[0], Decoration::Aliased);
    const Place passed = global.Through(parameters[0]);
    m.random().Coin() ? Interleave(m, passed, global) : Interleave(m, global, passed);
  });
  m.Somewhere([&] { b.Call(callee, {global.base}); });
  m.ReadAll(global);
}

// A translator to text may pass a composite by reference.
void ValueAndObject(Memory& m, Type type) {
  ProbeBuilder& b = m.builder();
  const Place object = m.Create(type);
  const Inst value = m.Load(m.random().Coin() ? object : m.Within(object));
  const bool is_passed = object.storage() == StorageClass::Function;
  SmallVector<Type> types = {value.type()};
  SmallVector<Inst> arguments = {value};
  if (is_passed) {
    types.push_back(object.base.type());
    arguments.push_back(object.base);
  }
  const Inst callee = m.Define(value.type(), types, [&](auto parameters) {
    m.Write(m.Within(is_passed ? object.Through(parameters[1]) : object));
    b.Emit(Op::OpReturnValue, {parameters[0]});
  });
  m.Log(b.Call(callee, arguments));
  m.ReadAll(object);
}

// How a front end passes `in`, `out` and `inout` parameters.
void CopyAndName(Memory& m, Type type) {
  ProbeBuilder& b = m.builder();
  Random& random = m.random();
  const Place global =
      m.Create(random.Percent(30) ? StorageClass::StorageBuffer : DrawGlobalStorage(random), type);
  const Place copy = m.Allocate(StorageClass::Function, type);
  const bool is_in = random.Percent(75), is_out = !is_in || random.Coin();
  const Inst callee = m.Define(b.Void(), {copy.base.type()}, [&](auto parameters) {
    const Place passed = copy.Through(parameters[0]);
    if (!is_in) m.Store(passed, m.Fresh(type));
    random.Coin() ? Interleave(m, passed, global) : Interleave(m, global, passed);
  });
  m.Somewhere([&] {
    if (is_in) m.Copy(copy, global);
    b.Call(callee, {copy.base});
    if (is_out) m.Copy(global, copy);
  });
  m.ReadAll(global);
}

// An `out` parameter only if the old value is taken to be lost.
void WrittenInPart(Memory& m, Type type) {
  ProbeBuilder& b = m.builder();
  Random& random = m.random();
  const Place object =
      m.Create(random.Percent(75) ? StorageClass::Function : DrawGlobalStorage(random), type);
  const Inst callee = m.Define(b.Void(), {object.base.type()}, [&](auto parameters) {
    const Place passed = object.Through(parameters[0]);
    const auto store = [&](const Place& place) { m.Store(place, m.Fresh(place.type())); };
    if (type.is_composite() && random.Coin()) return store(m.Within(m.Child(passed)));
    if (random.Coin()) return m.Sometimes([&] { store(passed); });
    m.Sometimes([&] { b.Emit(Op::OpReturn); });
    store(passed);
  });
  m.Somewhere([&] { b.Call(callee, {object.base}); });
  m.ReadAll(object);
}

bool Generate(ProbeBuilder& b) {
  Memory m(b);
  const auto shape = b.random().Pick(std::array{TwoPointers, TwoPointers, PointerAndName,
                                                ValueAndObject, CopyAndName, WrittenInPart});
  shape(m, m.DrawType(4));
  return true;
}

const RegisterGenerator kGenerator({
    .name = "arguments",
    .summary = "Arguments that alias each other or a global, by pointer, by value and by copy.",
    .family = "memory",
    .weight = 3,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
