// Runs the rows of the table of operations, in core/semantics.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/semantics/integers.h"
#include "core/semantics/table.h"
#include "execution/interpreter/instructions/families.h"
#include "execution/interpreter/machine.h"

namespace morph::interpreter {
namespace {

using semantics::Domain;
using semantics::Outside;
using semantics::UnsignedWide;

// A selection between composites may have any size.
constexpr uint32_t kMostCellsInOneStep = 16;

void Compute(const Instruction& op, Invocation& self) { op.evaluate(op, self.cells); }

bool HaveSameOperands(const Instruction& op, const Cell* a, const Cell* b) {
  for (const Value& operand : op.in) {
    for (uint32_t slot = operand.slot; slot < operand.slot + operand.count; ++slot) {
      if (std::bit_cast<UnsignedWide>(a[slot]) != std::bit_cast<UnsignedWide>(b[slot]))
        return false;
    }
  }
  return true;
}

// Much of a shader is the same in every invocation, and comparing is cheaper than bounding errors.
void ComputeWave(const Instruction& op, const Wave& wave) {
  if (op.evaluate.for_many != nullptr) return op.evaluate.for_many(op, wave.registers);
  const bool is_costly = op.in[0].is_float || op.result.is_float;
  const Cell* previous = nullptr;
  for (Cell* cells : wave.registers) {
    if (is_costly && previous != nullptr && HaveSameOperands(op, previous, cells)) {
      std::copy_n(previous + op.result.slot, op.result.count, cells + op.result.slot);
    } else {
      op.evaluate(op, cells);
      previous = cells;
    }
  }
}

void ComputeMany(const Instruction& op, Invocation& self) {
  self.budget->Work(op.result.count);
  Compute(op, self);
}

[[noreturn, gnu::noinline]] void ReportLeaving(const Domain& domain, const Instruction& op,
                                               const Invocation& self) {
  // The divisor, the count or the index comes last.
  for (uint32_t n = op.in.size(); n-- > 0;) {
    for (uint32_t i = 0; domain.Restricts(n) && i < op.in[n].count; ++i) {
      const Cell& cell = self[op.in[n]][i];
      if (cell.doubts & kUndefined) {
        throw Halt{Outcome::Kind::kUndefinedBehaviour,
                   absl::StrCat("an undefined operand, which may mean ", domain.violation), cell};
      }
    }
  }
  UndefinedBehaviour(domain.violation);
}

// The details are the domains that it may leave.
void EnforceDomains(const Instruction& op, Invocation& self) {
  for (const Domain& domain : op.details.In(self.program->domains)) {
    const semantics::Enforcement enforcement = Enforce(domain, op, self.cells);
    // A constant is computed before there is a stage.
    RunState* const state = self.stage != nullptr ? &self.stage->machine().state() : nullptr;
    if (enforcement.is_undefined_behaviour &&
        !(enforcement.may_be_guarded && state != nullptr && state->trusts_guards)) {
      ReportLeaving(domain, op, self);
    }
    if (enforcement.is_fragile && state != nullptr) state->took_fragile_branch = true;
  }
}

void ComputeWaveWithinDomains(const Instruction& op, const Wave& wave) {
  ComputeWave(op, wave);
  ForEachLane<EnforceDomains>(op, wave);
}

Handler DecodeRow(Decoder& decoder, const semantics::Row& row, Inst inst, Instruction& op) {
  Program& program = decoder.program();
  op.evaluate = row.evaluate;
  // All but constants start undefined, so the registers show what holds in every run.
  std::vector<Domain> at_risk;
  for (const Domain& domain : DomainsOf(row, inst.module(), inst, decoder.freedoms())) {
    if (domain.outside != Outside::kNotFinite &&
        !IsCertainlyInside(domain, op, program.registers.data())) {
      at_risk.push_back(domain);
    }
  }
  if (at_risk.empty())
    return op.result.count > kMostCellsInOneStep ? kInLockstep<ComputeMany>
                                                 : Handler(Compute, ComputeWave);
  op.details = Append(program.domains, at_risk);
  return {ComputeWithinDomains, ComputeWaveWithinDomains};
}

// Modf and Frexp give the second half of their struct through a pointer.
Handler SplitThroughPointer(Decoder& decoder, const Operation& operation, Instruction& op,
                            GLSLstd450 with_struct) {
  const Inst pointer = operation.operand(1);
  const Type second_type = pointer.type().pointee();
  if (!second_type) Unsupported("Modf and Frexp through untyped pointers");
  const uint32_t count = op.result.count;
  Instruction whole = op;
  whole.result = decoder.Temporary(2 * count);
  whole.result.last_width = second_type.scalar().width();
  whole.run = DecodeRow(decoder, *semantics::RowOf(with_struct), operation.inst, whole);
  decoder.Emit(whole);
  EmitStore(decoder, pointer, second_type, {whole.result.slot + count, count});
  op.in[0] = whole.result;
  return kCopyObject;
}

// What was undefined keeps one value from here on, which is the driver's choice.
void Freeze(const Instruction& op, Invocation& self) {
  for (uint32_t i = 0; i < op.result.count; ++i) {
    const Cell& cell = self[op.in[0]][i];
    self[op.result][i] = cell.doubts & kUndefined ? Result(cell.bits, kFragile) : cell;
  }
  self.budget->Work(op.result.count);
}

}  // namespace

void ComputeWithinDomains(const Instruction& op, Invocation& self) {
  Compute(op, self);
  EnforceDomains(op, self);
}

Handler DecodeComputation(Decoder& decoder, const Operation& operation, Instruction& op) {
  if (const semantics::Row* row = RowOf(operation.key())) {
    return DecodeRow(decoder, *row, operation.inst, op);
  }
  if (operation.function == GLSLstd450Modf) {
    return SplitThroughPointer(decoder, operation, op, GLSLstd450ModfStruct);
  }
  if (operation.function == GLSLstd450Frexp) {
    return SplitThroughPointer(decoder, operation, op, GLSLstd450FrexpStruct);
  }
  return operation.opcode == Op::OpFreezeKHR ? Freeze : nullptr;
}

}  // namespace morph::interpreter
