// T a[N];  for (i = 0; i < N; ++i) a[i] = x + i;  b = a;  a[0] = y;  use(b[0], b[N - 1] - (N - 1));
//
// Arrays whose length a compiler must not take from the default. No result depends on the length.

#include <cstdint>

#include "generator/generator.h"
#include "generators/memory/objects.h"

namespace morph::generator {
namespace {

using spv::StorageClass;

bool Generate(ProbeBuilder& b) {
  Memory m(b);
  Random& random = b.random();
  const Type uint = b.Uint();
  const uint32_t default_length = random.Between(2, 4);
  Inst length = b.Specialized(uint, default_length, random.Between(2, 6));
  if (random.Percent(30)) {
    length = b.AddGlobal(Op::OpSpecConstantOp, uint, {Literal(Op::OpIAdd), length, b.U32(1)});
  }
  const Type array = b.DeclareType(Op::OpTypeArray, {uint, length});
  // A member after the array shows whether that has room for all its elements.
  const bool is_member = random.Percent(40);
  const Type type = is_member ? b.Struct({array, uint}) : array;
  const auto declare = [&] {
    return b.Variable(random.Percent(70) ? StorageClass::Function : StorageClass::Private, type);
  };
  const auto element = [&](Inst variable, Inst index) {
    return is_member ? b.AccessChain(variable, {b.U32(0), index})
                     : b.AccessChain(variable, {index});
  };

  const Inst original = declare(), start = m.Fresh(uint);
  if (is_member) m.Store(m.Member(Place::At(original), 1), b.U32(7));
  b.Repeat(length, [&](Inst i) {
    const Inst value = b.Binary(Op::OpIAdd, start, i);
    b.Store(element(original, i), value);
  });
  const Inst copy = random.Percent(65) ? declare() : original;
  if (copy != original) {
    random.Coin() ? b.Store(copy, b.Load(original)) : b.Emit(Op::OpCopyMemory, {copy, original});
  }
  m.Somewhere([&] { m.Write(Place::At(element(original, b.U32(0)))); });

  m.Log(b.Load(element(copy, random.Coin() ? b.HiddenBelow(uint, 2) : b.U32(0))));
  const Inst last = b.Binary(Op::OpISub, length, b.U32(1));
  m.Log(b.Binary(Op::OpISub, b.Load(element(copy, last)), last));
  if (is_member) m.Log(b.Load(b.AccessChain(copy, {b.U32(1)})));
  return true;
}

const RegisterGenerator kGenerator({
    .name = "specialized_lengths",
    .summary = "Arrays whose length is a specialization constant.",
    .family = "memory",
    .weight = 1,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
