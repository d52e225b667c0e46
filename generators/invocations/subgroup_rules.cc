// c ? shuffle(x, i) : shuffle(x, j),   add(shuffleXor(x, 1)),   max(x * y)
//
// Subgroup operations that feed each other, or feed and are fed by arithmetic, as the rules that
// merge them expect.

#include <array>
#include <cstdint>

#include "generator/generator.h"
#include "generators/invocations/subgroups.h"
#include "generators/invocations/workgroups.h"

namespace morph::generator {
namespace {

constexpr std::array kOpcodes = {
    Op::OpGroupNonUniformShuffle,    Op::OpGroupNonUniformShuffle,
    Op::OpGroupNonUniformShuffleXor, Op::OpGroupNonUniformShuffleXor,
    Op::OpGroupNonUniformBroadcast,  Op::OpGroupNonUniformBroadcastFirst,
    Op::OpGroupNonUniformQuadSwap,   Op::OpGroupNonUniformQuadBroadcast,
    Op::OpGroupNonUniformIAdd,       Op::OpGroupNonUniformIAdd,
    Op::OpGroupNonUniformUMin,       Op::OpGroupNonUniformSMax,
    Op::OpGroupNonUniformBitwiseXor, Op::OpGroupNonUniformBitwiseOr};

Inst Across(ProbeBuilder& b, Op opcode, Inst value) {
  Random& random = b.random();
  const uint32_t size = b.features().workgroup_size;
  Args operands = {ScopeId(b, spv::Scope::Subgroup)};
  if (opcode >= Op::OpGroupNonUniformIAdd && opcode <= Op::OpGroupNonUniformLogicalXor) {
    operands.insert(operands.end(), {Literal(random.Below(3)), value});
    return b.Emit(opcode, value.type(), operands);
  }
  operands.emplace_back(value);
  if (opcode == Op::OpGroupNonUniformShuffle && random.Percent(70)) {
    operands.emplace_back(b.HiddenBelow(b.Uint(), size));
  } else if (opcode != Op::OpGroupNonUniformBroadcastFirst) {
    const uint32_t bound = opcode == Op::OpGroupNonUniformQuadSwap        ? 3
                           : opcode == Op::OpGroupNonUniformQuadBroadcast ? 4
                                                                          : size;
    operands.emplace_back(b.U32(random.Below(bound)));
  }
  return b.Emit(opcode, value.type(), operands);
}

Inst Combine(ProbeBuilder& b, Inst x, Inst y) {
  if (b.random().Percent(35)) return b.Emit(Op::OpSelect, x.type(), {DivergentCondition(b), x, y});
  return b.Binary(
      b.random().Pick(std::array{Op::OpIAdd, Op::OpIAdd, Op::OpISub, Op::OpIMul, Op::OpBitwiseXor}),
      x, y);
}

bool Generate(ProbeBuilder& b) {
  Random& random = b.random();
  const Op first = random.Pick(kOpcodes),
           second = random.Percent(65) ? first : random.Pick(kOpcodes);
  const Inst x = DrawSubgroupValue(b, b.Uint());
  const Inst y = random.Percent(60) ? x : DrawSubgroupValue(b, b.Uint());
  const uint32_t shape = random.Below(5);
  const Inst inner =
      shape == 0 ? Combine(b, x, DrawSubgroupValue(b, b.Uint())) : Across(b, first, x);
  if (shape < 2) {
    b.Observe(Across(b, second, inner));
  } else {
    b.Observe(Combine(b, inner, shape == 2 ? y : Across(b, second, y)));
  }
  return true;
}

const RegisterGenerator kGenerator({
    .name = "subgroup_rules",
    .summary = "Subgroup operations that feed each other, or are combined by arithmetic.",
    .family = "invocations",
    .weight = 5,
    .suits =
        [](const Features& features) {
          using enum spv::Capability;
          return !features.freedoms.arranges_subgroups && features.Has(GroupNonUniformArithmetic) &&
                 features.Has(GroupNonUniformBallot) && features.Has(GroupNonUniformShuffle) &&
                 features.Has(GroupNonUniformQuad);
        },
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
