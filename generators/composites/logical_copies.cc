// Padded p = copy_logical(Plain(a, b)); observe(p.b[1].y);
//
// A struct or an array is copied between types that differ only in layout, changed on the way, and
// then taken apart.

#include <array>
#include <cstdint>
#include <vector>

#include "generator/generator.h"
#include "generators/composites/composer.h"
#include "generators/composites/layout.h"

namespace morph::generator::composites {
namespace {

bool IsAggregate(Type type) { return type.Is(Op::OpTypeStruct, Op::OpTypeArray); }

bool Generate(ProbeBuilder& b) {
  Random& random = b.random();
  const std::array scalars = {DrawScalar(b), DrawScalar(b)};
  if (scalars[0].is_bool() || scalars[1].is_bool()) return false;
  const Type plain = DrawComposite(b, scalars, random.Between(2, 3), 12);
  if (!IsAggregate(plain)) return false;
  // Their first offsets or their strides must differ, or the two would be linked as one type.
  std::vector<Type> types = {plain};
  for (uint32_t gap = 0; gap < 2; ++gap) {
    types.push_back(
        LayOut(b, plain, {.row_major_percent = plain.is_struct() ? 50u : 0u, .gap = gap}).type);
  }
  random.Shuffle(types);

  Composer composer(b);
  Value value = random.Percent(20) ? composer.Base(types[0]) : composer.Fresh(types[0]);
  const uint32_t copies = random.Pick(std::array{1, 1, 2, 3});
  for (uint32_t i = 1; i <= copies; ++i) {
    const Type type = types[i % types.size()];
    const Value before = value;
    value.inst = b.Emit(Op::OpCopyLogical, type, {value.inst});
    if (random.Percent(30)) {
      const Path path = random.Pick(AllPaths(type));
      value = composer.Insert(composer.Fresh(type.ComponentAt(path)), value, path);
      if (random.Percent(30)) composer.Observe(composer.Extract(before, path));
    } else if (composer.CanSelect(type) && random.Percent(15)) {
      const Inst condition = b.HiddenBelow(b.Bool(), 2);
      value = composer.Select(condition, value, composer.Fresh(type));
    }
  }

  // Half of all programs have no extract that leads from a copy into a vector.
  if (b.ProgramRandom(2).Coin()) {
    b.Observe(composer.Defined(value).inst);
  } else if (random.Coin()) {
    composer.Observe(value);
  } else {
    for (uint32_t count = 0; count < 3; ++count) {
      composer.Observe(composer.Extract(value, random.Pick(AllPaths(plain))));
    }
  }
  return true;
}

const RegisterGenerator kGenerator({
    .name = "logical_copies",
    .summary = "Copies between structs and arrays that differ only in layout.",
    .family = "composites",
    .weight = 3,
    .suits = [](const Features& features) { return features.version >= Version(1, 4); },
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator::composites
