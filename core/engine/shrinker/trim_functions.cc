// The edits need not be careful: the step's own check refuses a function that is invalid or unsafe.

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <ranges>
#include <set>
#include <utility>
#include <vector>

#include "core/engine/shrinker/edits.h"
#include "core/engine/shrinker/function_text.h"

namespace morph::shrinker {
namespace {

using proto::Instruction;

// False if there was nothing to do. The module is the one that the function is added to.
using Trim = std::function<bool(const Module&, FunctionText&)>;

bool IsId(const proto::InstructionOperand& operand) {
  return operand.operand_type() == SPV_OPERAND_TYPE_ID && operand.operand_data_size() == 1;
}

std::vector<Id> IdsUsedBy(const Instruction& inst) {
  std::vector<Id> ids;
  for (const auto& operand : inst.input_operand() | std::views::filter(IsId)) {
    ids.push_back(operand.operand_data(0));
  }
  return ids;
}

bool IsMerge(const Instruction& inst) {
  return OpcodeOf(inst) == Op::OpSelectionMerge || OpcodeOf(inst) == Op::OpLoopMerge;
}

Instruction Make(Op opcode, Id operand_id = 0) {
  Instruction inst;
  inst.set_opcode(static_cast<uint32_t>(opcode));
  if (operand_id == 0) return inst;
  proto::InstructionOperand& operand = *inst.add_input_operand();
  operand.set_operand_type(SPV_OPERAND_TYPE_ID);
  operand.add_operand_data(operand_id);
  return inst;
}

// 0 if there is none.
Id ConstantOfType(const Module& module, Id type) {
  for (Inst global : module.globals()) {
    if (global.IsConstant() && global.type_id() == type) return global.id();
  }
  return 0;
}

void ReplaceUses(FunctionText& function, Id from, Id to) {
  for (Instruction& inst : function) {
    for (auto& operand : *inst.mutable_input_operand() | std::views::filter(IsId)) {
      if (operand.operand_data(0) == from) operand.set_operand_data(0, to);
    }
  }
}

FunctionText::iterator Defining(FunctionText& function, Id id) {
  return std::ranges::find(function, id, &Instruction::result_id);
}

FunctionText::iterator TerminatorOf(FunctionText& function, Id label) {
  return std::find_if(Defining(function, label), function.end(),
                      [](const Instruction& inst) { return IsTerminator(OpcodeOf(inst)); });
}

// Drops the blocks that nothing leads to or names, and the phi operands of edges that are gone.
void Sweep(const Module& module, FunctionText& function) {
  std::set<Id> named;
  std::set<std::pair<Id, Id>> edges;
  const auto entry = std::ranges::find(function, Op::OpLabel, OpcodeOf);
  for (std::vector<Id> waiting = {entry->result_id()}; !waiting.empty();) {
    const Id label = waiting.back();
    waiting.pop_back();
    const auto definition = Defining(function, label);
    if (definition == function.end() || OpcodeOf(*definition) != Op::OpLabel) continue;
    if (!named.insert(label).second) continue;
    const auto terminator = TerminatorOf(function, label);
    for (Id id : IdsUsedBy(*terminator)) edges.emplace(label, waiting.emplace_back(id));
    if (!IsMerge(terminator[-1])) continue;
    for (Id id : IdsUsedBy(terminator[-1])) waiting.push_back(id);
  }
  FunctionText kept;
  std::map<Id, Id> lost_types;
  Id block = 0;
  for (Instruction& inst : function) {
    if (OpcodeOf(inst) == Op::OpLabel) block = inst.result_id();
    auto& operands = *inst.mutable_input_operand();
    for (int i = operands.size() - 2; OpcodeOf(inst) == Op::OpPhi && i >= 0; i -= 2) {
      if (!edges.contains({operands[i + 1].operand_data(0), block})) operands.DeleteSubrange(i, 2);
    }
    const bool is_lost = block != 0 && !named.contains(block);
    if (OpcodeOf(inst) == Op::OpFunctionEnd ||
        !(is_lost || (OpcodeOf(inst) == Op::OpPhi && operands.empty()))) {
      kept.push_back(std::move(inst));
    } else if (inst.result_type_id()) {
      lost_types[inst.result_id()] = inst.result_type_id();
    }
  }
  function = std::move(kept);
  for (const auto& [id, type] : lost_types) ReplaceUses(function, id, ConstantOfType(module, type));
}

// Ends the block with a branch to the target, or if that is 0 with a return.
Trim Redirect(Id label, Id target) {
  return [=](const Module& module, FunctionText& function) {
    const auto terminator = TerminatorOf(function, label);
    if (terminator == function.end()) return false;
    const Id type = function.front().result_type_id();
    *terminator = target ? Make(Op::OpBranch, target)
                  : module.type(type).is_void()
                      ? Make(Op::OpReturn)
                      : Make(Op::OpReturnValue, ConstantOfType(module, type));
    if (IsMerge(terminator[-1])) function.erase(terminator - 1);
    Sweep(module, function);
    return true;
  };
}

// Makes the block part of the one before it, if that is all that leads to it.
Trim JoinToPrevious(Id label) {
  return [=](const Module&, FunctionText& function) {
    const auto start = Defining(function, label);
    if (start == function.end() || OpcodeOf(start[-1]) != Op::OpBranch ||
        IdsUsedBy(start[-1]) != std::vector{label}) {
      return false;
    }
    auto previous = start - 1;
    while (OpcodeOf(*previous) != Op::OpLabel) --previous;
    const Id previous_label = previous->result_id();
    function.erase(start - 1, start + 1);
    ReplaceUses(function, label, previous_label);
    return true;
  };
}

// Its users get an operand of the same type, or a constant.
Trim Remove(int position) {
  return [=](const Module& module, FunctionText& function) {
    const Instruction inst = function[position];
    Id stand_in = ConstantOfType(module, inst.result_type_id());
    for (Id id : IdsUsedBy(inst)) {
      const auto operand = Defining(function, id);
      if (stand_in == 0 && operand != function.end() &&
          operand->result_type_id() == inst.result_type_id()) {
        stand_in = id;
      }
    }
    function.erase(function.begin() + position);
    if (inst.result_id()) ReplaceUses(function, inst.result_id(), stand_in);
    return true;
  };
}

std::vector<Trim> TrimsOfBlocks(const FunctionText& function) {
  std::vector<Trim> trims, joins;
  Id label = 0;
  for (size_t i = 1; i < function.size(); ++i) {
    const Instruction& inst = function[i];
    if (OpcodeOf(inst) == Op::OpLabel) joins.push_back(JoinToPrevious(label = inst.result_id()));
    if (!IsTerminator(OpcodeOf(inst))) continue;
    trims.push_back(Redirect(label, 0));
    if (IsMerge(function[i - 1])) trims.push_back(Redirect(label, IdsUsedBy(function[i - 1])[0]));
    if (OpcodeOf(inst) != Op::OpBranchConditional && OpcodeOf(inst) != Op::OpSwitch) continue;
    for (Id target : IdsUsedBy(inst) | std::views::drop(1))
      trims.push_back(Redirect(label, target));
  }
  trims.insert(trims.end(), joins.begin(), joins.end());
  return trims;
}

// From the last, so that the positions of the others hold.
std::vector<Trim> TrimsOfInstructions(const FunctionText& function) {
  std::vector<Trim> trims;
  for (int i = static_cast<int>(function.size()) - 2; i > 0; --i) {
    const Op opcode = OpcodeOf(function[i]);
    if (opcode == Op::OpLabel || opcode == Op::OpFunctionParameter) continue;
    if (!IsTerminator(opcode) && !IsMerge(function[i])) trims.push_back(Remove(i));
  }
  return trims;
}

std::vector<Edit> EditsFor(const Context& start, const Entries& entries,
                           std::vector<Trim> (*trims_of)(const FunctionText&)) {
  std::vector<Edit> edits;
  Context context = start;
  for (size_t i = 0; i < entries.size(); ++i) {
    if (const FunctionText function = FunctionIn(*entries[i].step); !function.empty()) {
      const auto before = std::make_shared<const Module>(context.module());
      for (const Trim& trim : trims_of(function)) {
        edits.emplace_back([i, before, trim](Entries changed) -> std::optional<Entries> {
          FunctionText text = FunctionIn(*changed[i].step);
          if (!trim(*before, text)) return std::nullopt;
          changed[i] = Altered(changed[i], [&](Step& step) { SetFunction(step, text); });
          return changed;
        });
      }
    }
    entries[i].kind->Apply(context, *entries[i].step);
  }
  return edits;
}

}  // namespace

std::vector<Edit> TrimBlocks(const Context& start, const Entries& entries) {
  return EditsFor(start, entries, TrimsOfBlocks);
}

std::vector<Edit> TrimInstructions(const Context& start, const Entries& entries) {
  return EditsFor(start, entries, TrimsOfInstructions);
}

}  // namespace morph::shrinker
