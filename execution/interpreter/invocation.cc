#include "execution/interpreter/invocation.h"

#include <algorithm>
#include <cstdint>
#include <string>

#include "absl/strings/str_cat.h"
#include "core/ir/decorations.h"
#include "execution/interpreter/machine.h"

namespace morph::interpreter {
namespace {

constexpr uint32_t kMaxOperandsShown = 6;

void Wait(const Instruction& op, Invocation& self) {
  self.waiting_at = &op;
  self.next = nullptr;
}

}  // namespace

Invocation Invocation::Of(Stage& stage) {
  const Program& program = stage.program();
  Budget& budget = stage.machine().budget();
  budget.Allocate(program.registers.size() * sizeof(Cell));
  Invocation invocation = {
      .program = &program, .budget = &budget, .stage = &stage, .registers = program.registers};
  invocation.cells = invocation.registers.data();
  return invocation;
}

void Invocation::Restart(const Agent& new_agent) {
  next = program->code.data();
  waiting_at = nullptr;
  calls.clear();
  agent = new_agent;
  fences = 0;
  has_fenced = false;
  fragile_region = nullptr;
  is_fragile = false;
  is_helper = false;
  for (const Variable& variable : program->variables) {
    if (variable.cells != 0 && variable.storage != spv::StorageClass::Function) {
      Initialize(variable);
    }
  }
  budget->Work(program->variables.size());
}

void Invocation::Run() {
  const Instruction* op = nullptr;
  Budget& steps = *budget;
  try {
    while (next != nullptr) {
      op = next++;
      steps.Step();
      op->run(*op, *this);
    }
  } catch (Halt& halt) {
    absl::StrAppend(&halt.message, ", ", Place(*op));
    throw;
  }
}

void Invocation::CopyMany(uint32_t to, uint32_t from, uint32_t count) const {
  for (uint32_t i = 0; i < count; ++i) cells[to + i] = cells[from + i];
  if (count > 4) budget->Work(count);
}

void Invocation::Fill(const Value& value, const Cell& cell) const {
  std::fill_n((*this)[value], value.count, cell);
  if (value.count > 4) budget->Work(value.count);
}

void Invocation::AddDoubts(const Value& value, Doubts doubts) const {
  if (doubts == 0) return;
  for (uint32_t i = 0; i < value.count; ++i) (*this)[value][i].doubts |= doubts;
  budget->Work(value.count);
}

void Invocation::Initialize(const Variable& variable) const {
  if (variable.initializer != 0) {
    Copy(variable.slot, variable.initializer, variable.cells);
  } else {
    Fill({variable.slot, variable.cells}, kUndefinedCell);
  }
}

std::string Invocation::Place(const Instruction& op) const {
  const Inst inst(*program->module, op.source);
  std::string text = "at ";
  if (inst.id() != 0) absl::StrAppend(&text, "%", inst.id(), " = ");
  absl::StrAppend(&text, spv::OpToString(inst.opcode()));
  if (inst.type_id() != 0) absl::StrAppend(&text, " %", inst.type_id());
  for (uint32_t i = 0; i < std::min(inst.word_count(), kMaxOperandsShown); ++i) {
    absl::StrAppend(&text, inst.IsIdWord(i) ? " %" : " ", inst.word(i));
  }
  if (inst.word_count() > kMaxOperandsShown) absl::StrAppend(&text, " ...");
  absl::StrAppend(&text, " in block %", inst.block().id(), " of %", inst.function().id());
  const std::string name = NameOf(inst.function().definition());
  if (!name.empty()) absl::StrAppend(&text, " \"", name, "\"");
  return absl::StrCat(text, ", in ", stage->machine().ordering().name_of(agent.id));
}

Handler RunTogether(Instruction& op, Scope scope, GroupHandler handler) {
  op.scope = scope;
  op.run_together = handler;
  return Wait;
}

}  // namespace morph::interpreter
