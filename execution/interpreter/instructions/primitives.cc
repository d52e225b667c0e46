// How geometry, task and mesh shaders give their vertices, primitives and workgroups.

#include <array>
#include <cstdint>

#include "execution/interpreter/instance.h"
#include "execution/interpreter/instructions/families.h"

namespace morph::interpreter {
namespace {

void EmitVertex(const Instruction&, Invocation& self) {
  Instance& instance = InstanceOf(self);
  if (instance.events >= self.program->output_vertices) {
    UndefinedBehaviour("more vertices are emitted than OutputVertices allows");
  }
  for (const InterfaceRow& output : self.program->output_rows) {
    instance.WriteOutput(self, output, instance.events);
    // All outputs are undefined afterwards.
    const Variable& variable = self.program->variables[output.variable];
    self.Fill({variable.slot, variable.cells}, kPoisonCell);
  }
  instance.WriteWord(Port::Kind::kStrips, instance.events++, 0, {instance.strip});
  instance.is_strip_empty = false;
}

// It changes nothing after another, after the last vertex, or among points.
void EndPrimitive(const Instruction&, Invocation& self) {
  Instance& instance = InstanceOf(self);
  if (!instance.is_strip_empty && !self.program->emits_points) ++instance.strip;
  instance.is_strip_empty = true;
}

// The whole workgroup should give the same counts.
void SetCounts(const Instruction& op, Invocation& self) {
  Instance& instance = InstanceOf(self);
  std::array<Cell, 3> counts = {};
  for (uint32_t i = 0; i < counts.size() && op.in[i].count != 0; ++i) {
    const Cell& count = *self[op.in[i]];
    if (count.doubts & kUndefined) UndefinedValueDecides("how much is emitted", count);
    counts[i] = {count.bits};
    if (count.doubts != 0 || (instance.counts && (*instance.counts)[i].bits != count.bits)) {
      self.is_fragile = true;
      self.fragile_origin = self.stage->machine().ordering().cause;
      self.stage->machine().state().took_fragile_branch = true;
    }
  }
  if (!instance.counts) instance.counts = counts;
}

void SetMeshOutputs(const Instruction& op, Invocation& self) {
  SetCounts(op, self);
  if (self[op.in[0]]->bits > self.program->output_vertices ||
      self[op.in[1]]->bits > self.program->output_primitives) {
    UndefinedBehaviour("more vertices or primitives than the mesh shader declares");
  }
}

void EmitMeshTasks(const Instruction& op, Invocation& self) {
  SetCounts(op, self);
  self.next = nullptr;
}

}  // namespace

Handler DecodePrimitive(Decoder& decoder, const Operation& operation, Instruction&) {
  switch (operation.opcode) {
    case Op::OpEmitVertex:
      return EmitVertex;
    case Op::OpEndPrimitive:
      return EndPrimitive;
    case Op::OpEmitStreamVertex:
    case Op::OpEndStreamPrimitive:
      if (decoder.ConstantBits(operation.operand(0)) != 0) Unsupported("vertex streams but 0");
      return operation.opcode == Op::OpEmitStreamVertex ? EmitVertex : EndPrimitive;
    case Op::OpSetMeshOutputsEXT:
      return SetMeshOutputs;
    case Op::OpEmitMeshTasksEXT:
      return EmitMeshTasks;
    default:
      return nullptr;
  }
}

}  // namespace morph::interpreter
