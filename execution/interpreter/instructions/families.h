// The families of instructions. Each is a file that holds what its opcodes do, and one function
// that picks the handler for an operation, or returns null if the opcode is not its own.
//
// The instruction arrives with its result, its first operands and its float rules filled in, which
// is all that most opcodes need.

#ifndef EXECUTION_INTERPRETER_INSTRUCTIONS_FAMILIES_H_
#define EXECUTION_INTERPRETER_INSTRUCTIONS_FAMILIES_H_

#include "execution/interpreter/decoder.h"
#include "execution/interpreter/invocation.h"
#include "execution/interpreter/program.h"
#include "spirv/unified1/GLSL.std.450.h"

namespace morph::interpreter {

using Family = Handler (*)(Decoder&, const Operation&, Instruction&);

Handler DecodeMemoryAccess(Decoder& decoder, const Operation& operation, Instruction& op);
Handler DecodePointer(Decoder& decoder, const Operation& operation, Instruction& op);
Handler DecodeControlFlow(Decoder& decoder, const Operation& operation, Instruction& op);
Handler DecodeComposite(Decoder& decoder, const Operation& operation, Instruction& op);
Handler DecodeInteger(Decoder& decoder, const Operation& operation, Instruction& op);
Handler DecodeFloat(Decoder& decoder, const Operation& operation, Instruction& op);
Handler DecodeConversion(Decoder& decoder, const Operation& operation, Instruction& op);
Handler DecodeLinearAlgebra(Decoder& decoder, const Operation& operation, Instruction& op);
Handler DecodeElementaryFunction(Decoder& decoder, const Operation& operation, Instruction& op);
Handler DecodeSynchronization(Decoder& decoder, const Operation& operation, Instruction& op);
Handler DecodeImage(Decoder& decoder, const Operation& operation, Instruction& op);
Handler DecodeSampling(Decoder& decoder, const Operation& operation, Instruction& op);
Handler DecodeDerivative(Decoder& decoder, const Operation& operation, Instruction& op);
Handler DecodeSubgroup(Decoder& decoder, const Operation& operation, Instruction& op);

inline constexpr Family kFamilies[] = {
    DecodeMemoryAccess,    DecodePointer,       DecodeControlFlow,
    DecodeComposite,       DecodeInteger,       DecodeFloat,
    DecodeConversion,      DecodeLinearAlgebra, DecodeElementaryFunction,
    DecodeSynchronization, DecodeImage,         DecodeSampling,
    DecodeDerivative,      DecodeSubgroup,
};

// GLSLstd450Bad unless the operation is from that set.
inline GLSLstd450 GlslInstruction(const Operation& operation) {
  const Inst inst = operation.inst;
  const uint32_t number = inst.word(at::OpExtInst::kInstruction);
  const bool is_glsl =
      inst.Is(Op::OpExtInst) && number < GLSLstd450Count &&
      inst.operand(at::OpExtInst::kSet).StringAt(at::OpExtInstImport::kName) == "GLSL.std.450";
  return is_glsl ? static_cast<GLSLstd450>(number) : GLSLstd450Bad;
}

// Copies the first operand.
void CopyObject(const Instruction& op, Invocation& self);

// Emits a store, as a step of another instruction.
void EmitStore(Decoder& decoder, Inst pointer, Type type, Value object);

// Follows an instruction whose result is RelaxedPrecision with the doubts that brings.
void EmitRelaxation(Decoder& decoder, Inst inst);
// The value as a driver may hold it in a RelaxedPrecision variable.
Cell Relaxed(const Cell& cell, bool is_float, bool is_signed);

}  // namespace morph::interpreter

#endif  // EXECUTION_INTERPRETER_INSTRUCTIONS_FAMILIES_H_
