#include "execution/harness/code_inserter.h"

#include <algorithm>
#include <cstdint>

namespace morph::harness {

Id CodeInserter::TypeOf(Op opcode, const Operands& operands) {
  for (Inst inst : module_.globals()) {
    if (inst.Is(opcode) && std::ranges::equal(inst.WordsFrom(0), operands, {}, {}, &Operand::value))
      return inst.id();
  }
  return NewType(opcode, operands);
}

Id CodeInserter::NewType(Op opcode, const Operands& operands) {
  return editor_.AddGlobal({opcode, 0, NewId(), operands}).id();
}

Id CodeInserter::PointerType(spv::StorageClass storage, Id pointee) {
  return TypeOf(Op::OpTypePointer, {Literal(storage), pointee});
}

Id CodeInserter::Uint(uint32_t value) {
  Id& id = constants_[value];
  if (id == 0) id = editor_.AddGlobal({Op::OpConstant, UintType(), NewId(), {Literal(value)}}).id();
  return id;
}

Inst CodeInserter::AddVariable(spv::StorageClass storage, Id type, Id initializer) {
  NewInst variable = {Op::OpVariable, PointerType(storage, type), NewId(), {Literal(storage)}};
  if (initializer != 0) variable.operands.push_back(initializer);
  return editor_.AddGlobal(variable);
}

void CodeInserter::Decorate(Id target, spv::Decoration decoration, const Operands& arguments) {
  NewInst inst = {Op::OpDecorate, 0, 0, {target, Literal(decoration)}};
  inst.operands.insert(inst.operands.end(), arguments.begin(), arguments.end());
  editor_.AddDecoration(inst);
}

Inst CodeInserter::Add(const NewInst& inst) {
  return point_ ? editor_.InsertBefore(point_, inst) : editor_.Append(inst);
}

Id CodeInserter::Compute(Op opcode, Id type, const Operands& operands) {
  return Add({opcode, type, NewId(), operands}).id();
}

void CodeInserter::Do(Op opcode, const Operands& operands) { Add({opcode, 0, 0, operands}); }

Id CodeInserter::AsWord(Id scalar) {
  const Type type = module_.def(scalar).type();
  if (type.is_bool()) return Compute(Op::OpSelect, UintType(), {scalar, Uint(1), Uint(0)});
  return type.id() == UintType() ? scalar : Compute(Op::OpBitcast, UintType(), {scalar});
}

Function CodeInserter::BeginFunction(uint32_t parameters) {
  Operands signature = {TypeOf(Op::OpTypeVoid)};
  signature.resize(1 + parameters, UintType());
  const Id type = TypeOf(Op::OpTypeFunction, signature);
  Append();
  const Id id = Compute(Op::OpFunction, signature[0].value, {Literal(0), type});
  while (parameters-- > 0) Compute(Op::OpFunctionParameter, UintType(), {});
  Label(NewId());
  return module_.function(id);
}

void CodeInserter::EndFunction() {
  Do(Op::OpReturn);
  Do(Op::OpFunctionEnd);
}

void CodeInserter::Call(Id function, Operands arguments) {
  arguments.insert(arguments.begin(), function);
  Compute(Op::OpFunctionCall, TypeOf(Op::OpTypeVoid), arguments);
}

}  // namespace morph::harness
