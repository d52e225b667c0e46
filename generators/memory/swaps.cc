// for (i = 0; i < n; ++i) (a, b, c) = (b, c, a);
//
// As phis these feed each other, so a compiler must copy them all at once.

#include <vector>

#include "generator/generator.h"

namespace morph::generator {
namespace {

bool Generate(ProbeBuilder& b) {
  Random& random = b.random();
  const Type type = b.Uint(random.Pick(b.features().int_widths));
  std::vector<Inst> variables;
  for (uint32_t count = random.Between(2, 4); count > 0; --count) {
    variables.push_back(b.Local(b.Hidden(type)));
  }
  b.Repeat(random.Coin() ? b.HiddenBelow(b.Uint(), 5) : b.U32(random.Between(1, 4)), [&](Inst) {
    SmallVector<Inst> values;
    for (Inst variable : variables) values.push_back(b.Load(variable));
    random.Shuffle(values);
    for (size_t i = 0; i < values.size(); ++i) b.Store(variables[i], values[i]);
  });
  for (Inst variable : variables) b.Observe(b.Load(variable));
  return true;
}

const RegisterGenerator kGenerator({
    .name = "swaps",
    .summary = "Variables that change places in a loop.",
    .family = "memory",
    .weight = 2,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
