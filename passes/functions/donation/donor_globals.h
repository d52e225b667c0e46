// Stand-ins for the types, constants and variables of a donor, declared in the recipient when first
// asked for. Each is null if the recipient can have nothing like it.

#ifndef PASSES_FUNCTIONS_DONATION_DONOR_GLOBALS_H_
#define PASSES_FUNCTIONS_DONATION_DONOR_GLOBALS_H_

#include <cstdint>

#include "absl/container/flat_hash_map.h"
#include "core/engine/pass.h"
#include "core/ir/module.h"

namespace morph {

class DonorGlobals {
 public:
  explicit DonorGlobals(PassRun& run) : run_(run) {}

  // Plain data, or a plain pointer. Decorations are dropped, long and unsized arrays are cut short,
  // a width that the recipient lacks becomes 32 bits, and all memory outside functions becomes
  // Private, or in a kernel Function.
  Type TypeFor(Type donor_type, uint32_t depth = 0);
  // A fixed constant. Specialization constants take their defaults, and OpUndef is filled in.
  Inst ConstantFor(Inst donor_constant);
  // For dead code: the same, but it may be undefined or be left to specialization.
  Inst LooseConstantFor(Inst donor_constant);
  // What a variable starts with.
  Inst InitializerFor(Inst donor_variable);
  // A Private variable with irrelevant contents.
  Inst VariableFor(Inst donor_variable);

  Inst Undefined(Type type);

 private:
  Type DeclareType(Type donor_type, uint32_t depth);
  Inst DeclareConstant(Inst donor_constant, Type type);
  Inst Composite(Type type, absl::FunctionRef<Inst(uint32_t)> part);
  Inst Ones(Type type);
  Inst Specialized(Op opcode, Type type, absl::Span<const Operand> operands);

  PassRun& run_;
  // From ids in the donor to ids in the recipient.
  absl::flat_hash_map<Id, Id> stand_ins_;
  absl::flat_hash_map<Id, Id> loose_constants_;
  // By type in the recipient.
  absl::flat_hash_map<Id, Id> undefined_;
};

}  // namespace morph

#endif  // PASSES_FUNCTIONS_DONATION_DONOR_GLOBALS_H_
