// for (i = 0; i < n; ++i) { a = a * K + b; b = b * K + c; ... z = z * K + a; }
//
// Every value stays live round the loop, so a register allocator must spill some of them.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "generator/generator.h"

namespace morph::generator {
namespace {

// It is odd, so a product loses no bit of a wrong value.
constexpr uint32_t kMultiplier = 2654435761;

bool Generate(ProbeBuilder& b) {
  const Type type = b.Vector(b.Uint(), b.random().Between(1, 4));
  std::vector<Inst> variables;
  for (uint32_t count = b.random().Between(8, 32); count > 0; --count) {
    variables.push_back(b.Local(b.Hidden(type)));
  }
  // A hidden trip count keeps the loop from being unrolled.
  b.Repeat(b.HiddenBelow(b.Uint(), 4), [&](Inst) {
    for (size_t i = 0; i < variables.size(); ++i) {
      const Inst own = b.Load(variables[i]);
      const Inst next = b.Load(variables[(i + 1) % variables.size()]);
      const Inst product = b.Binary(Op::OpIMul, own, b.Constant(type, kMultiplier));
      b.Store(variables[i], b.Binary(Op::OpIAdd, product, next));
    }
  });
  for (Inst variable : variables) b.Observe(b.Load(variable));
  return true;
}

const RegisterGenerator kGenerator({
    .name = "register_pressure",
    .summary = "Loops that keep dozens of values live.",
    .family = "mycc",
    .weight = 3,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
