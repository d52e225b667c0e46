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

namespace morph::interpreter {

using Family = Handler (*)(Decoder&, const Operation&, Instruction&);

Handler DecodeMemoryAccess(Decoder& decoder, const Operation& operation, Instruction& op);
Handler DecodePointer(Decoder& decoder, const Operation& operation, Instruction& op);
Handler DecodeControlFlow(Decoder& decoder, const Operation& operation, Instruction& op);
Handler DecodeComposite(Decoder& decoder, const Operation& operation, Instruction& op);
Handler DecodeComputation(Decoder& decoder, const Operation& operation, Instruction& op);
Handler DecodeSynchronization(Decoder& decoder, const Operation& operation, Instruction& op);
Handler DecodeImage(Decoder& decoder, const Operation& operation, Instruction& op);
Handler DecodeSampling(Decoder& decoder, const Operation& operation, Instruction& op);
Handler DecodeDerivative(Decoder& decoder, const Operation& operation, Instruction& op);
Handler DecodeSubgroup(Decoder& decoder, const Operation& operation, Instruction& op);
Handler DecodeDeviceAddress(Decoder& decoder, const Operation& operation, Instruction& op);
Handler DecodePrimitive(Decoder& decoder, const Operation& operation, Instruction& op);
Handler DecodeRayTracing(Decoder& decoder, const Operation& operation, Instruction& op);
Handler DecodeRayQuery(Decoder& decoder, const Operation& operation, Instruction& op);
Handler DecodeSparseImage(Decoder& decoder, const Operation& operation, Instruction& op);
Handler DecodeInterpolation(Decoder& decoder, const Operation& operation, Instruction& op);
Handler DecodeCooperativeMatrix(Decoder& decoder, const Operation& operation, Instruction& op);

// Cooperative matrices come first, since they take over other families' opcodes.
inline constexpr Family kFamilies[] = {
    DecodeCooperativeMatrix, DecodeComputation, DecodeMemoryAccess,    DecodePointer,
    DecodeControlFlow,       DecodeComposite,   DecodeSynchronization, DecodeImage,
    DecodeSampling,          DecodeDerivative,  DecodeSubgroup,        DecodeDeviceAddress,
    DecodePrimitive,         DecodeRayTracing,  DecodeRayQuery,        DecodeSparseImage,
    DecodeInterpolation,
};

// Common forms, for kInLockstep.
inline bool GivesScalar(const Instruction& op) { return op.result.count == 1; }
inline bool HasOneDetail(const Instruction& op) { return op.details.size == 1; }

// The handler of an instruction that is left out, since its result is already in the registers.
void IsDoneInDecoding(const Instruction& op, Invocation& self);

// These copy the first operand.
extern const Handler kCopyObject;
extern const Handler kCopyScalar;

// These emit a load or a store, as a step of another instruction.
Value EmitLoad(Decoder& decoder, Inst pointer, Type type);
void EmitStore(Decoder& decoder, Inst pointer, Type type, Value object);

// These emit the doubts that RelaxedPrecision brings: after an instruction, after a phi or a
// parameter, and before a store, for which they give the value to store.
bool HasRelaxedPrecision(const Module& module);
void EmitRelaxation(Decoder& decoder, const Operation& operation, const Instruction& op);
void EmitRelaxation(Decoder& decoder, Inst value);
Value RelaxedCopy(Decoder& decoder, Inst pointer, Type type, Value object);

// `operand` of a phi, a store or a return. If it is a constant 0, and on another path there is a 1
// in its place, this is a copy that remembers so.
Value AsChosen(Decoder& decoder, Inst user, Inst operand);

// Whether the variable that it loads keeps its value until every user has read that.
bool CanReadInPlace(Inst load);

// Before an access, emits checks of the indices that Vulkan wants to be dynamically uniform.
void EmitUniformityChecks(Decoder& decoder, Inst inst);

// Before an access through a device address, emits a check that a buffer has that address.
void EmitAddressChecks(Decoder& decoder, Inst inst);

// These follow device addresses for a driver: after an instruction, after a load that is a step of
// one, and before a store, for which they give the value to store.
void EmitAddressArithmetic(Decoder& decoder, Inst inst, const Instruction& op);
void EmitLoadedAddresses(Decoder& decoder, Inst pointer, Type type, Value loaded);
Value WithStoredAddresses(Decoder& decoder, Inst pointer, Type type, Value object);

// Runs the row that DecodeComputation has chosen.
void ComputeWithinDomains(const Instruction& op, Invocation& self);

// 0 for a cooperative matrix that we cannot hold.
uint64_t ElementsOfMatrix(Decoder& decoder, Type matrix);
// After an instruction that picks an element of a cooperative matrix, emits the doubts about that.
void EmitElementChecks(Decoder& decoder, Inst inst);

}  // namespace morph::interpreter

#endif  // EXECUTION_INTERPRETER_INSTRUCTIONS_FAMILIES_H_
