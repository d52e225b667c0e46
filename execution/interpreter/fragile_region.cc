#include "execution/interpreter/fragile_region.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "execution/interpreter/decoder.h"
#include "execution/interpreter/instructions/families.h"
#include "execution/interpreter/invocation.h"
#include "execution/interpreter/machine.h"
#include "spirv/unified1/GLSL.std.450.h"

namespace morph::interpreter {
namespace {

using spv::StorageClass;

bool Returns(Block block) { return block.terminator().Is(Op::OpReturn, Op::OpReturnValue); }

// From `start` to a return, or only `start` if there is no such path.
std::vector<Block> PathToReturn(Block start) {
  std::vector<bool> is_seen(start.function().block_bound());
  is_seen[start.number()] = true;
  std::vector<Block> path = {start};
  while (!path.empty() && !Returns(path.back())) {
    const SmallVector<Block> successors = path.back().Successors();
    const auto next = std::find_if(successors.begin(), successors.end(),
                                   [&](Block block) { return !is_seen[block.number()]; });
    if (next == successors.end()) {
      path.pop_back();
    } else {
      is_seen[next->number()] = true;
      path.push_back(*next);
    }
  }
  return path.empty() ? std::vector{start} : path;
}

// The blocks that can run after `start` and before its immediate post-dominator, and that block's
// label. It lies on every path to a return, so it is the first block of one such path that nothing
// before it leads past.
std::pair<std::vector<Block>, Id> BlocksBeforeRejoining(Block start) {
  const std::vector<Block> path = PathToReturn(start);
  const uint32_t bound = start.function().block_bound();
  std::vector<size_t> position(bound);
  for (size_t i = 0; i < path.size(); ++i) position[path[i].number()] = i;

  std::vector<Block> blocks;
  std::vector<bool> is_seen(bound);
  size_t farthest = 0;
  for (size_t i = 0; i < path.size(); ++i) {
    if (i > 0 && farthest == i) return {blocks, path[i].id()};
    if (i > 0) blocks.push_back(path[i]);
    std::vector<Block> pending = {path[i]};
    while (!pending.empty()) {
      const Block block = pending.back();
      pending.pop_back();
      if (Returns(block)) farthest = path.size();
      for (Block successor : block.Successors()) {
        farthest = std::max(farthest, position[successor.number()]);
        if (position[successor.number()] != 0 || is_seen[successor.number()]) continue;
        is_seen[successor.number()] = true;
        blocks.push_back(successor);
        pending.push_back(successor);
      }
    }
  }
  return {blocks, 0};
}

// The pointer or image that an instruction writes through, if any.
Inst TargetOf(Inst inst) {
  if (inst.Is(Op::OpExtInst)) {
    const uint32_t number = inst.word(at::OpExtInst::kInstruction);
    const Inst second = inst.operand(at::OpExtInst::kOperand1 + 1);
    if ((number == GLSLstd450Modf || number == GLSLstd450Frexp) && second.type().is_pointer()) {
      return second;
    }
  }
  const bool writes =
      inst.Is(Op::OpStore, Op::OpCopyMemory, Op::OpCopyMemorySized, Op::OpImageWrite,
              Op::OpCooperativeMatrixStoreKHR) ||
      inst.Is(Op::OpRayQueryInitializeKHR, Op::OpRayQueryProceedKHR, Op::OpRayQueryTerminateKHR,
              Op::OpRayQueryConfirmIntersectionKHR) ||
      (ClassOf(inst.opcode()) == OpcodeClass::kAtomic && !inst.Is(Op::OpAtomicLoad));
  return writes ? inst.operand(at::OpStore::kPointer) : inst.module().none();
}

void AddWrite(Inst target, Effects& effects) {
  Inst root = RootOf(target);
  const bool is_image = target.type().Is(Op::OpTypeImage);
  if (is_image && root.Is(Op::OpLoad)) root = RootOf(root.operand(at::OpLoad::kPointer));
  const StorageClass storage = is_image || target.type().storage_class() == StorageClass::Image
                                   ? StorageClass::UniformConstant
                                   : target.type().storage_class();
  const bool is_traced = root.type().storage_class() == storage || root.type().Is(Op::OpTypeImage);
  // A device address may be any number until it is used.
  if (is_traced && storage != StorageClass::PhysicalStorageBuffer &&
      (root.IsVariable() || root.Is(Op::OpFunctionParameter))) {
    effects.written.insert(root.id());
  } else {
    effects.written_anywhere.insert(storage);
  }
}

// Other invocations see shared memory at once, while registers matter only when the sides meet.
void DoubtWrites(const Effects& effects, bool in_registers, Invocation& self) {
  const Program& program = *self.program;
  const auto doubt = [&](uint32_t variable) {
    if (program.IsInRegisters(program.variables[variable].storage) == in_registers) {
      MakeVariableFragile(variable, self);
    }
  };
  for (Id root : effects.written) {
    if (program.values[root].slot != 0) doubt(VariableOf(*self[program.values[root]]));
  }
  if (effects.written_anywhere.empty()) return;
  for (uint32_t i = 0; i < program.variables.size(); ++i) {
    if (effects.written_anywhere.contains(program.variables[i].storage)) doubt(i);
  }
}

}  // namespace

void FragileRegions::AddEffects(Inst inst, Effects& effects) {
  if (const Inst target = TargetOf(inst)) AddWrite(target, effects);
  effects.may_discard |=
      inst.Is(Op::OpKill, Op::OpTerminateInvocation, Op::OpDemoteToHelperInvocation) ||
      inst.Is(Op::OpEmitVertex, Op::OpEndPrimitive, Op::OpEmitStreamVertex,
              Op::OpEndStreamPrimitive, Op::OpSetMeshOutputsEXT, Op::OpEmitMeshTasksEXT) ||
      inst.Is(Op::OpTraceRayKHR, Op::OpExecuteCallableKHR, Op::OpReportIntersectionKHR,
              Op::OpIgnoreIntersectionKHR, Op::OpTerminateRayKHR) ||
      inst.Is(Op::OpTraceNV, Op::OpExecuteCallableNV, Op::OpIgnoreIntersectionNV,
              Op::OpTerminateRayNV);
  if (!inst.Is(Op::OpFunctionCall)) return;

  const Function callee = inst.operand(at::OpFunctionCall::kFunction).function();
  const Effects& inner = EffectsOf(callee);
  if (&inner == &effects) return;
  effects.may_discard |= inner.may_discard;
  effects.written_anywhere.insert(inner.written_anywhere.begin(), inner.written_anywhere.end());
  for (Id root : inner.written) {
    if (!program_.module->def(root).function()) effects.written.insert(root);
  }
  uint32_t position = at::OpFunctionCall::kArgument0;
  for (Inst parameter : callee.Parameters()) {
    if (inner.written.contains(parameter.id())) AddWrite(inst.operand(position), effects);
    ++position;
  }
}

const Effects& FragileRegions::EffectsOf(Function function) {
  const auto [entry, is_new] = functions_.try_emplace(function.id());
  if (!is_new) return entry->second;
  for (Block block : function.blocks()) {
    for (Inst inst : block.instructions()) AddEffects(inst, entry->second);
  }
  return entry->second;
}

const FragileRegion& FragileRegions::After(Block branching) {
  const auto [entry, is_new] = regions_.try_emplace(branching.id());
  FragileRegion& region = entry->second;
  if (!is_new) return region;

  const auto [blocks, rejoin] = BlocksBeforeRejoining(branching);
  region.rejoin = rejoin;
  region.function = branching.function().id();
  for (Block block : blocks) {
    for (Inst inst : block.instructions()) {
      AddEffects(inst, region.effects);
      // Its place may be the variable's own, and no other block uses it.
      if (inst.Is(Op::OpLoad) && CanReadInPlace(inst)) continue;
      // A pointer that is worked out before the run is never written again.
      const Value& result = program_.values[inst.id()];
      if (inst.IsValue() && (program_.registers[result.slot].doubts & kUndefined)) {
        region.results.push_back(result);
      }
    }
  }
  if (rejoin != 0) {
    for (Inst phi : program_.module->block(rejoin).Phis()) {
      region.results.push_back(program_.values[phi.id()]);
    }
  }
  return region;
}

void EnterFragileRegion(const Instruction& branch, Invocation& self) {
  Machine& machine = self.stage->machine();
  machine.state().took_fragile_branch = true;
  // The region that it is in takes in any other that it can reach.
  if (self.fragile_region != nullptr) return;
  const Block block = Inst(*self.program->module, branch.source).block();
  self.fragile_origin = machine.ordering().cause;
  self.fragile_region = &self.stage->fragile_regions().After(block);
  DoubtWrites(self.fragile_region->effects, false, self);
  if (self.fragile_region->effects.may_discard) DoubtAllWrites(self);
}

void LeaveFragileRegion(Invocation& self) {
  const FragileRegion& region = *std::exchange(self.fragile_region, nullptr);
  self.stage->machine().ordering().cause = self.fragile_origin;
  DoubtWrites(region.effects, true, self);
  for (const Value& result : region.results) self.AddDoubts(result, kFragile);
  self.budget->Work(region.results.size());
}

void DoubtAllWrites(Invocation& self) {
  self.is_fragile = true;
  if (self.is_helper) return;
  const Function entry = self.program->module->function(self.program->entry_function);
  DoubtWrites(self.stage->fragile_regions().EffectsOf(entry), false, self);
}

void MakeVariableFragile(uint32_t index, Invocation& self) {
  const Variable& variable = self.program->variables[index];
  if (self.program->IsInRegisters(variable.storage)) {
    self.AddDoubts({variable.slot, variable.cells}, kFragile);
    return;
  }
  if (self.is_helper) return;
  for (uint32_t i = 0; i < variable.elements; ++i) {
    Memory* memory = self.stage->binding(index - variable.element + i).memory;
    if (memory != nullptr && memory->is_writable()) memory->MakeFragile();
  }
  self.budget->Work(variable.elements);
}

}  // namespace morph::interpreter
