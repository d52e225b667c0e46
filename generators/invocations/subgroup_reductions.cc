// subgroupAdd(x),  subgroupExclusiveMin(x),  subgroupClusteredXor(x, 2)
//
// Every reduction and scan, on every type and sign. A second one of the same value differs from
// the first only in its opcode or its literals.

#include <cstdint>
#include <vector>

#include "generator/generator.h"
#include "generators/invocations/subgroups.h"
#include "generators/invocations/workgroups.h"

namespace morph::generator {
namespace {

using spv::GroupOperation;

enum class Identity { kZero, kOne, kOnes, kHighest, kLowest };

struct Reduction {
  Op type;
  Op opcode;
  semantics::Opcode step;
  Identity identity;
};

constexpr Reduction kReductions[] = {
    {Op::OpTypeInt, Op::OpGroupNonUniformIAdd, Op::OpIAdd, Identity::kZero},
    {Op::OpTypeInt, Op::OpGroupNonUniformIMul, Op::OpIMul, Identity::kOne},
    {Op::OpTypeInt, Op::OpGroupNonUniformSMin, GLSLstd450SMin, Identity::kHighest},
    {Op::OpTypeInt, Op::OpGroupNonUniformSMax, GLSLstd450SMax, Identity::kLowest},
    {Op::OpTypeInt, Op::OpGroupNonUniformUMin, GLSLstd450UMin, Identity::kOnes},
    {Op::OpTypeInt, Op::OpGroupNonUniformUMax, GLSLstd450UMax, Identity::kZero},
    {Op::OpTypeInt, Op::OpGroupNonUniformBitwiseAnd, Op::OpBitwiseAnd, Identity::kOnes},
    {Op::OpTypeInt, Op::OpGroupNonUniformBitwiseOr, Op::OpBitwiseOr, Identity::kZero},
    {Op::OpTypeInt, Op::OpGroupNonUniformBitwiseXor, Op::OpBitwiseXor, Identity::kZero},
    {Op::OpTypeFloat, Op::OpGroupNonUniformFAdd, Op::OpFAdd, Identity::kZero},
    {Op::OpTypeFloat, Op::OpGroupNonUniformFMul, Op::OpFMul, Identity::kOne},
    {Op::OpTypeFloat, Op::OpGroupNonUniformFMin, GLSLstd450FMin, Identity::kHighest},
    {Op::OpTypeFloat, Op::OpGroupNonUniformFMax, GLSLstd450FMax, Identity::kLowest},
    {Op::OpTypeBool, Op::OpGroupNonUniformLogicalAnd, Op::OpLogicalAnd, Identity::kOne},
    {Op::OpTypeBool, Op::OpGroupNonUniformLogicalOr, Op::OpLogicalOr, Identity::kZero},
    {Op::OpTypeBool, Op::OpGroupNonUniformLogicalXor, Op::OpLogicalNotEqual, Identity::kZero},
};

// For floats, a number beyond all our values stands for infinity.
Inst IdentityOf(ProbeBuilder& b, Type type, Identity identity) {
  if (identity == Identity::kZero) return b.Number(type, 0);
  if (identity == Identity::kOne) return b.Number(type, 1);
  if (identity == Identity::kOnes) return b.Number(type, -1);
  const bool is_highest = identity == Identity::kHighest;
  if (type.scalar().is_float()) return b.Number(type, is_highest ? 1000 : -1000);
  return b.Constant(type, (uint64_t{1} << (type.scalar().width() - 1)) - is_highest);
}

void Reduce(ProbeBuilder& b, Subgroup& subgroup, const Reduction& reduction, Inst value) {
  Random& random = b.random();
  const bool has_clusters = b.features().Has(spv::Capability::GroupNonUniformClustered);
  const auto operation = static_cast<GroupOperation>(random.Below(has_clusters ? 4 : 3));
  Args operands = {Literal(operation), value};
  Inst first = b.U32(0), count = b.U32(Subgroup::kAllLanes), is_defined = b.none();
  if (operation == GroupOperation::InclusiveScan) {
    count = b.Binary(Op::OpIAdd, subgroup.lane(), b.U32(1));
  } else if (operation == GroupOperation::ExclusiveScan) {
    count = subgroup.lane();
  } else if (operation == GroupOperation::ClusteredReduce) {
    const uint32_t size = 1 << random.Below(subgroup.is_fixed() ? 4 : 3);
    count = b.U32(size);
    first = b.Binary(Op::OpBitwiseAnd, subgroup.lane(), b.U32(-size));
    operands.emplace_back(count);
  }
  const Inst identity = IdentityOf(b, value.type(), reduction.identity);
  const Inst expected = subgroup.Fold(identity, first, count, [&](Inst sum, Inst term, Inst) {
    return b.Binary(reduction.step, sum, term);
  });
  // The first lane would get an infinity, which a compiler need not preserve.
  if (operation == GroupOperation::ExclusiveScan && reduction.type == Op::OpTypeFloat &&
      reduction.identity >= Identity::kHighest) {
    const Inst below =
        subgroup.Fold(b.U32(0), first, count, [&](Inst, Inst, Inst) { return b.U32(1); });
    is_defined = b.Compare(Op::OpINotEqual, below ? below : count, b.U32(0));
  }
  subgroup.Check(reduction.opcode, value.type(), operands, {expected, is_defined});
}

bool Generate(ProbeBuilder& b) {
  Random& random = b.random();
  const Type type = DrawValueType(b);
  std::vector<Reduction> fitting;
  for (const Reduction& reduction : kReductions) {
    // Unlike their signed fellows, these two may not have a type of the other sign.
    const bool is_unsigned = reduction.step == GLSLstd450UMin || reduction.step == GLSLstd450UMax;
    if (type.scalar().Is(reduction.type) && !(is_unsigned && type.scalar().is_signed())) {
      fitting.push_back(reduction);
    }
  }
  std::vector<Reduction> drawn = {random.Pick(fitting)};
  if (random.Percent(35)) drawn.push_back(random.Coin() ? drawn[0] : random.Pick(fitting));
  const auto multiplies = [](const Reduction& reduction) {
    return reduction.step == Op::OpFMul || reduction.step == Op::OpIMul;
  };
  const Inst value = DrawSubgroupValue(b, type, multiplies(drawn[0]) || multiplies(drawn.back()));
  Subgroup subgroup(b, value);
  for (const Reduction& reduction : drawn) Reduce(b, subgroup, reduction, value);
  return true;
}

const RegisterGenerator kGenerator({
    .name = "subgroup_reductions",
    .summary = "Reductions and scans over a subgroup, and over its clusters.",
    .family = "invocations",
    .weight = 10,
    .suits =
        [](const Features& features) {
          return features.Has(spv::Capability::GroupNonUniformArithmetic);
        },
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
