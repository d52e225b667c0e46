#include "execution/interpreter/tracer.h"

#include <cstdint>
#include <vector>

#include "execution/interpreter/machine.h"

namespace morph::interpreter {
namespace {

// That of an operand with those doubts, and by preference of the same component.
Origin InheritedOrigin(const Instruction& op, const Invocation& self, Doubts doubts,
                       uint32_t component) {
  for (const Value& operand : op.in) {
    for (uint32_t i = 0; i < operand.count; ++i) {
      const Cell& cell = self[operand][(component + i) % operand.count];
      if ((cell.doubts & doubts) && OriginOf(cell) != 0) return OriginOf(cell);
      if (operand.count == op.result.count && operand.count > 4) break;
    }
  }
  return 0;
}

}  // namespace

void Tracer::Before(const Instruction& op, const Invocation& self) {
  const Inst inst(*self.program->module, op.source);
  // A phi or a call has its value only once something uses it.
  if (seen_.insert(&op).second && !inst.Is(Op::OpPhi, Op::OpLabel)) {
    for (uint32_t i = 0; i < inst.word_count(); ++i) Record(inst.operand(i), self);
  }
  for (const Value& operand : op.in) {
    for (uint32_t i = 0; i < operand.count; ++i) {
      has_seen_undefined_operand_ |= (self[operand][i].doubts & kUndefined) != 0;
    }
  }
  const Origin inherited = InheritedOrigin(op, self, kFragile, 0);
  self.stage->machine().ordering().cause = inherited != 0 ? inherited : origins_.Number(inst);
}

void Tracer::After(const Instruction& op, const Invocation& self) {
  const Inst inst(*self.program->module, op.source);
  self.stage->machine().ordering().cause = 0;
  // These have no result yet.
  if (inst.Is(Op::OpFunctionCall) && self.next != &op + 1) return;
  if (self.next == nullptr && self.waiting_at != nullptr) return;
  for (uint32_t i = 0; i < op.result.count; ++i) {
    Cell& cell = self[op.result][i];
    if (ValueDoubts(cell.doubts) == 0 || OriginOf(cell) != 0) continue;
    const Origin inherited =
        InheritedOrigin(op, self, cell.doubts & kUndefined ? kUndefined : kFragile, i);
    cell = WithOrigin(cell, inherited != 0 ? inherited : origins_.Number(inst));
  }
  if (op.result.slot == self.program->values[inst.id()].slot) Record(inst, self);
}

void Tracer::Record(Inst value, const Invocation& self) {
  const Value& place = self.program->values[value.id()];
  if (place.slot == 0 || !value.type().scalar().is_scalar() ||
      (self.program->stage == spv::ExecutionModel::Vertex && self.stage->instance() == nullptr) ||
      self.is_helper) {
    return;
  }
  const auto [entry, is_new] = values_.try_emplace(value.id());
  for (uint32_t i = 0; is_new && i < place.count; ++i) entry->second.push_back(self[place][i].bits);
}

}  // namespace morph::interpreter
