// a[i] = x;  a[(i + 4) & 3] = y;  use(a[i]);
//
// A compiler tells elements apart by the arithmetic in their indices, and moves constant offsets
// out of it. These indices all come from one value, and are equal on some rows, or wrap around.

#include <cstdint>
#include <vector>

#include "generators/memory/objects.h"

namespace morph::generator {
namespace {

// Both `i` and the result are less than the length, which is a power of two.
Inst Derive(ProbeBuilder& b, Inst i, uint32_t length) {
  Random& random = b.random();
  const auto with = [&](semantics::Opcode opcode, Inst value, uint32_t constant) {
    return b.Binary(opcode, value, b.U32(constant));
  };
  const uint32_t small = random.Below(length), offset = random.Below(2 * length + 1) - length;
  switch (random.Below(9)) {
    case 0:
      return with(Op::OpBitwiseAnd, i, random.Coin() ? length - 1 : small);
    case 1:
      return with(Op::OpUMod, i, small + 1);
    case 2:
      return with(Op::OpBitwiseAnd, with(Op::OpIAdd, i, offset), length - 1);
    case 3:
      return with(Op::OpUMod, with(random.Coin() ? Op::OpIAdd : Op::OpIMul, i, offset), length);
    case 4:
      return with(random.Coin() ? Op::OpBitwiseOr : Op::OpBitwiseXor, i, small);
    case 5:
      return with(random.Coin() ? GLSLstd450UMin : GLSLstd450UMax, i, small);
    case 6:
      return b.Binary(Op::OpISub, b.U32(length - 1), i);
    case 7:
      return with(Op::OpIAdd, with(Op::OpShiftRightLogical, i, 1), small / 2);
    default:
      // Only the wrapping of the sum brings it back into range.
      return with(Op::OpIAdd, with(GLSLstd450UMax, i, small), -small);
  }
}

bool Generate(ProbeBuilder& b) {
  Memory m(b, Memory::Types::kForBuffers);
  Random& random = b.random();
  const uint32_t length = random.Percent(80) ? 4 : 2;
  const Place object = m.Create(b.Array(b.Uint(), length));
  std::vector<Inst> indices = {b.HiddenBelow(b.Uint(), length)};
  for (uint32_t count = random.Between(1, 2); count > 0; --count) {
    const Inst from = random.Pick(indices);
    indices.push_back(Derive(b, from, length));
  }
  const auto access = [&](Inst index, bool writes) {
    Place place = object;
    place.path.push_back({index, 0});
    writes ? m.Store(place, m.Fresh(b.Uint())) : m.Log(m.Load(place));
  };
  if (random.Percent(40)) random.Shuffle(indices);
  access(indices[0], random.Coin());
  for (size_t i = 1; i < indices.size(); ++i) access(indices[i], random.Percent(70));
  access(indices[0], random.Percent(30));
  m.ReadAll(object);
  return true;
}

const RegisterGenerator kGenerator({
    .name = "related_indices",
    .summary = "Accesses to one array by indices that are computed from each other.",
    .family = "memory",
    .weight = 4,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
