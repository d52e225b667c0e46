// Instructions as messages spell them out.

#ifndef CORE_RULES_RAW_INSTRUCTIONS_H_
#define CORE_RULES_RAW_INSTRUCTIONS_H_

#include "absl/functional/function_ref.h"
#include "core/ir/module.h"
#include "core/verdict.h"
#include "proto/descriptors.pb.h"

namespace morph {

// The definition of an id, which may be in a function that is not yet part of the module.
using DefinitionOf = absl::FunctionRef<Inst(Id)>;

using RawOperands = google::protobuf::RepeatedPtrField<proto::InstructionOperand>;

SmallVector<Operand> Decode(const RawOperands& operands);
NewInst Decode(const proto::Instruction& inst);
RawOperands Encode(absl::Span<const Operand> operands);
proto::Instruction Encode(const NewInst& inst);

// That the editor can add it, whether or not the result is valid.
Verdict CheckWritten(const Module& module, const NewInst& inst,
                     absl::FunctionRef<bool(Id)> is_defined);

}  // namespace morph

#endif  // CORE_RULES_RAW_INSTRUCTIONS_H_
