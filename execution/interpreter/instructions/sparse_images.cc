// Reads that also say whether their texels are resident. No image of a case is sparse, so all are.

#include <cstdint>

#include "core/ir/decorations.h"
#include "execution/interpreter/instructions/families.h"

namespace morph::interpreter {
namespace {

constexpr uint64_t kResident = 1;

// The literal is the doubts: each driver has a code of its own.
void GiveCode(const Instruction& op, Invocation& self) {
  *self[op.result] = Result(kResident, op.literal);
}

void TexelsResident(const Instruction& op, Invocation& self) {
  const Cell& code = *self[op.in[0]];
  *self[op.result] = Result(code.bits == kResident, BitDoubts(code.doubts) | op.literal |
                                                        FragileIf(code.bits != kResident));
}

// The instruction that takes the same operands, and gives only the texel.
Op PlainFormOf(Op opcode) {
  switch (opcode) {
    case Op::OpImageSparseSampleImplicitLod:
      return Op::OpImageSampleImplicitLod;
    case Op::OpImageSparseSampleExplicitLod:
      return Op::OpImageSampleExplicitLod;
    case Op::OpImageSparseFetch:
      return Op::OpImageFetch;
    case Op::OpImageSparseGather:
      return Op::OpImageGather;
    case Op::OpImageSparseRead:
      return Op::OpImageRead;
    default:
      return Op::OpNop;
  }
}

}  // namespace

Handler DecodeSparseImage(Decoder& decoder, const Operation& operation, Instruction& op) {
  const Doubts doubts = FragileIf(IsDriver(decoder.freedoms()));
  if (operation.opcode == Op::OpImageSparseTexelsResident) {
    op.literal = doubts;
    return TexelsResident;
  }
  const Operation plain = {operation.inst, PlainFormOf(operation.opcode)};
  if (plain.opcode == Op::OpNop) return nullptr;
  if (HasDecoration(operation.inst, spv::Decoration::RelaxedPrecision)) {
    Unsupported("a sparse image instruction with RelaxedPrecision");
  }
  Instruction code = Step(GiveCode, {op.result.slot, 1, op.result.width});
  code.literal = doubts;
  decoder.Emit(code);
  const Shape& texel = decoder.types()[operation.inst.type().component(1)];
  op.result = {op.result.slot + 1, texel.cells, texel.width, 0, texel.is_float};
  op.floats = {.width = texel.width};
  const Handler sample = DecodeSampling(decoder, plain, op);
  return sample != nullptr ? sample : DecodeImage(decoder, plain, op);
}

}  // namespace morph::interpreter
