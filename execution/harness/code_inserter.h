// Adds straight-line code to a module, with the types and constants that it needs.

#ifndef EXECUTION_HARNESS_CODE_INSERTER_H_
#define EXECUTION_HARNESS_CODE_INSERTER_H_

#include <cstdint>
#include <map>

#include "core/ir/editor.h"
#include "core/ir/module.h"

namespace morph::harness {

class CodeInserter {
 public:
  using Operands = SmallVector<Operand>;

  explicit CodeInserter(Module& module)
      : module_(module), editor_(module, listener_), next_id_(module.id_bound()) {}

  Editor& editor() { return editor_; }
  Id NewId() { return next_id_++; }

  // One that the module has already, if it has. It suits all types but arrays and structs.
  Id TypeOf(Op opcode, const Operands& operands = {});
  Id NewType(Op opcode, const Operands& operands);
  Id UintType() { return TypeOf(Op::OpTypeInt, {Literal(32), Literal(0)}); }
  Id PointerType(spv::StorageClass storage, Id pointee);
  Id Uint(uint32_t value);
  Inst AddVariable(spv::StorageClass storage, Id type, Id initializer = 0);
  void Decorate(Id target, spv::Decoration decoration, const Operands& arguments = {});

  // These say where code goes: before that instruction, or at the end of the module.
  void InsertBefore(Inst point) { point_ = point; }
  void Append() { point_ = module_.none(); }

  Id Compute(Op opcode, Id type, const Operands& operands);
  void Do(Op opcode, const Operands& operands = {});
  void Label(Id id) { Add({Op::OpLabel, 0, id}); }
  // Of unsigned words.
  Id Sum(Id a, Id b) { return Compute(Op::OpIAdd, UintType(), {a, b}); }
  Id Product(Id a, uint32_t b) { return Compute(Op::OpIMul, UintType(), {a, Uint(b)}); }
  // The bits of a 32-bit number, or 1 for true.
  Id AsWord(Id scalar);

  // Starts one with no result, at the end of the module. It takes unsigned words.
  Function BeginFunction(uint32_t parameters = 0);
  void EndFunction();
  void Call(Id function, Operands arguments = {});

 private:
  Inst Add(const NewInst& inst);

  Module& module_;
  EditListener listener_;
  Editor editor_;
  Id next_id_;
  Inst point_ = module_.none();
  std::map<uint32_t, Id> constants_;
};

}  // namespace morph::harness

#endif  // EXECUTION_HARNESS_CODE_INSERTER_H_
