// Operations as data, on the model of LLVM's FuzzMutate.

#ifndef PASSES_OPERATIONS_OPERATION_H_
#define PASSES_OPERATIONS_OPERATION_H_

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "absl/types/span.h"
#include "passes/services.h"

namespace morph {

using Operands = absl::Span<const Inst>;

// What one operand may be, given those before it.
struct Source {
  bool (*matches)(Operands chosen, Type type);
  // A type that matches, of which a constant can be made. It may be null.
  Type (*make_type)(PassRun& run, Operands chosen);
  // It will be a divisor, a count, an index or a condition.
  bool must_be_defined = false;

  Source Defined() const { return {matches, make_type, true}; }
};

struct Operation;

// Where an operation goes, and what it takes.
struct Site {
  PassRun& run;
  Inst point;
  const Operation& operation;
  Operands operands;
};

struct Operation {
  std::string_view name;
  uint32_t weight;
  std::vector<Source> sources;
  // It gives the result, or null.
  std::function<Inst(const Site&)> build;
  // The instruction that it is known by, or OpNop.
  Op opcode;
};

struct Injected {
  const Operation* operation;
  Inst result;
};

// Samples by weight among the operations that accept `first`, finds or makes the other operands,
// and builds it before `point`. With no `first` the operation is drawn before its first operand.
Injected InjectOperation(PassRun& run, absl::Span<const Operation> table, Inst point, Inst first);

}  // namespace morph

#endif  // PASSES_OPERATIONS_OPERATION_H_
