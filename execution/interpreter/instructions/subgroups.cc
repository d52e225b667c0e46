// Non-uniform group instructions. Their operands are moved up, so that the value comes first and
// any index, mask or cluster size second. The literal is the group operation.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <vector>

#include "core/semantics/componentwise.h"
#include "execution/interpreter/instructions/families.h"
#include "execution/interpreter/machine.h"

namespace morph::interpreter {
namespace {

using semantics::Rules;
using spv::GroupOperation;
using Ballot = unsigned __int128;

// One invocation's part in an instruction.
struct Lane {
  const Cell* value(uint32_t lane) const { return (*group.lanes[lane])[op.in[0]]; }
  Int second() const { return {*self[op.in[1]], op.in[1].width}; }
  bool IsActive(uint64_t lane) const { return lane < size() && group.lanes[lane] != nullptr; }
  uint32_t size() const { return group.lanes.size(); }
  uint32_t FirstActive() const {
    uint32_t lane = 0;
    while (!IsActive(lane)) ++lane;
    return lane;
  }
  void Give(uint64_t bits, Doubts doubts) const { *self[op.result] = Result(bits, doubts); }

  const Instruction& op;
  const Group& group;
  uint32_t index;
  Invocation& self;
};

template <void (*Function)(const Lane&), bool IsWithinQuad = false>
void ForEachLane(const Instruction& op, const Group& group) {
  for (uint32_t i = 0; i < group.lanes.size(); ++i) {
    Invocation* self = group.lanes[i];
    if (self == nullptr) continue;
    Function({op, group, i, *self});
    // Who is active under divergence, and who shares a subgroup in a draw, is up to the driver.
    const bool knows_subgroup = self->program->stage == spv::ExecutionModel::GLCompute ||
                                !IsDriver(self->stage->machine().state().freedoms);
    const bool is_certain = group.is_converged && (knows_subgroup || IsWithinQuad);
    self->AddDoubts(op.result, group.doubts | FragileIf(!is_certain));
    self->budget->Work(group.lanes.size());
  }
}

void ReadFrom(const Lane& lane, uint64_t source, Doubts doubts) {
  if (!lane.IsActive(source)) {
    // In a draw our subgroups are quads, and a driver's larger ones may well have that lane.
    const bool is_compute = lane.self.program->stage == spv::ExecutionModel::GLCompute;
    return lane.self.Fill(lane.op.result, {.doubts = is_compute ? kPoison : kFragile});
  }
  std::copy_n(lane.value(source), lane.op.result.count, lane.self[lane.op.result]);
  lane.self.AddDoubts(lane.op.result, doubts);
}

void Elect(const Lane& lane) { lane.Give(lane.index == lane.FirstActive(), 0); }
void BroadcastFirst(const Lane& lane) { ReadFrom(lane, lane.FirstActive(), 0); }

void RequireUniformOperand(const Lane& lane) {
  const Cell& first = *(*lane.group.lanes[lane.FirstActive()])[lane.op.in[1]];
  const Int own = lane.second();
  if (own.u != first.bits && (own.doubts | first.doubts | lane.group.doubts) == 0) {
    UndefinedBehaviour("a lane's index that is not dynamically uniform");
  }
}

template <auto Source, bool MustBeUniform = false>
void Shuffle(const Lane& lane) {
  if (MustBeUniform) RequireUniformOperand(lane);
  ReadFrom(lane, Source(uint64_t{lane.index}, lane.second().u), lane.second().doubts);
}

void Rotate(const Lane& lane) {
  RequireUniformOperand(lane);
  const uint64_t size = lane.op.in[2].count != 0 ? lane.self[lane.op.in[2]]->bits : lane.size();
  if (!std::has_single_bit(size) || size > lane.size()) {
    return lane.self.Fill(lane.op.result, kPoisonCell);
  }
  ReadFrom(lane, lane.index - lane.index % size + (lane.index + lane.second().u) % size,
           lane.second().doubts);
}

void AllEqual(const Lane& lane) {
  const Value& value = lane.op.in[0];
  bool are_equal = true;
  Doubts doubts = 0;
  for (uint32_t other = 0; other < lane.size(); ++other) {
    for (uint32_t i = 0; lane.IsActive(other) && i < value.count; ++i) {
      const Cell& a = lane.value(lane.index)[i];
      const Cell& b = lane.value(other)[i];
      are_equal &= value.is_float
                       ? FloatFromBits(a.bits, value.width) == FloatFromBits(b.bits, value.width)
                       : a.bits == b.bits;
      doubts |= BitDoubts(b.doubts);
    }
  }
  lane.Give(are_equal, doubts);
}

void TakeBallot(const Lane& lane) {
  lane.self.Fill(lane.op.result, {});
  for (uint32_t other = 0; other < lane.size(); ++other) {
    if (!lane.IsActive(other)) continue;
    Cell& word = lane.self[lane.op.result][other / 32];
    word.bits |= lane.value(other)->bits << other % 32;
    word.doubts |= lane.value(other)->doubts;
  }
}

Ballot LanesBelow(uint32_t end) { return end >= 128 ? ~Ballot{0} : (Ballot{1} << end) - 1; }

int Count(Ballot ballot) {
  return std::popcount(static_cast<uint64_t>(ballot)) +
         std::popcount(static_cast<uint64_t>(ballot >> 64));
}

// The function gives a cell from the bits that stand for lanes of the subgroup.
template <Cell (*Function)(const Lane&, Ballot)>
void OnBallot(const Lane& lane) {
  Ballot ballot = 0;
  Doubts doubts = 0;
  for (uint32_t i = 0; 32 * i < lane.size(); ++i) {
    ballot |= Ballot{lane.value(lane.index)[i].bits} << 32 * i;
    doubts |= BitDoubts(lane.value(lane.index)[i].doubts);
  }
  *lane.self[lane.op.result] = WithDoubts(Function(lane, ballot & LanesBelow(lane.size())), doubts);
}

Cell OwnBit(const Lane& lane, Ballot ballot) { return Result(ballot >> lane.index & 1, 0); }

Cell ExtractBit(const Lane& lane, Ballot ballot) {
  const Int index = lane.second();
  return index.u < lane.size() ? Result(ballot >> index.u & 1, index.doubts) : kPoisonCell;
}

// The end of the lanes that a reduction or a scan takes in.
uint32_t EndOfScan(const Lane& lane) {
  const auto operation = static_cast<GroupOperation>(lane.op.literal);
  return operation == GroupOperation::InclusiveScan   ? lane.index + 1
         : operation == GroupOperation::ExclusiveScan ? lane.index
                                                      : lane.size();
}

Cell CountBits(const Lane& lane, Ballot ballot) {
  return Result(Count(ballot & LanesBelow(EndOfScan(lane))), 0);
}

Cell LowestBit(const Lane&, Ballot ballot) {
  return ballot != 0 ? Result(Count((ballot & -ballot) - 1), 0) : kPoisonCell;
}

Cell HighestBit(const Lane&, Ballot ballot) {
  uint64_t bit = 0;
  while (ballot >> bit > 1) ++bit;
  return ballot != 0 ? Result(bit, 0) : kPoisonCell;
}

// Combines each component over the lanes that the group operation names.
void Combine(const Lane& lane, Cell (*combine)(const Instruction&, absl::Span<const Cell>)) {
  uint32_t first = 0;
  uint32_t end = EndOfScan(lane);
  if (static_cast<GroupOperation>(lane.op.literal) == GroupOperation::ClusteredReduce) {
    const uint64_t size = lane.second().u;
    if (!std::has_single_bit(size) || size > lane.size()) {
      return lane.self.Fill(lane.op.result, kPoisonCell);
    }
    first = lane.index - lane.index % size;
    end = first + size;
  }
  std::vector<Cell> terms;
  for (uint32_t i = 0; i < lane.op.result.count; ++i) {
    terms.clear();
    for (uint32_t other = first; other < end; ++other) {
      if (lane.IsActive(other)) terms.push_back(lane.value(other)[i]);
    }
    lane.self[lane.op.result][i] = combine(lane.op, terms);
  }
}

// The identity is cut down from 64 bits, keeping its sign bit if `IsSignedLimit`.
template <auto Function, uint64_t Identity, bool IsSignedLimit = false>
void CombineIntegers(const Lane& lane) {
  Combine(lane, [](const Instruction& op, absl::Span<const Cell> terms) {
    const uint32_t width = op.result.width;
    Cell result = {(IsSignedLimit ? Identity >> (64 - width) : Identity) & Mask(width)};
    for (const Cell& term : terms) {
      result = semantics::ApplyToIntegers<Function>(
          [&](int n) { return Int(n == 0 ? result : term, width); });
      result.bits &= Mask(width);
    }
    return result;
  });
}

template <Op Opcode>
void CombineFloats(const Lane& lane) {
  Combine(lane, [](const Instruction& op, absl::Span<const Cell> cells) {
    constexpr double kInfinity = std::numeric_limits<double>::infinity();
    constexpr double kIdentity = Opcode == Op::OpGroupNonUniformFAdd   ? 0
                                 : Opcode == Op::OpGroupNonUniformFMul ? 1
                                 : Opcode == Op::OpGroupNonUniformFMin ? kInfinity
                                                                       : -kInfinity;
    Rules f = op.floats;
    std::vector<Real> terms;
    for (const Cell& cell : cells) terms.push_back(f.Load(cell));
    if (terms.empty()) return f.Store({kIdentity});
    if (Opcode == Op::OpGroupNonUniformFAdd) return f.Store(f.Sum(terms));
    Real result = terms[0];
    for (size_t i = 1; i < terms.size(); ++i) {
      result = Opcode == Op::OpGroupNonUniformFMul   ? f.Multiply(result, terms[i])
               : Opcode == Op::OpGroupNonUniformFMin ? Min(result, terms[i])
                                                     : Max(result, terms[i]);
    }
    return f.Store(result);
  });
}

constexpr uint64_t kOnes = ~uint64_t{0};
constexpr auto kAnd = [](Int a, Int b) { return a.u & b.u; };
constexpr auto kOr = [](Int a, Int b) { return a.u | b.u; };

// clang-format off
// These have a group operation before their value.
GroupHandler ReductionHandler(Op opcode) {
  switch (opcode) {
    case Op::OpGroupNonUniformBallotBitCount: return ForEachLane<OnBallot<CountBits>>;
    case Op::OpGroupNonUniformIAdd:
      return ForEachLane<CombineIntegers<[](Int a, Int b) { return a.u + b.u; }, 0>>;
    case Op::OpGroupNonUniformIMul:
      return ForEachLane<CombineIntegers<[](Int a, Int b) { return a.u * b.u; }, 1>>;
    case Op::OpGroupNonUniformUMin:
      return ForEachLane<CombineIntegers<[](Int a, Int b) { return std::min(a.u, b.u); }, kOnes>>;
    case Op::OpGroupNonUniformUMax:
      return ForEachLane<CombineIntegers<[](Int a, Int b) { return std::max(a.u, b.u); }, 0>>;
    case Op::OpGroupNonUniformSMin:
      return ForEachLane<
          CombineIntegers<[](Int a, Int b) { return std::min(a.s(), b.s()); }, kOnes / 2, true>>;
    case Op::OpGroupNonUniformSMax:
      return ForEachLane<
          CombineIntegers<[](Int a, Int b) { return std::max(a.s(), b.s()); }, ~(kOnes / 2), true>>;
    case Op::OpGroupNonUniformBitwiseAnd: case Op::OpGroupNonUniformLogicalAnd:
      return ForEachLane<CombineIntegers<kAnd, kOnes>>;
    case Op::OpGroupNonUniformBitwiseOr: case Op::OpGroupNonUniformLogicalOr:
      return ForEachLane<CombineIntegers<kOr, 0>>;
    case Op::OpGroupNonUniformBitwiseXor: case Op::OpGroupNonUniformLogicalXor:
      return ForEachLane<CombineIntegers<[](Int a, Int b) { return a.u ^ b.u; }, 0>>;
    case Op::OpGroupNonUniformFAdd: return ForEachLane<CombineFloats<Op::OpGroupNonUniformFAdd>>;
    case Op::OpGroupNonUniformFMul: return ForEachLane<CombineFloats<Op::OpGroupNonUniformFMul>>;
    case Op::OpGroupNonUniformFMin: return ForEachLane<CombineFloats<Op::OpGroupNonUniformFMin>>;
    case Op::OpGroupNonUniformFMax: return ForEachLane<CombineFloats<Op::OpGroupNonUniformFMax>>;
    default: return nullptr;
  }
}

GroupHandler ExchangeHandler(Op opcode) {
  using Id = uint64_t;
  switch (opcode) {
    case Op::OpGroupNonUniformElect: return ForEachLane<Elect>;
    case Op::OpGroupNonUniformAll: return ForEachLane<CombineIntegers<kAnd, kOnes>>;
    case Op::OpGroupNonUniformAny: return ForEachLane<CombineIntegers<kOr, 0>>;
    case Op::OpGroupNonUniformAllEqual: return ForEachLane<AllEqual>;
    case Op::OpGroupNonUniformBallot: return ForEachLane<TakeBallot>;
    case Op::OpGroupNonUniformInverseBallot: return ForEachLane<OnBallot<OwnBit>>;
    case Op::OpGroupNonUniformBallotBitExtract: return ForEachLane<OnBallot<ExtractBit>>;
    case Op::OpGroupNonUniformBallotFindLSB: return ForEachLane<OnBallot<LowestBit>>;
    case Op::OpGroupNonUniformBallotFindMSB: return ForEachLane<OnBallot<HighestBit>>;
    case Op::OpGroupNonUniformBroadcastFirst: return ForEachLane<BroadcastFirst>;
    case Op::OpGroupNonUniformBroadcast:
      return ForEachLane<Shuffle<[](Id, Id other) { return other; }, true>>;
    case Op::OpGroupNonUniformShuffle:
      return ForEachLane<Shuffle<[](Id, Id other) { return other; }>>;
    case Op::OpGroupNonUniformShuffleXor:
      return ForEachLane<Shuffle<[](Id own, Id mask) { return own ^ mask; }>>;
    case Op::OpGroupNonUniformShuffleUp:
      return ForEachLane<Shuffle<[](Id own, Id delta) { return own - delta; }>>;
    case Op::OpGroupNonUniformShuffleDown:
      return ForEachLane<Shuffle<[](Id own, Id delta) { return own + delta; }>>;
    case Op::OpGroupNonUniformRotateKHR: return ForEachLane<Rotate>;
    case Op::OpGroupNonUniformQuadBroadcast:
      return ForEachLane<Shuffle<[](Id own, Id i) { return i < 4 ? own / 4 * 4 + i : kOnes; }>, true>;
    case Op::OpGroupNonUniformQuadSwap:
      return ForEachLane<Shuffle<[](Id own, Id direction) { return own ^ (direction + 1); }>, true>;
    default: return nullptr;
  }
}
// clang-format on

}  // namespace

Handler DecodeSubgroup(Decoder& decoder, const Operation& operation, Instruction& op) {
  const GroupHandler reduction = ReductionHandler(operation.opcode);
  const GroupHandler handler = reduction ? reduction : ExchangeHandler(operation.opcode);
  if (handler == nullptr) return nullptr;
  if (decoder.ConstantBits(operation.operand(at::OpGroupNonUniformAll::kExecution)) !=
      static_cast<uint64_t>(spv::Scope::Subgroup)) {
    Unsupported("group instructions of any scope but Subgroup");
  }
  if (reduction) {
    op.literal = operation.word(at::OpGroupNonUniformIAdd::kOperation);
    if (op.literal > static_cast<uint64_t>(GroupOperation::ClusteredReduce)) {
      Unsupported(spv::GroupOperationToString(static_cast<GroupOperation>(op.literal)));
    }
  }
  const uint32_t value =
      reduction ? at::OpGroupNonUniformIAdd::kValue : at::OpGroupNonUniformShuffle::kValue;
  std::shift_left(op.in.begin(), op.in.end(), value);
  return RunTogether(op, Scope::kSubgroup, handler);
}

}  // namespace morph::interpreter
