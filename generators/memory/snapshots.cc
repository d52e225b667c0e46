// old = a;  a[1] = x;  f(old);
//
// A whole array or struct that has been loaded is a value. A compiler that keeps it as a reference
// to its variable, to save a copy, sees the later write.

#include <cstdint>

#include "generators/memory/objects.h"

namespace morph::generator {
namespace {

bool Generate(ProbeBuilder& b) {
  Memory m(b);
  Random& random = b.random();
  const Type type = random.Coin() ? m.DrawArray(4) : m.DrawStruct(4);
  const bool is_private = random.Coin();
  const Place object =
      m.Create(is_private ? spv::StorageClass::Private : spv::StorageClass::Function, type);
  const auto write = [&] { m.Write(m.Within(object)); };
  const uint32_t use = random.Below(5);
  // The callee may be what writes it, or what loads it.
  const bool is_shared = is_private && use < 2 && random.Coin();
  Inst old = b.none();
  if (is_shared && use == 0) {
    old = b.Call(m.Define(type, {}, [&](auto) {
      const Inst value = m.Load(object);
      write();
      b.Emit(Op::OpReturnValue, {value});
    }));
  } else {
    old = m.Load(object);
    if (!is_shared) random.Percent(75) ? write() : m.Sometimes(write);
  }
  if (use < 3) {
    const Inst callee = m.Define(b.Void(), {type}, [&](absl::Span<const Inst> parameters) {
      if (is_shared && use == 1) write();
      m.Log(parameters[0]);
    });
    b.Call(callee, {old});
  } else if (use == 3) {
    m.Log(b.Extract(b.Emit(Op::OpCompositeConstruct, b.Struct({type, type}), {old, m.Load(object)}),
                    {0}));
  } else {
    const Place copy = m.Allocate(spv::StorageClass::Function, type);
    m.Store(copy, old);
    m.ReadAll(copy);
  }
  m.ReadAll(object);
  return true;
}

const RegisterGenerator kGenerator({
    .name = "snapshots",
    .summary = "Whole objects that are loaded, then written, and then passed, returned or copied.",
    .family = "memory",
    .weight = 2,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
