// Instructions that only move cells about.

#include <algorithm>
#include <cstdint>
#include <vector>

#include "execution/interpreter/instructions/families.h"

namespace morph::interpreter {
namespace {

constexpr uint32_t kUndefinedComponent = 0xFFFFFFFF;

void Rearrange(const Instruction& op, Invocation& self) { Apply(op.details, {&self}); }

void RearrangeWave(const Instruction& op, const Wave& wave) { Apply(op.details, wave.lanes); }

void Replicate(const Instruction& op, Invocation& self) {
  for (uint32_t cell = 0; cell < op.result.count; cell += op.in[0].count) {
    self.Copy(op.result.slot + cell, op.in[0].slot, op.in[0].count);
  }
  self.budget->Work(op.result.count);
}

// The first cell of the part that the literals from `position` on lead to.
uint32_t CellAt(const Types& types, Type type, const Operation& operation, uint32_t position) {
  uint32_t cell = 0;
  for (; position < operation.word_count(); ++position) {
    const uint32_t index = operation.word(position);
    // Specialization can make an array shorter than the validator knew.
    if (index >= types[type].length) UndefinedBehaviour("a composite's index is out of bounds");
    cell += types.FirstCell(type, index);
    type = Types::Part(type, index);
  }
  return cell;
}

std::vector<Move> Construction(Decoder& decoder, const Operation& operation, const Value& result) {
  std::vector<Move> moves;
  uint32_t filled = 0;
  for (uint32_t i = 0; i < operation.word_count(); ++i) {
    const Value part = decoder.ValueOf(operation.operand(i));
    moves.push_back({result.slot + filled, part.slot, part.count});
    filled += part.count;
  }
  if (filled != result.count) BadCase("a composite does not fit its specialized type");
  return moves;
}

std::vector<Move> Shuffle(Decoder& decoder, const Operation& operation, const Instruction& op) {
  std::vector<Move> moves;
  for (uint32_t i = 0; i < op.result.count; ++i) {
    const uint32_t index = operation.word(at::OpVectorShuffle::kComponents + i);
    const uint32_t from = index == kUndefinedComponent ? decoder.Temporary(1).slot
                          : index < op.in[0].count     ? op.in[0].slot + index
                                                       : op.in[1].slot + index - op.in[0].count;
    moves.push_back({op.result.slot + i, from, 1});
  }
  return moves;
}

std::vector<Move> Transposition(const Instruction& op) {
  std::vector<Move> moves;
  const uint32_t rows = op.result.rows;
  moves.reserve(op.result.count);
  for (uint32_t i = 0; i < op.result.count; ++i) {
    moves.push_back({op.result.slot + i, op.in[0].slot + i % rows * op.in[0].rows + i / rows, 1});
  }
  return moves;
}

void CopyObject(const Instruction& op, Invocation& self) {
  self.Copy(op.result.slot, op.in[0].slot, op.result.count);
}

void CopyScalar(const Instruction& op, Invocation& self) { *self[op.result] = *self[op.in[0]]; }

}  // namespace

constexpr Handler kCopyObject = kInLockstep<CopyObject>;
constexpr Handler kCopyScalar = kInLockstep<CopyScalar>;

Handler DecodeComposite(Decoder& decoder, const Operation& operation, Instruction& op) {
  const auto rearrange = [&](const std::vector<Move>& moves) {
    op.details = Append(decoder.program().moves, moves);
    return Handler(Rearrange, RearrangeWave);
  };
  switch (operation.opcode) {
    case Op::OpCopyObject:
      if (operation.inst.type().is_pointer()) {
        const MatrixLayout layout = decoder.MatrixLayoutAt(operation.operand(0));
        decoder.MatrixLayoutAt(operation.inst) = layout;
      }
      return kCopyObject;
    case Op::OpCopyLogical:
    case Op::OpExpectKHR:
    case Op::OpArithmeticFenceEXT:
    case Op::OpImage:
      return kCopyObject;
    case Op::OpCompositeExtract:
      op.in[0].slot += CellAt(decoder.types(), operation.operand(0).type(), operation,
                              at::OpCompositeExtract::kIndexes);
      return kCopyObject;
    case Op::OpCompositeInsert: {
      const uint32_t cell = CellAt(decoder.types(), operation.inst.type(), operation,
                                   at::OpCompositeInsert::kIndexes);
      return rearrange({{op.result.slot, op.in[1].slot, op.result.count},
                        {op.result.slot + cell, op.in[0].slot, op.in[0].count}});
    }
    case Op::OpCompositeConstruct:
    case Op::OpSampledImage:
      return rearrange(Construction(decoder, operation, op.result));
    case Op::OpCompositeConstructReplicateEXT:
      return kInLockstep<Replicate>;
    case Op::OpVectorShuffle:
      return rearrange(Shuffle(decoder, operation, op));
    case Op::OpTranspose:
      return rearrange(Transposition(op));
    default:
      return nullptr;
  }
}

}  // namespace morph::interpreter
