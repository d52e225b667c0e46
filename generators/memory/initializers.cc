// void f() { T v = {1, 2}; use(v); v[i] = x; }  f();  f();
//
// A Function variable gets its initialiser again on every call, but not on every iteration. A
// Private variable gets it once, and keeps its value between calls.

#include <cstdint>
#include <vector>

#include "generator/generator.h"
#include "generators/memory/objects.h"

namespace morph::generator {
namespace {

using spv::StorageClass;

Inst DrawInitializer(Memory& m, Type type) {
  ProbeBuilder& b = m.builder();
  Random& random = m.random();
  if (random.Percent(25)) return b.Null(type);
  if (type.is_int() && type.width() == 32 && random.Percent(10)) {
    const uint32_t value = random.Between(1, 1000);
    return b.Specialized(type, value, value);
  }
  if (type.is_scalar() || random.Percent(65)) return m.Distinct(type);
  Args parts;
  std::vector<Inst> constants;
  bool are_fixed = true;
  for (uint32_t i = 0; i < type.component_count(); ++i) {
    constants.push_back(DrawInitializer(m, type.component(i)));
    parts.emplace_back(constants.back());
    are_fixed &= constants.back().IsFixedConstant();
  }
  return are_fixed ? b.Composite(type, constants)
                   : b.AddGlobal(Op::OpSpecConstantComposite, type, parts);
}

void Use(Memory& m, const Place& object) {
  Random& random = m.random();
  const Place place = m.Within(object);
  const bool reads_first = random.Percent(65);
  if (reads_first) m.Log(m.Load(place));
  if (random.Percent(92)) {
    const auto write = [&] { m.Write(random.Percent(70) ? place : m.Near(place)); };
    reads_first&& random.Coin() ? write() : m.Sometimes(write);
  }
  if (!reads_first || random.Percent(30)) m.ReadAll(object);
}

bool Generate(ProbeBuilder& b) {
  Memory m(b);
  Random& random = b.random();
  const Type type = m.DrawType(random.Between(2, 6));
  const Inst initializer = DrawInitializer(m, type);
  const auto declare = [&](StorageClass storage) {
    return Place::At(b.Variable(storage, type, initializer));
  };
  const bool is_private = random.Percent(45);
  if (random.Percent(25)) {
    const Place object = declare(is_private ? StorageClass::Private : StorageClass::Function);
    random.Coin() ? Use(m, object) : m.Loop([&] { Use(m, object); });
    // A twin shares the constant, and nothing else.
    if (random.Percent(30)) m.ReadAll(declare(object.storage()));
    return true;
  }

  const Inst global = is_private ? declare(StorageClass::Private).base : b.none();
  Inst callee = m.Define(b.Void(), {b.Uint()}, [&](auto) {
    Use(m, is_private ? Place::At(global) : declare(StorageClass::Function));
  });
  // A function with one call may still run twice.
  if (random.Percent(25)) {
    callee = m.Define(b.Void(), {b.Uint()},
                      [&](absl::Span<const Inst> parameters) { b.Call(callee, parameters); });
  }
  const auto call = [&] { b.Call(callee, {m.Fresh(b.Uint())}); };
  if (random.Coin()) {
    m.Loop(call);
  } else {
    call();
    m.Somewhere(call);
  }
  if (is_private && random.Percent(40)) m.ReadAll(Place::At(global));
  return true;
}

const RegisterGenerator kGenerator({
    .name = "initializers",
    .summary = "Function and Private variables with initialisers, in code that runs again.",
    .family = "memory",
    .weight = 3,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
