// subgroupElect(),  subgroupAny(p),  subgroupBallotExclusiveBitCount(subgroupBallot(p))
//
// Votes, ballots, and all that reads a ballot.

#include <array>
#include <cstdint>

#include "generator/generator.h"
#include "generators/invocations/subgroups.h"
#include "generators/invocations/workgroups.h"

namespace morph::generator {
namespace {

using spv::GroupOperation;

Inst Ballot(ProbeBuilder& b, Inst predicate) {
  const Type type = b.Vector(b.Uint(), 4);
  return b.Emit(Op::OpGroupNonUniformBallot, type, {ScopeId(b, spv::Scope::Subgroup), predicate});
}

Inst AnyOf(ProbeBuilder& b, Subgroup& subgroup) {
  return subgroup.FoldAll(b.Constant(b.Bool(), 0), [&](Inst any, Inst vote, Inst) {
    return b.Binary(Op::OpLogicalOr, any, vote);
  });
}

void Elect(ProbeBuilder& b, Subgroup& subgroup, Inst) {
  const Inst yes = b.Constant(b.Bool(), 1), no = b.Constant(b.Bool(), 0);
  const Inst is_first =
      subgroup.Fold(yes, b.U32(0), subgroup.lane(), [&](Inst, Inst, Inst) { return no; });
  subgroup.Check(Op::OpGroupNonUniformElect, b.Bool(), {}, {is_first, b.none()});
}

void Any(ProbeBuilder& b, Subgroup& subgroup, Inst predicate) {
  const Inst any = AnyOf(b, subgroup);
  subgroup.Check(Op::OpGroupNonUniformAny, b.Bool(), {predicate}, {any, b.none()});
}

void All(ProbeBuilder& b, Subgroup& subgroup, Inst predicate) {
  const Inst all = subgroup.FoldAll(predicate, [&](Inst so_far, Inst vote, Inst) {
    return b.Binary(Op::OpLogicalAnd, so_far, vote);
  });
  subgroup.Check(Op::OpGroupNonUniformAll, b.Bool(), {predicate}, {all, b.none()});
}

void WholeBallot(ProbeBuilder& b, Subgroup& subgroup, Inst predicate) {
  const Type type = b.Vector(b.Uint(), 4);
  const Inst ballot = subgroup.FoldAll(b.Null(type), [&](Inst bits, Inst vote, Inst lane) {
    const Inst word = b.Binary(Op::OpUDiv, lane, b.U32(32));
    const Inst place = b.Binary(Op::OpUMod, lane, b.U32(32));
    const Inst bit = b.Binary(Op::OpShiftLeftLogical, b.ToWords(vote)[0], place);
    const Inst own = b.Emit(Op::OpVectorInsertDynamic, type, {b.Null(type), bit, word});
    return b.Binary(Op::OpBitwiseOr, bits, own);
  });
  subgroup.Check(Op::OpGroupNonUniformBallot, type, {predicate}, {ballot, b.none()});
}

void BitCount(ProbeBuilder& b, Subgroup& subgroup, Inst predicate) {
  const auto operation = static_cast<GroupOperation>(b.random().Below(3));
  const Inst end = operation == GroupOperation::Reduce ? b.U32(Subgroup::kAllLanes)
                   : operation == GroupOperation::ExclusiveScan
                       ? subgroup.lane()
                       : b.Binary(Op::OpIAdd, subgroup.lane(), b.U32(1));
  const Inst count = subgroup.Fold(b.U32(0), b.U32(0), end, [&](Inst sum, Inst vote, Inst) {
    return b.Binary(Op::OpIAdd, sum, b.ToWords(vote)[0]);
  });
  subgroup.Check(Op::OpGroupNonUniformBallotBitCount, b.Uint(),
                 {Literal(operation), Ballot(b, predicate)}, {count, b.none()});
}

void FindBit(ProbeBuilder& b, Subgroup& subgroup, Inst predicate) {
  const bool is_lowest = b.random().Coin();
  const Inst found = subgroup.FoldAll(
      b.U32(is_lowest ? Subgroup::kAllLanes : 0), [&](Inst best, Inst vote, Inst lane) {
        const Inst better = b.Binary(is_lowest ? GLSLstd450UMin : GLSLstd450UMax, best, lane);
        return b.Emit(Op::OpSelect, b.Uint(), {vote, better, best});
      });
  // An empty ballot has no such bit, and one that holds this invocation's vote is not empty.
  subgroup.Check(
      is_lowest ? Op::OpGroupNonUniformBallotFindLSB : Op::OpGroupNonUniformBallotFindMSB, b.Uint(),
      {Ballot(b, predicate)}, {found, predicate});
}

void ExtractBit(ProbeBuilder& b, Subgroup& subgroup, Inst predicate) {
  const uint32_t bound = subgroup.is_fixed() ? 8 : 4;
  const Inst index = b.random().Coin() ? b.HiddenBelow(b.Uint(), bound) : UniformBelow(b, bound);
  const Inst bit = subgroup.At(index).value;
  subgroup.Check(Op::OpGroupNonUniformBallotBitExtract, b.Bool(), {Ballot(b, predicate), index},
                 {bit, b.none()});
}

void Inverse(ProbeBuilder& b, Subgroup& subgroup, Inst predicate) {
  Inst ballot = Ballot(b, predicate);
  if (b.random().Coin()) {
    ballot = b.Emit(Op::OpNot, ballot.type(), {ballot});
    predicate = b.Emit(Op::OpLogicalNot, b.Bool(), {predicate});
  }
  subgroup.Check(Op::OpGroupNonUniformInverseBallot, b.Bool(), {ballot}, {predicate, b.none()});
}

// Bits beyond the subgroup do not count, and those of inactive lanes do.
void OnAnyBits(ProbeBuilder& b) {
  Random& random = b.random();
  const Type type = b.Vector(b.Uint(), 4);
  const auto draw_bits = [&](uint32_t, uint32_t) { return random.Bits() | 1 << 3; };
  const Inst bits = random.Coin() ? b.Hidden(type, draw_bits) : b.Constant(type, draw_bits(0, 0));
  const Inst scope = ScopeId(b, spv::Scope::Subgroup);
  b.Observe(b.Emit(Op::OpGroupNonUniformBallotFindLSB, b.Uint(), {scope, bits}));
  if (b.features().freedoms.arranges_subgroups) return;
  b.Observe(b.Emit(Op::OpGroupNonUniformBallotFindMSB, b.Uint(), {scope, bits}));
  b.Observe(b.Emit(Op::OpGroupNonUniformBallotBitCount, b.Uint(),
                   {scope, Literal(random.Below(3)), bits}));
}

void AllEqual(ProbeBuilder& b) {
  Random& random = b.random();
  const Type type = DrawValueType(b), scalar = type.scalar();
  // At most one component of one row stands out.
  const uint32_t odd_row = random.Below(b.features().rows * 3 / 2);
  const uint32_t odd_lane = random.Below(LanesOf(type));
  const uint64_t usual = scalar.is_float() ? FloatBits(3, scalar.width()) : random.Below(2);
  const uint64_t change =
      scalar.is_bool() || random.Coin() ? 1 : uint64_t{1} << (scalar.width() - 1);
  const Inst value = random.Percent(30) ? DrawSubgroupValue(b, type)
                                        : b.Hidden(type, [&](uint32_t row, uint32_t lane) {
                                            const bool is_odd = row == odd_row && lane == odd_lane;
                                            return is_odd ? usual ^ change : usual;
                                          });
  Subgroup subgroup(b, value);
  const Inst all = subgroup.FoldAll(b.Constant(b.Bool(), 1), [&](Inst so_far, Inst other, Inst) {
    Inst same = AreEqual(b, value, other);
    if (type.is_vector()) same = b.Emit(Op::OpAll, b.Bool(), {same});
    return b.Binary(Op::OpLogicalAnd, so_far, same);
  });
  subgroup.Check(Op::OpGroupNonUniformAllEqual, b.Bool(), {value}, {all, b.none()});
}

bool Generate(ProbeBuilder& b) {
  Random& random = b.random();
  const uint32_t draw = random.Below(100);
  if (draw < 15) {
    AllEqual(b);
  } else if (draw < 22) {
    OnAnyBits(b);
  } else {
    const Inst predicate = DrawSubgroupValue(b, b.Bool());
    Subgroup subgroup(b, predicate);
    for (uint32_t count = random.Between(1, 2); count > 0; --count) {
      random.Pick(std::array{Elect, Any, All, WholeBallot, BitCount, BitCount, FindBit, ExtractBit,
                             Inverse})(b, subgroup, predicate);
    }
  }
  return true;
}

const RegisterGenerator kGenerator({
    .name = "subgroup_votes",
    .summary = "Elections, votes and ballots.",
    .family = "invocations",
    .weight = 6,
    .suits =
        [](const Features& features) {
          return features.Has(spv::Capability::GroupNonUniformVote) &&
                 features.Has(spv::Capability::GroupNonUniformBallot);
        },
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
