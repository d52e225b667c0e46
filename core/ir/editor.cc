#include "core/ir/editor.h"

#include <cstdint>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "core/ir/module.h"
#include "glog/logging.h"

namespace morph {
namespace {

// If so, only hints or the values of cases differ, and no edge or construct does.
bool NamesTheSameIds(Inst inst, absl::Span<const Operand> operands) {
  for (uint32_t i = 0; i < inst.word_count() || i < operands.size(); ++i) {
    const bool is_id = i < operands.size() && operands[i].kind == WordKind::kId;
    if (is_id != inst.IsIdWord(i) || (is_id && operands[i].value != inst.word(i))) return false;
  }
  return true;
}

bool IsGroupDecoration(Inst inst) {
  return inst.Is(Op::OpGroupDecorate, Op::OpGroupMemberDecorate);
}

// The words that one target takes in a group decoration or an interface.
uint32_t WordsPerTarget(Inst inst) { return inst.Is(Op::OpGroupMemberDecorate) ? 2 : 1; }

bool NamesOrDecorates(Use use) {
  if (IsGroupDecoration(use.user())) return use.position() != at::OpGroupDecorate::kDecorationGroup;
  return use.position() == at::OpDecorate::kTarget &&
         (use.user().Is(Op::OpName, Op::OpMemberName) ||
          ClassOf(use.user().opcode()) == OpcodeClass::kAnnotation);
}

SmallVector<Inst> AnnotationsOf(Inst target) {
  SmallVector<Inst> annotations;
  for (Use use : target.annotations()) {
    if (NamesOrDecorates(use)) annotations.push_back(use.user());
  }
  return annotations;
}

Use FirstUseBy(Inst annotation, Inst target) {
  uint32_t position = 0;
  while (annotation.use(position) && annotation.operand(position) != target) ++position;
  return annotation.use(position);
}

}  // namespace

Inst Editor::AddGlobal(const NewInst& inst) {
  const Inst added = Add(Inst(module_, module_.last_global_), inst);
  if (added.IsVariable() && module_.version() >= Version(1, 4)) {
    for (Inst entry_point : module_.EntryPoints()) AppendOperands(entry_point, {added.id()});
  }
  return added;
}

void Editor::AddDecoration(const NewInst& decoration) {
  AddAnnotationAfter(Inst(module_, module_.last_annotation_), decoration);
}

Inst Editor::InsertAfter(Inst anchor, const NewInst& inst) {
  const Inst added = Add(anchor, inst);
  if (added.ShapesControlFlow()) listener_.OnControlFlowChanged(added.function());
  return added;
}

Inst Editor::Append(const NewInst& inst) {
  Inst anchor(module_, module_.layout_.previous(0));
  // Functions come before graphs.
  for (Inst last = anchor; last && !last.function() && last.index() != module_.last_global_;
       last = last.previous()) {
    if (ClassOf(last.opcode()) == OpcodeClass::kGraph) anchor = last.previous();
  }
  return InsertAfter(anchor, inst);
}

void Editor::Remove(Inst inst) {
  while (!inst.annotations().empty()) DropAnnotation(*inst.annotations().begin());
  if (inst.ShapesControlFlow()) listener_.OnControlFlowChanged(inst.function());
  Erase(inst);
}

void Editor::MoveAfter(Inst anchor, Inst inst) {
  CHECK(anchor && !inst.Is(Op::OpLabel, Op::OpFunction, Op::OpFunctionEnd));
  if (anchor == inst) return;
  if (inst.ShapesControlFlow()) {
    listener_.OnControlFlowChanged(inst.function());
    listener_.OnControlFlowChanged(anchor.function());
  }
  if (module_.last_global_ == inst.index()) module_.last_global_ = inst.previous().index();
  if (module_.last_global_ == anchor.index()) module_.last_global_ = inst.index();
  if (inst.block().terminator() == inst) module_.blocks_[inst.block().index()].terminator = 0;
  if (IsTerminator(inst.opcode()))
    module_.blocks_[anchor.block().index()].terminator = inst.index();
  Relink(anchor, inst, inst);
  // To the analyses, a global that moves is one whose rank among its equals changes.
  SetOwner(inst, anchor.function(),
           (IsTerminator(anchor.opcode()) ? module_.none() : anchor).block());
}

void Editor::MoveToEndOfGlobals(Inst inst) { MoveAfter(Inst(module_, module_.last_global_), inst); }

void Editor::SetOperand(Use use, Id id) {
  const Inst user = use.user();
  if (user.ShapesControlFlow() && use.value().Is(Op::OpLabel)) {
    listener_.OnControlFlowChanged(user.function());
  }
  Retarget(use, id);
}

void Editor::SetOperands(Inst inst, absl::Span<const Operand> operands) {
  if (inst.ShapesControlFlow() && !NamesTheSameIds(inst, operands)) {
    listener_.OnControlFlowChanged(inst.function());
  }
  Change(inst, operands);
}

void Editor::AppendOperands(Inst inst, absl::Span<const Operand> operands) {
  SmallVector<Operand> all = inst.Copy().operands;
  all.insert(all.end(), operands.begin(), operands.end());
  SetOperands(inst, all);
}

void Editor::Replace(Inst inst, const NewInst& with) {
  CHECK(inst.function() && IsTerminator(inst.opcode()) == IsTerminator(with.opcode));
  const bool shaped_control_flow = inst.ShapesControlFlow();
  listener_.OnChanging(inst);
  Module::InstRow& row = module_.insts_[inst.index()];
  row.opcode = with.opcode;
  module_.SetWord(row.first_word, with.type ? Operand(with.type) : Literal(0));
  module_.SetOperands(inst.index(), with.operands);
  listener_.OnChanged(inst);
  listener_.OnRecast(inst);
  if (shaped_control_flow || inst.ShapesControlFlow())
    listener_.OnControlFlowChanged(inst.function());
}

void Editor::ReplaceUses(Inst from, Id to) {
  ReplaceUsesIf(from, to, [](Use) { return true; });
}

void Editor::ReplaceUsesIf(Inst from, Id to, absl::FunctionRef<bool(Use)> should_replace) {
  SmallVector<Use> uses;
  for (Use use : from.uses()) {
    if (should_replace(use)) uses.push_back(use);
  }
  for (Use use : uses) SetOperand(use, to);
}

void Editor::Transfer(Annotations policy, Inst from, Id to) {
  for (Inst annotation : AnnotationsOf(from)) {
    const Use use = FirstUseBy(annotation, from);
    if (policy == Annotations::kDrop) {
      DropAnnotation(use);
    } else if (policy == Annotations::kMove) {
      SetOperand(use, to);
    } else if (IsGroupDecoration(annotation)) {
      const SmallVector<Operand> target = {to, Literal(annotation.word(use.position() + 1))};
      AppendOperands(annotation, absl::MakeSpan(target).first(WordsPerTarget(annotation)));
    } else {
      NewInst copy = annotation.Copy();
      copy.operands[use.position()] = to;
      if (ClassOf(copy.opcode) == OpcodeClass::kAnnotation) {
        AddDecoration(copy);
      } else {
        AddAnnotationAfter(annotation, copy);
      }
    }
  }
}

Block Editor::AddBlockBefore(Inst point, Id label, const NewInst& terminator) {
  return InsertAfter(InsertBefore(point, {Op::OpLabel, 0, label}), terminator).block();
}

void Editor::MoveBlockBefore(Inst point, Block block) {
  const Function from = block.function();
  const Function to = point.function();
  Relink(point.previous(), block.label(), block.terminator());
  if (from == to) return;
  listener_.OnControlFlowChanged(from);
  listener_.OnControlFlowChanged(to);
  SetOwner(block.label(), to, block);
  for (Inst inst : block.instructions()) SetOwner(inst, to, block);
}

void Editor::MoveFunctionAfter(Inst anchor, Function function) {
  Relink(anchor, function.definition(), function.end());
}

Block Editor::SplitBlock(Inst first, Id label) {
  const Block head = first.block();
  const Inst terminator = head.terminator();
  const Inst branch = Add(first.previous(), {Op::OpBranch, 0, 0, {label}});
  const Block tail = Add(branch, {Op::OpLabel, 0, label}).block();
  module_.blocks_[tail.index()].terminator = terminator.index();
  for (Inst inst : tail.instructions()) module_.insts_[inst.index()].block = tail.index();

  SmallVector<Use> phi_parents;
  for (Use use : head.label().uses()) {
    if (use.user().Is(Op::OpPhi)) phi_parents.push_back(use);
  }
  for (Use use : phi_parents) SetOperand(use, label);
  for (Inst phi : tail.Phis()) SetOperand(phi.use(at::OpPhi::kVariable + 1), head.id());
  listener_.OnBlockSplit(head, tail);
  return tail;
}

void Editor::MergeWithSuccessor(Block head) {
  const Inst branch = head.terminator();
  const Inst merge = head.merge();
  const Block tail = head.Successors().front();
  const Inst label = tail.label();
  const Inst terminator = tail.terminator();
  if (merge || tail.MergeDeclaration() || tail.IsContinueTarget()) {
    listener_.OnControlFlowChanged(head.function());
  }
  listener_.OnBlocksMerging(head, tail);
  for (Inst inst : tail.instructions()) module_.insts_[inst.index()].block = head.index();
  Relink(branch, label.next(), terminator);
  Erase(branch);
  module_.blocks_[head.index()].terminator = terminator.index();
  if (merge) Relink(terminator.previous(), merge, merge);
  while (!label.uses().empty()) Retarget(*label.uses().begin(), head.id());
  while (!label.annotations().empty()) DropAnnotation(*label.annotations().begin());
  Erase(label);
}

Block Editor::AddDetour(Block header, Id label, KnownCondition condition) {
  const Block merge = header.Successors().front();
  Add(header.terminator().previous(),
      {Op::OpSelectionMerge, 0, 0, {merge.id(), Literal(spv::SelectionControlMask::MaskNone)}});
  MakeConditional(header, condition, label);
  const Block detour = Add(header.terminator(), {Op::OpLabel, 0, label}).block();
  Add(detour.label(), {Op::OpBranch, 0, 0, {merge.id()}});
  for (Inst phi : merge.Phis()) {
    const Use parent = FirstUseBy(phi, header.label());
    AppendOperands(phi, {phi.word(parent.position() - 1), label});
  }
  listener_.OnDetourAdded(header, detour);
  return detour;
}

Block Editor::FillEmptyArm(Block header, Id label) {
  const Inst merge = header.merge().operand(at::OpSelectionMerge::kMergeBlock);
  const Block arm = Add(header.terminator(), {Op::OpLabel, 0, label}).block();
  Add(arm.label(), {Op::OpBranch, 0, 0, {merge.id()}});
  Retarget(FirstUseBy(header.terminator(), merge), label);
  for (Inst phi : merge.block().Phis()) Retarget(FirstUseBy(phi, header.label()), label);
  listener_.OnDetourAdded(header, arm);
  return arm;
}

void Editor::SwapArms(Inst branch) {
  SmallVector<Operand> operands = branch.Copy().operands;
  for (size_t i = at::OpBranchConditional::kTrueLabel; i + 1 < operands.size(); i += 2) {
    std::swap(operands[i], operands[i + 1]);
  }
  Change(branch, operands);
}

void Editor::AddExit(Block from, Block to, KnownCondition condition,
                     absl::Span<const Id> phi_values) {
  if (from.Successors().front() != to) {
    const SmallVector<Inst> phis = to.Phis();
    for (size_t i = 0; i < phis.size(); ++i) AppendOperands(phis[i], {phi_values.at(i), from.id()});
  }
  MakeConditional(from, condition, to.id());
  listener_.OnExitAdded(from, to);
}

Inst Editor::Add(Inst anchor, const NewInst& inst) {
  CHECK(anchor && !module_.def(inst.result));
  const Inst added = module_.InsertAfter(anchor.index(), inst, false);
  if (module_.last_global_ == anchor.index() && !added.function()) {
    module_.last_global_ = added.index();
  }
  listener_.OnAdded(added);
  return added;
}

void Editor::Erase(Inst inst) {
  listener_.OnRemoving(inst);
  module_.Remove(inst.index());
}

void Editor::Change(Inst inst, absl::Span<const Operand> operands) {
  listener_.OnChanging(inst);
  module_.SetOperands(inst.index(), operands);
  listener_.OnChanged(inst);
}

void Editor::Relink(Inst anchor, Inst first, Inst last) {
  if (anchor == last) return;
  const Inst end = last.next();
  for (Inst inst = first; inst != end;) {
    const Inst moved = std::exchange(inst, inst.next());
    module_.layout_.Remove(moved.index());
    module_.layout_.InsertAfter(std::exchange(anchor, moved).index(), moved.index());
  }
}

void Editor::SetOwner(Inst inst, Function function, Block block) {
  const bool changes_function = inst.function() != function;
  listener_.OnChanging(inst);
  if (inst.Is(Op::OpLabel)) {
    module_.blocks_[block.index()].number = module_.functions_[function.index()].block_bound++;
  }
  module_.insts_[inst.index()].function = function.index();
  module_.insts_[inst.index()].block = block.index();
  listener_.OnChanged(inst);
  if (changes_function) listener_.OnRecast(inst);
}

void Editor::Retarget(Use use, Id id) {
  listener_.OnChanging(use.user());
  module_.SetWord(use.index(), id);
  listener_.OnChanged(use.user());
}

void Editor::AddAnnotationAfter(Inst anchor, const NewInst& annotation) {
  const Inst added = module_.InsertAfter(anchor.index(), annotation, true);
  if (module_.last_annotation_ == anchor.index()) module_.last_annotation_ = added.index();
  if (module_.last_global_ == anchor.index()) module_.last_global_ = added.index();
  listener_.OnAdded(added);
}

void Editor::DropAnnotation(Use use) {
  const Inst annotation = use.user();
  const bool is_entry_point = annotation.Is(Op::OpEntryPoint, Op::OpConditionalEntryPointINTEL);
  if (use.position() == 0 || !(IsGroupDecoration(annotation) || is_entry_point)) {
    Erase(annotation);
    return;
  }
  CHECK(!is_entry_point || !use.value().Is(Op::OpFunction));
  SmallVector<Operand> operands = annotation.Copy().operands;
  const auto target = operands.begin() + use.position();
  operands.erase(target, target + WordsPerTarget(annotation));
  Change(annotation, operands);
}

void Editor::MakeConditional(Block block, KnownCondition condition, Id not_taken) {
  const Inst branch = block.terminator();
  CHECK(branch.Is(Op::OpBranch));
  Id if_true = branch.word(at::OpBranch::kTargetLabel);
  Id if_false = not_taken;
  if (!condition.value) std::swap(if_true, if_false);
  listener_.OnChanging(branch);
  module_.insts_[branch.index()].opcode = Op::OpBranchConditional;
  module_.SetOperands(branch.index(), {condition.id, if_true, if_false});
  listener_.OnChanged(branch);
}

}  // namespace morph
