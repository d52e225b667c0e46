#include "execution/interpreter/invocation.h"

#include <cstdint>
#include <string>

#include "absl/strings/str_cat.h"
#include "execution/interpreter/machine.h"

namespace morph::interpreter {
namespace {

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
  unfenced = 0;
  path = 0;
  has_fenced = false;
  fragile_region = nullptr;
  is_fragile = false;
  is_helper = false;
  for (const Variable& variable : program->variables) {
    if (variable.cells != 0 && variable.storage != spv::StorageClass::Function) {
      Initialize(variable);
    }
  }
  budget->CountInvocation();
  budget->Work(program->variables.size());
}

void Invocation::Run() {
  const Instruction* op = nullptr;
  Budget& steps = *budget;
  Tracer* const tracer = stage->machine().state().tracer;
  try {
    while (tracer != nullptr && next != nullptr) {
      op = next++;
      steps.Step();
      tracer->Before(*op, *this);
      op->run(*op, *this);
      tracer->After(*op, *this);
    }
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

void Invocation::AddDoubts(const Value& value, Doubts doubts) const {
  if (doubts == 0) return;
  const Origin cause = doubts == kFragile ? stage->machine().ordering().cause : 0;
  for (Cell& cell : absl::MakeSpan((*this)[value], value.count)) {
    cell = cell.doubts & kUndefined ? WithDoubts(cell, doubts)
                                    : WithOrigin(WithDoubts(cell, doubts), cause);
  }
  budget->Work(value.count);
}

std::string Invocation::Place(const Instruction& op) const {
  return absl::StrCat("at ", DescribeInstruction(Inst(*program->module, op.source)), ", in ",
                      stage->machine().ordering().name_of(agent.id));
}

Handler RunTogether(Instruction& op, Scope scope, GroupHandler handler) {
  op.scope = scope;
  op.run_together = handler;
  return Wait;
}

}  // namespace morph::interpreter
