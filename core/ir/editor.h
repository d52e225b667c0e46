// The only way to change a module. It keeps uses, the id bound, names, decorations and entry-point
// interfaces right, and tells a listener what changed, so no caller ever invalidates anything.

#ifndef CORE_IR_EDITOR_H_
#define CORE_IR_EDITOR_H_

#include <cstdint>

#include "absl/functional/function_ref.h"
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
  // Follows OnChanged if its opcode, type or function may have changed too.
  virtual void OnRecast(Inst /*inst*/) {}
  virtual void OnInherited(Inst /*heir*/, Inst /*original*/) {}

  // Every change to blocks, edges or constructs is reported by exactly one of these.
  virtual void OnBlockSplit(Block /*head*/, Block /*tail*/) {}
  // Before it happens. If a construct changes, OnControlFlowChanged comes first.
  virtual void OnBlocksMerging(Block /*head*/, Block /*tail*/) {}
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
  // Adds it at the end of the module, which is how a function is built.
  Inst Append(const NewInst& inst);
  // Its names, decorations and places in interfaces go with it.
  void Remove(Inst inst);
  // Moves anything but a label to any block or function, with its id, facts and definedness.
  void MoveAfter(Inst anchor, Inst inst);
  void MoveBefore(Inst point, Inst inst) { MoveAfter(point.previous(), inst); }
  void MoveToEndOfGlobals(Inst inst);

  void SetOperand(Use use, Id id);
  void SetOperands(Inst inst, absl::Span<const Operand> operands);
  void AppendOperands(Inst inst, absl::Span<const Operand> operands);
  // Gives it another opcode, type and operands; `with.result` is ignored. It keeps its id,
  // annotations, facts and definedness, so it must stand for the same value. Only a terminator may
  // replace a terminator.
  void Replace(Inst inst, const NewInst& with);
  // Annotations do not count as uses: see Transfer.
  void ReplaceUses(Inst from, Id to);
  void ReplaceUsesIf(Inst from, Id to, absl::FunctionRef<bool(Use)> should_replace);
  // Says that an instruction added in this step is a copy of the original, or holds its value. It
  // gets the original's definedness and its facts (dead, irrelevant, livesafe), but no synonyms.
  void Inherit(Inst heir, Inst original) { listener_.OnInherited(heir, original); }
  // kKeep leaves them on `from` and gives `to` copies. kDrop removes them from `from`.
  void Transfer(Annotations policy, Inst from, Id to);

  // Adds a block that holds only its terminator. `point` is a label or an OpFunctionEnd. No edge or
  // phi changes, here or in the moves below.
  Block AddBlockBefore(Inst point, Id label, const NewInst& terminator);
  Block AddBlockAfter(Block anchor, Id label, const NewInst& terminator) {
    return AddBlockBefore(anchor.terminator().next(), label, terminator);
  }
  // `point` may be in another function. Within one, this costs the analyses nothing.
  void MoveBlockBefore(Inst point, Block block);
  // `anchor` is an OpFunctionEnd, or whatever else comes just before a function.
  void MoveFunctionAfter(Inst anchor, Function function);

  // The edits below cost the analyses little, however large the function.

  // Moves `first` and what follows it to a new block, to which the old one branches. Phis may
  // be among them only if they have one parent.
  Block SplitBlock(Inst first, Id label);
  // Undoes a split: the block, which ends in OpBranch, takes in its successor, which has no phis
  // and no other predecessor. The block's merge instruction, if any, stays before the terminator.
  void MergeWithSuccessor(Block head);
  // Makes a block that ends in OpBranch the header of a selection that merges at its successor.
  // The arm that is not taken is a new, empty block.
  Block AddDetour(Block header, Id label, KnownCondition condition);
  // Puts a new, empty block on the edge from a selection's header to its merge block.
  Block FillEmptyArm(Block header, Id label);
  // Exchanges the labels of an OpBranchConditional, and its weights.
  void SwapArms(Inst branch);
  // Gives a block that ends in OpBranch an edge, which is not taken, to the merge block or continue
  // target of a construct around it. `phi_values` has a value for each phi there, if the edge is
  // new.
  void AddExit(Block from, Block to, KnownCondition condition, absl::Span<const Id> phi_values);
  // Changes the layout only.
  void MoveBlockAfter(Block anchor, Block block) {
    MoveBlockBefore(anchor.terminator().next(), block);
  }

 private:
  Inst Add(Inst anchor, const NewInst& inst);
  void Erase(Inst inst);
  void Change(Inst inst, absl::Span<const Operand> operands);
  void Relink(Inst anchor, Inst first, Inst last);
  void SetOwner(Inst inst, Function function, Block block);
  void Retarget(Use use, Id id);
  void AddAnnotationAfter(Inst anchor, const NewInst& annotation);
  void DropAnnotation(Use use);
  void MakeConditional(Block block, KnownCondition condition, Id not_taken);

  Module& module_;
  EditListener& listener_;
};

}  // namespace morph

#endif  // CORE_IR_EDITOR_H_
