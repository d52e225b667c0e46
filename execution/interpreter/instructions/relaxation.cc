// Finds the values that are RelaxedPrecision: results, phis, parameters, what a function returns,
// and what is loaded from or stored to a variable or a member that is decorated so.

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/ir/decorations.h"
#include "core/semantics/relaxed_precision.h"
#include "execution/interpreter/instructions/families.h"

namespace morph::interpreter {
namespace {

constexpr spv::Decoration kRelaxedPrecision = spv::Decoration::RelaxedPrecision;

// Some cells of one kind.
struct Part {
  Value value;
  bool is_signed;
};

// The literal of these two says whether the type is signed.
void Relax(const Instruction& op, Invocation& self) {
  for (Cell& cell : absl::MakeSpan(self[op.result], op.result.count)) {
    cell = semantics::Relaxed(cell, op.result.is_float, op.literal != 0);
  }
  self.budget->Work(op.result.count);
}

// The details start at the row's index.
void RelaxOperation(const Instruction& op, Invocation& self) {
  RelaxIntegers(semantics::Table()[op.details.first], op, op.literal != 0, self.cells);
}

bool HasRelaxedMembers(Type type) {
  while (type.is_composite() && !type.is_struct()) type = Types::Part(type, 0);
  for (uint32_t i = 0; type.is_struct() && i < type.component_count(); ++i) {
    if (FindDecoration(type, kRelaxedPrecision, i) || HasRelaxedMembers(type.component(i))) {
      return true;
    }
  }
  return false;
}

// Those of a value at `slot` that are relaxed: all of them, or else the members that say so.
void FindParts(const Types& types, Type type, uint32_t slot, bool is_relaxed,
               std::vector<Part>& parts) {
  const Shape& shape = types[type];
  Type scalar = type;
  while (scalar.is_composite() && !scalar.is_struct()) scalar = Types::Part(scalar, 0);
  if (!scalar.is_struct()) {
    if (!is_relaxed || !scalar.is_number() || shape.width != 32) return;
    parts.push_back({{slot, shape.cells, shape.width, 0, shape.is_float}, scalar.is_signed()});
    return;
  }
  if (shape.cells == 0 || (!is_relaxed && !HasRelaxedMembers(scalar))) return;
  for (uint32_t i = 0; i < shape.length; ++i) {
    FindParts(types, Types::Part(type, i), slot + types.FirstCell(type, i),
              is_relaxed || (type.is_struct() && FindDecoration(type, kRelaxedPrecision, i)),
              parts);
  }
}

void EmitParts(Decoder& decoder, Type type, uint32_t slot, bool is_relaxed) {
  std::vector<Part> parts;
  FindParts(decoder.types(), type, slot, is_relaxed, parts);
  decoder.budget().Allocate(parts.size() * sizeof(Instruction));
  for (const Part& part : parts) {
    Instruction op = Step(kInLockstep<Relax>, part.value);
    op.literal = part.is_signed;
    decoder.Emit(op);
  }
}

// Whether it leads into a relaxed variable or parameter, or through a relaxed member.
bool PointsToRelaxed(Inst pointer) {
  if (HasDecoration(RootOf(pointer), kRelaxedPrecision)) return true;
  for (; pointer.IsAccessChain() || pointer.Is(Op::OpCopyObject); pointer = pointer.operand(0)) {
    Type type = pointer.operand(at::OpAccessChain::kBase).type().pointee();
    for (uint32_t i = at::OpAccessChain::kIndexes; i < pointer.word_count(); ++i) {
      const uint32_t index = pointer.operand(i).ConstantBits();
      if (type.is_struct() && FindDecoration(type, kRelaxedPrecision, index)) return true;
      type = Types::Part(type, index);
    }
  }
  return false;
}

// Sampling may follow the decoration of the image's variable, where it lacks its own.
bool ReadsRelaxedImage(Inst inst) {
  if (ClassOf(inst.opcode()) != OpcodeClass::kImage) return false;
  Inst image = inst.operand(0);
  while (image.Is(Op::OpSampledImage, Op::OpImage, Op::OpCopyObject)) image = image.operand(0);
  return image.Is(Op::OpLoad) && HasDecoration(RootOf(image.operand(0)), kRelaxedPrecision);
}

bool IsNarrowed(const Value& value) { return !value.is_float && value.width == 32; }

}  // namespace

bool HasRelaxedPrecision(const Module& module) {
  for (Inst inst : module.instructions()) {
    if (inst.AsType()) break;
    const uint32_t position =
        inst.Is(Op::OpDecorate) ? at::OpDecorate::kDecoration : at::OpMemberDecorate::kDecoration;
    if (inst.Is(Op::OpDecorate, Op::OpMemberDecorate) &&
        inst.word(position) == static_cast<uint32_t>(kRelaxedPrecision)) {
      return true;
    }
  }
  return false;
}

void EmitRelaxation(Decoder& decoder, Inst value) {
  if (!HasDecoration(value, kRelaxedPrecision)) return;
  EmitParts(decoder, value.type(), decoder.ValueOf(value).slot, true);
}

void EmitRelaxation(Decoder& decoder, const Operation& operation, const Instruction& op) {
  const Inst inst = operation.inst;
  if (!inst.IsValue()) return;
  const bool is_decorated = HasDecoration(inst, kRelaxedPrecision);
  const Value result = decoder.ValueOf(inst);
  if (inst.Is(Op::OpLoad)) {
    return EmitParts(decoder, inst.type(), result.slot,
                     is_decorated || PointsToRelaxed(inst.operand(at::OpLoad::kPointer)));
  }
  const bool returns_relaxed =
      inst.Is(Op::OpFunctionCall) &&
      HasDecoration(inst.operand(at::OpFunctionCall::kFunction), kRelaxedPrecision);
  if (!is_decorated && !returns_relaxed && !ReadsRelaxedImage(inst)) return;

  // Its operands may be truncated too. The float rules have seen to those that are floats.
  const semantics::Row* row = RowOf(operation.key());
  if (row != nullptr && !inst.Is(Op::OpSelect) && std::ranges::any_of(op.in, IsNarrowed)) {
    Instruction narrow = op;
    narrow.run = kInLockstep<RelaxOperation>;
    narrow.details.first = row - semantics::Table().data();
    narrow.literal = inst.type().scalar().is_signed();
    decoder.Emit(narrow);
  }
  EmitParts(decoder, inst.type(), result.slot, true);
}

Value RelaxedCopy(Decoder& decoder, Inst pointer, Type type, Value object) {
  if (!decoder.has_relaxed_precision()) return object;
  const bool is_relaxed = PointsToRelaxed(pointer);
  if (!is_relaxed && !HasRelaxedMembers(type)) return object;
  const Value copy = decoder.Temporary(type);
  decoder.Emit(Step(kCopyObject, copy, object));
  EmitParts(decoder, type, copy.slot, is_relaxed);
  return copy;
}

}  // namespace morph::interpreter
