// (gl_LocalInvocationID.x + c) < d,  gl_WorkGroupID.x * gl_WorkGroupSize.x,  gl_SubgroupLtMask
//
// Compilers know the range of each built-in and derive one from another, so the constants lie at
// the ends of those ranges.

#include <array>
#include <cstdint>

#include "generator/generator.h"

namespace morph::generator {
namespace {

using spv::BuiltIn;

Inst Scalar(ProbeBuilder& b, BuiltIn built_in) { return b.Load(b.BuiltIn(built_in, b.Uint())); }

// Front ends declare it as a constant, which SPIR-V 1.6 deprecates.
Inst WorkgroupSize(ProbeBuilder& b) {
  const Type type = b.Vector(b.Uint(), 3);
  for (Inst global : b.module().globals()) {
    if (global.Is(Op::OpConstantComposite) && !global.annotations().empty()) return global;
  }
  const Inst size =
      b.AddGlobal(Op::OpConstantComposite, type,
                  {b.U32(b.features().workgroup_width()), b.U32(b.features().workgroup_height),
                   b.U32(b.features().workgroup_depth)});
  b.Decorate(size, spv::Decoration::BuiltIn, {static_cast<uint32_t>(BuiltIn::WorkgroupSize)});
  return size;
}

Inst DrawVariable(ProbeBuilder& b) {
  return b.BuiltIn(
      b.random().Pick(std::array{BuiltIn::LocalInvocationId, BuiltIn::GlobalInvocationId,
                                 BuiltIn::WorkgroupId, BuiltIn::NumWorkgroups}),
      b.Vector(b.Uint(), 3));
}

Inst DrawVector(ProbeBuilder& b) {
  const bool is_size = b.features().version < Version(1, 6) && b.random().Percent(20);
  return is_size ? WorkgroupSize(b) : b.Load(DrawVariable(b));
}

Inst DrawScalar(ProbeBuilder& b) {
  Random& random = b.random();
  const Features& features = b.features();
  if (features.Has(spv::Capability::GroupNonUniform) && !features.freedoms.arranges_subgroups &&
      random.Percent(45)) {
    return Scalar(b, random.Pick(std::array{BuiltIn::SubgroupSize, BuiltIn::NumSubgroups,
                                            BuiltIn::SubgroupId, BuiltIn::SubgroupLocalInvocationId,
                                            BuiltIn::SubgroupLocalInvocationId}));
  }
  const uint32_t axis = random.Pick(std::array{0, 0, 0, 1, 2}), draw = random.Below(8);
  if (draw < 2) return Scalar(b, BuiltIn::LocalInvocationIndex);
  if (draw < 5) return b.Extract(DrawVector(b), {axis});
  const Inst variable = DrawVariable(b);
  return b.Load(b.AccessChain(variable, {draw == 5 ? b.HiddenBelow(b.Uint(), 3) : b.U32(axis)}));
}

Inst DrawBound(ProbeBuilder& b, Type type) {
  const uint32_t size = b.features().workgroup_size, groups = b.features().rows / size;
  const uint32_t bound = b.random().Pick(
      std::array{0u, 1u, 1u, 2u, size - 1, size - 1, size, size / 2, groups - 1, groups, 7u});
  return b.Constant(type, b.random().Percent(15) ? -bound : bound);
}

void Arithmetic(ProbeBuilder& b) {
  Random& random = b.random();
  const auto draw = random.Percent(25) ? DrawVector : DrawScalar;
  Inst value = draw(b);
  const Type type = value.type();
  const auto other = [&] { return random.Percent(30) ? draw(b) : DrawBound(b, type); };
  for (uint32_t count = random.Coin() ? 0 : random.Between(1, 2); count > 0; --count) {
    if (random.Percent(30)) {
      const Op op = random.Pick(
          std::array{Op::OpUDiv, Op::OpUMod, Op::OpShiftRightLogical, Op::OpShiftLeftLogical});
      value = b.Binary(op, value, b.Constant(type, random.Pick(std::array{1, 2, 3, 4, 7, 8, 30})));
      continue;
    }
    const semantics::Opcode op = random.Pick(std::to_array<semantics::Opcode>(
        {Op::OpIAdd, Op::OpISub, Op::OpIMul, Op::OpBitwiseAnd, GLSLstd450UMin, GLSLstd450SMax}));
    value = b.Binary(op, value, other());
  }
  if (random.Percent(35)) return b.Observe(value);
  const Op comparison = random.Pick(
      std::array{Op::OpIEqual, Op::OpINotEqual, Op::OpULessThan, Op::OpULessThanEqual,
                 Op::OpUGreaterThan, Op::OpUGreaterThanEqual, Op::OpSLessThan, Op::OpSGreaterThan});
  b.Observe(b.Compare(comparison, value, other()));
}

// What holds however a driver forms its subgroups.
void SubgroupRelations(ProbeBuilder& b) {
  struct Mask {
    BuiltIn built_in;
    // Of a bit's index with the invocation's own.
    Op comparison;
  };
  constexpr Mask kMasks[] = {{BuiltIn::SubgroupEqMask, Op::OpIEqual},
                             {BuiltIn::SubgroupGeMask, Op::OpUGreaterThanEqual},
                             {BuiltIn::SubgroupGtMask, Op::OpUGreaterThan},
                             {BuiltIn::SubgroupLeMask, Op::OpULessThanEqual},
                             {BuiltIn::SubgroupLtMask, Op::OpULessThan}};
  Random& random = b.random();
  const Inst lane = Scalar(b, BuiltIn::SubgroupLocalInvocationId);
  if (random.Percent(25) || !b.features().Has(spv::Capability::GroupNonUniformBallot)) {
    b.Observe(b.Compare(Op::OpULessThan, lane, Scalar(b, BuiltIn::SubgroupSize)));
    const Inst subgroup = Scalar(b, BuiltIn::SubgroupId);
    return b.Observe(b.Compare(Op::OpULessThan, subgroup, Scalar(b, BuiltIn::NumSubgroups)));
  }
  const Mask row = random.Pick(kMasks);
  const Inst mask = b.Load(b.BuiltIn(row.built_in, b.Vector(b.Uint(), 4)));
  if (!b.features().freedoms.arranges_subgroups) return b.Observe(mask);
  const Inst index = b.HiddenBelow(b.Uint(), 4);
  const Inst shifted = b.Binary(Op::OpShiftRightLogical, b.Extract(mask, {0}), index);
  const Inst bit = b.Binary(Op::OpBitwiseAnd, shifted, b.U32(1));
  b.Observe(b.Binary(Op::OpISub, bit, b.ToWords(b.Compare(row.comparison, index, lane))[0]));
}

bool Generate(ProbeBuilder& b) {
  if (b.features().Has(spv::Capability::GroupNonUniform) && b.random().Percent(25)) {
    SubgroupRelations(b);
  } else {
    Arithmetic(b);
  }
  return true;
}

const RegisterGenerator kGenerator({
    .name = "built_ins",
    .summary = "Arithmetic and comparisons on the ids and sizes of a dispatch.",
    .family = "invocations",
    .weight = 6,
    .suits = [](const Features& features) { return features.rows_are == Rows::kInvocations; },
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
