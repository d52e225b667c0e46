// subgroupShuffleXor(x, 1),  subgroupBroadcast(x, 2),  subgroupQuadSwapDiagonal(x)
//
// Every way to read another lane's value. A result counts only where that lane is active.

#include <cstdint>

#include "generator/generator.h"
#include "generators/invocations/subgroups.h"
#include "generators/invocations/workgroups.h"

namespace morph::generator {
namespace {

using spv::Capability;

struct Shuffle {
  Op opcode;
  Capability capability;
};

constexpr Shuffle kShuffles[] = {
    {Op::OpGroupNonUniformBroadcastFirst, Capability::GroupNonUniformBallot},
    {Op::OpGroupNonUniformBroadcast, Capability::GroupNonUniformBallot},
    {Op::OpGroupNonUniformShuffle, Capability::GroupNonUniformShuffle},
    {Op::OpGroupNonUniformShuffleXor, Capability::GroupNonUniformShuffle},
    {Op::OpGroupNonUniformShuffleUp, Capability::GroupNonUniformShuffleRelative},
    {Op::OpGroupNonUniformShuffleDown, Capability::GroupNonUniformShuffleRelative},
    {Op::OpGroupNonUniformQuadBroadcast, Capability::GroupNonUniformQuad},
    {Op::OpGroupNonUniformQuadSwap, Capability::GroupNonUniformQuad},
};

Inst DrawOperand(ProbeBuilder& b, Op opcode, Inst lane) {
  Random& random = b.random();
  if (opcode == Op::OpGroupNonUniformQuadSwap) return b.U32(random.Below(3));
  const bool is_quad = opcode == Op::OpGroupNonUniformQuadBroadcast;
  const uint32_t bound = is_quad || random.Coin() ? 4 : b.features().workgroup_size;
  if (is_quad || opcode == Op::OpGroupNonUniformBroadcast) {
    const bool is_dynamic = b.features().version >= Version(1, 5) && random.Coin();
    return is_dynamic ? UniformBelow(b, bound) : b.U32(random.Below(bound));
  }
  const uint32_t draw = random.Below(6);
  if (draw == 0) return UniformBelow(b, bound);
  if (draw == 1) return b.HiddenBelow(b.Uint(), bound);
  const Inst constant = b.U32(random.Below(bound));
  if (draw == 2 || opcode != Op::OpGroupNonUniformShuffle) return constant;
  // Compilers turn these into the relative forms.
  return b.Binary(draw == 3   ? Op::OpIAdd
                  : draw == 4 ? Op::OpISub
                              : Op::OpBitwiseXor,
                  lane, constant);
}

Inst SourceOf(ProbeBuilder& b, Op opcode, Inst lane, Inst operand) {
  switch (opcode) {
    case Op::OpGroupNonUniformShuffleXor:
      return b.Binary(Op::OpBitwiseXor, lane, operand);
    case Op::OpGroupNonUniformShuffleUp:
      return b.Binary(Op::OpISub, lane, operand);
    case Op::OpGroupNonUniformShuffleDown:
      return b.Binary(Op::OpIAdd, lane, operand);
    case Op::OpGroupNonUniformQuadBroadcast:
      return b.Binary(Op::OpIAdd, b.Binary(Op::OpBitwiseAnd, lane, b.U32(~3u)), operand);
    case Op::OpGroupNonUniformQuadSwap:
      return b.Binary(Op::OpBitwiseXor, lane, b.U32(operand.ConstantBits() + 1));
    default:
      return operand;
  }
}

void BroadcastFirst(ProbeBuilder& b, Subgroup& subgroup, Inst value) {
  const Inst first = subgroup.FoldAll(subgroup.lane(), [&](Inst least, Inst, Inst lane) {
    return b.Binary(GLSLstd450UMin, least, lane);
  });
  const Inst expected = first ? subgroup.At(first).value : b.none();
  subgroup.Check(Op::OpGroupNonUniformBroadcastFirst, value.type(), {value}, {expected, b.none()});
}

bool Generate(ProbeBuilder& b) {
  Random& random = b.random();
  const Inst value = DrawSubgroupValue(b, DrawValueType(b));
  Subgroup subgroup(b, value);
  Shuffle shuffle = random.Pick(kShuffles);
  for (uint32_t count = random.Percent(30) ? 2 : 1; count > 0; --count) {
    if (random.Coin()) shuffle = random.Pick(kShuffles);
    if (!b.features().Has(shuffle.capability)) return false;
    if (shuffle.opcode == Op::OpGroupNonUniformBroadcastFirst) {
      BroadcastFirst(b, subgroup, value);
      continue;
    }
    const Inst operand = DrawOperand(b, shuffle.opcode, subgroup.lane());
    const Inst source = SourceOf(b, shuffle.opcode, subgroup.lane(), operand);
    // With fixed subgroups, some need no guard.
    const bool is_active = subgroup.is_fixed() &&
                           shuffle.capability != Capability::GroupNonUniformShuffleRelative &&
                           !operand.Is(Op::OpIAdd, Op::OpISub);
    subgroup.Check(shuffle.opcode, value.type(), {value, operand},
                   is_active ? Subgroup::Expected{b.none(), b.none()} : subgroup.At(source));
  }
  return true;
}

const RegisterGenerator kGenerator({
    .name = "subgroup_shuffles",
    .summary = "Broadcasts, shuffles and quad operations.",
    .family = "invocations",
    .weight = 8,
    .suits = [](const Features& features) { return features.Has(Capability::GroupNonUniform); },
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
