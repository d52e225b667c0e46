// whole = 3;  fraction = modf(x, whole);  use(whole);
//
// These two functions store through a pointer, though they look like arithmetic.

#include <cstdint>

#include "generator/generator.h"

namespace morph::generator {
namespace {

bool Generate(ProbeBuilder& b) {
  Random& random = b.random();
  const uint32_t lanes = random.Percent(70) ? 1 : random.Between(2, 4);
  const bool is_modf = random.Coin();
  const Type type = b.Vector(b.Float(), lanes), second = is_modf ? type : b.Vector(b.Int(), lanes);
  const Inst x = b.Hidden(type, [&](uint32_t, uint32_t) {
    const double size = random.Between(1, 40) + 0.25;
    return FloatBits(random.Coin() ? size : -size, 32);
  });
  const bool is_element = random.Percent(30);
  const auto storage =
      random.Percent(70) ? spv::StorageClass::Function : spv::StorageClass::Private;
  const Inst variable = b.Variable(storage, is_element ? b.Array(second, 2) : second);
  const auto pointer = [&] { return is_element ? b.AccessChain(variable, {b.U32(1)}) : variable; };
  const auto split = [&] {
    b.Observe(b.Emit(is_modf ? GLSLstd450Modf : GLSLstd450Frexp, type, {x, pointer()}));
  };

  b.Store(pointer(), b.Number(second, 100));
  const Inst before = random.Coin() ? b.Load(pointer()) : b.none();
  random.Percent(70) ? split() : b.If(b.Hidden(b.Bool()), split);
  if (before) b.Observe(before);
  b.Observe(b.Load(pointer()));
  return true;
}

const RegisterGenerator kGenerator({
    .name = "second_results",
    .summary = "Modf and Frexp, which store a second result through a pointer.",
    .family = "memory",
    .weight = 1,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
