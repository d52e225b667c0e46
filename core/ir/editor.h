// The only way to change a module. It keeps uses, the id bound, names, decorations and entry-point
// interfaces right, and tells a listener what changed, so no caller ever invalidates anything.

#ifndef CORE_IR_EDITOR_H_
#define CORE_IR_EDITOR_H_

#include <cstdint>

#include "absl/types/span.h"
#include "core/ir/module.h"

namespace morph {

class EditListener {
 public:
  virtual ~EditListener() = default;

  virtual void OnAdded(Inst /*inst*/) {}
  virtual void OnRemoving(Inst /*inst*/) {}
  // Before and after a change to an instruction's operands.
  virtual void OnChanging(Inst /*inst*/) {}
  virtual void OnChanged(Inst /*inst*/) {}

  // Every change to blocks, edges or constructs is reported by exactly one of these.
  virtual void OnBlockSplit(Block /*head*/, Block /*tail*/) {}
  virtual void OnDetourAdded(Block /*header*/, Block /*detour*/) {}
  virtual void OnExitAdded(Block /*from*/, Block /*to*/) {}
  virtual void OnControlFlowChanged(Function /*function*/) {}
};

// What becomes of names and decorations when one instruction stands in for another.
enum class Annotations { kKeep, kMove, kDrop };

// A branch on a condition whose value is known.
struct KnownCondition {
  Id id;
  bool value;
};

class Editor {
 public:
  Editor(Module& module, EditListener& listener) : module_(module), listener_(listener) {}

  // Adds it after the last global. From SPIR-V 1.4 a variable joins every entry point's interface.
  Inst AddGlobal(const NewInst& inst);
  void AddDecoration(const NewInst& decoration);
  Inst InsertBefore(Inst point, const NewInst& inst) { return InsertAfter(point.previous(), inst); }
  Inst InsertAfter(Inst anchor, const NewInst& inst);
  // Its names, decorations and places in interfaces go with it.
  void Remove(Inst inst);
  // Moves an instruction within its block, its function's parameters, or the globals.
  void MoveAfter(Inst anchor, Inst inst);
  void MoveToEndOfGlobals(Inst inst);

  void SetOperand(Use use, Id id);
  void SetOperands(Inst inst, absl::Span<const Operand> operands);
  void AppendOperands(Inst inst, absl::Span<const Operand> operands);
  // kKeep leaves them on `from` and gives `to` copies. kDrop removes them from `from`.
  void Transfer(Annotations policy, Inst from, Id to);

  // The edits below cost the analyses little, however large the function.

  // Moves `first` and what follows it to a new block, to which the old one branches. Phis may
  // be among them only if they have one parent.
  Block SplitBlock(Inst first, Id label);
  // Makes a block that ends in OpBranch the header of a selection that merges at its successor.
  // The arm that is not taken is a new, empty block.
  Block AddDetour(Block header, Id label, KnownCondition condition);
  // Gives a block that ends in OpBranch an edge, which is not taken, to the merge block or continue
  // target of a construct around it. `phi_values` has a value for each phi there, if the edge is
  // new.
  void AddExit(Block from, Block to, KnownCondition condition, absl::Span<const Id> phi_values);
  // Changes the layout only.
  void MoveBlockAfter(Block anchor, Block block);

 private:
  Inst Add(Inst anchor, const NewInst& inst);
  void Erase(Inst inst);
  void Change(Inst inst, absl::Span<const Operand> operands);
  void AddAnnotationAfter(Inst anchor, const NewInst& annotation);
  void DropAnnotation(Use use);
  void MakeConditional(Block block, KnownCondition condition, Id not_taken);

  Module& module_;
  EditListener& listener_;
};

}  // namespace morph

#endif  // CORE_IR_EDITOR_H_
