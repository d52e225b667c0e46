#include "core/analysis/definedness.h"

#include <algorithm>
#include <cstdint>
#include <optional>

#include "absl/container/fixed_array.h"
#include "core/analysis/constant_values.h"
#include "core/analysis/control_flow.h"
#include "core/analysis/domains.h"
#include "core/analysis/operand_roles.h"
#include "core/analysis/pointers.h"
#include "core/ir/decorations.h"
#include "core/ir/module.h"

namespace morph {
namespace {

using Level = Definedness::Level;

bool StartsUninitialised(Inst pointer) {
  switch (pointer.type().storage_class()) {
    case spv::StorageClass::Input:
    case spv::StorageClass::Uniform:
    case spv::StorageClass::UniformConstant:
    case spv::StorageClass::PushConstant:
    case spv::StorageClass::StorageBuffer:
    case spv::StorageClass::PhysicalStorageBuffer:
    case spv::StorageClass::CrossWorkgroup:
      return false;
    default:
      return true;
  }
}

// Other built-ins hold a value only in some pipelines, as PointCoord does when points are drawn.
bool IsAlwaysSupplied(Inst variable) {
  using spv::BuiltIn;
  const std::optional<uint32_t> number = FindDecoration(variable, spv::Decoration::BuiltIn);
  if (!number || variable.type().storage_class() != spv::StorageClass::Input) return true;
  const auto built_in = static_cast<BuiltIn>(*number);
  return (built_in >= BuiltIn::NumWorkgroups && built_in <= BuiltIn::InstanceIndex) ||
         built_in == BuiltIn::FragCoord || built_in == BuiltIn::FrontFacing;
}

Level SuspectUnless(bool is_safe) { return is_safe ? Level::kDefined : Level::kSuspect; }

// What the operation adds to the levels of its operands.
Level OwnLevel(Inst inst) {
  if (PromisesSomethingOfItsOperands(inst)) return Level::kSuspect;
  // Its operands are whatever the pipeline gives.
  if (inst.Is(Op::OpSpecConstantOp)) return Level::kSuspect;
  if (const semantics::Row* row = RowOf(semantics::Opcode::Of(inst))) {
    return SuspectUnless(DomainsAtRisk(*row, inst).empty());
  }
  switch (inst.opcode()) {
    case Op::OpUndef:
      return Level::kUndefined;
    // A compiler may assume that no float is infinite or a NaN.
    case Op::OpConstant:
      return SuspectUnless(!inst.type().is_float() || IsFinite(inst.ConstantBits(), inst.type()));
    case Op::OpVectorShuffle:
      return std::ranges::count(inst.WordsFrom(at::OpVectorShuffle::kComponents), ~uint32_t{0})
                 ? Level::kUndefined
                 : Level::kDefined;
    case Op::OpPhi:
    case Op::OpVariable:
    case Op::OpAccessChain:
    case Op::OpInBoundsAccessChain:
    case Op::OpArrayLength:
      return Level::kDefined;
    default:
      break;
  }
  switch (ClassOf(inst.opcode())) {
    case OpcodeClass::kArithmetic:
    case OpcodeClass::kBit:
    case OpcodeClass::kComposite:
    case OpcodeClass::kConversion:
    case OpcodeClass::kRelationalAndLogical:
      return SuspectUnless(IsCoreOpcode(inst.opcode()));
    default:
      return SuspectUnless(inst.IsConstant());
  }
}

// As opposed to memory, or to another function.
bool DependsOnlyOnItsOperands(Inst inst) {
  if (inst.Is(Op::OpLoad, Op::OpFunctionCall, Op::OpFunctionParameter)) return false;
  if (inst.Is(Op::OpStore) || inst.IsAccessChain() || !(inst.block() || inst.IsValue()))
    return true;
  for (uint32_t i = 0; i < inst.word_count(); ++i) {
    if (inst.operand(i).type().is_pointer()) return false;
  }
  return true;
}

}  // namespace

Definedness::Definedness(const Module& module, const ControlFlow& flow) {
  unjudged_.reserve(module.inst_bound());
  for (Inst inst : module.instructions()) OnAdded(inst);
  JudgeNewValues(module, flow);
}

void Definedness::OnInherited(Inst heir, Inst original) {
  if (!heir.IsValue()) return;
  rows_.resize(heir.module().inst_bound());
  rows_[heir.index()] = RowOf(original);
  rows_[heir.index()].is_inherited = true;
}

void Definedness::Declare(Inst value, Level level) {
  rows_.resize(value.module().inst_bound());
  rows_[value.index()] = {.value = level, .is_inherited = true};
}

void Definedness::Worsen(Inst value, Level level) {
  Row& row = rows_[value.index()];
  Raise(value.type().is_pointer() ? row.contents : row.value, level);
}

void Definedness::JudgeNewValues(const Module& module, const ControlFlow& flow) {
  rows_.resize(module.inst_bound());
  if (unjudged_.empty()) return;
  const auto [first, last] = std::ranges::minmax(unjudged_);
  // Most steps need one round, so only a later one asks whether a judgement can change.
  enum class State : uint8_t { kStale, kJudged, kSettled, kUnsettled };
  absl::FixedArray<State> states(last - first + 1, State::kStale);
  do {
    raised_ = false;
    for (uint32_t index : unjudged_) {
      State& state = states[index - first];
      const Inst inst(module, index);
      if (state == State::kJudged) {
        state = DependsOnlyOnItsOperands(inst) ? State::kSettled : State::kUnsettled;
      }
      if (state == State::kSettled) continue;
      const Level before = Of(inst);
      Judge(flow, inst);
      if (state == State::kStale) state = State::kJudged;
      if (Of(inst) == before) continue;
      for (Use use : inst.uses()) {
        const uint32_t user = use.user().index();
        if (user >= first && user <= last) states[user - first] = State::kStale;
      }
    }
  } while (raised_);
  unjudged_.clear();
}

void Definedness::Raise(Level& level, Level to) {
  if (to <= level) return;
  level = to;
  raised_ = true;
}

Level Definedness::LevelOfRead(const ControlFlow& flow, Inst pointer, Inst point) const {
  const Inst root = RootOf(pointer);
  const Level level = std::max(RowOf(root).contents, Of(pointer));
  if (level == Level::kUndefined || !StartsUninitialised(pointer)) return level;
  // A parameter's contents cover what its callers had yet to write.
  if (root.Is(Op::OpFunctionParameter)) return level;
  if (!root.Is(Op::OpVariable)) return Level::kUndefined;
  if (root.operand(at::OpVariable::kInitializer)) return level;
  for (Inst whole = pointer; whole; whole = BaseOf(whole)) {
    if (IsAccessedBefore(flow, Op::OpStore, whole, point)) return level;
  }
  return Level::kUndefined;
}

void Definedness::Judge(const ControlFlow& flow, Inst inst) {
  Row& row = rows_[inst.index()];
  if (row.is_inherited) return;
  switch (inst.opcode()) {
    case Op::OpLoad:
      return Raise(row.value, LevelOfRead(flow, inst.operand(at::OpLoad::kPointer), inst));
    case Op::OpStore: {
      const Inst pointer = inst.operand(at::OpStore::kPointer);
      const Inst object = inst.operand(at::OpStore::kObject);
      if (object.type().is_pointer())
        Raise(rows_[RootOf(object).index()].contents, Level::kUndefined);
      return Raise(rows_[RootOf(pointer).index()].contents, Of(object));
    }
    case Op::OpCopyMemory: {
      const Inst source = inst.operand(at::OpCopyMemory::kSource);
      return Raise(rows_[RootOf(inst.operand(at::OpCopyMemory::kTarget)).index()].contents,
                   LevelOfRead(flow, source, inst));
    }
    case Op::OpFunction:
      return Raise(row.value, inst.function().entry() ? Level::kDefined : Level::kUndefined);
    case Op::OpFunctionParameter:
      return JudgeParameter(flow, inst);
    case Op::OpFunctionCall: {
      const Inst callee = inst.operand(at::OpFunctionCall::kFunction);
      uint32_t position = at::OpFunctionCall::kArgument0;
      for (Inst parameter : callee.function().Parameters()) {
        const Inst argument = inst.operand(position++);
        if (argument.type().is_pointer())
          Raise(rows_[RootOf(argument).index()].contents, RowOf(parameter).contents);
      }
      return Raise(row.value, Of(callee));
    }
    case Op::OpVariable:
      Raise(row.contents, SuspectUnless(IsAlwaysSupplied(inst)));
      return Raise(row.contents, Of(inst.operand(at::OpVariable::kInitializer)));
    case Op::OpReturnValue:
      Raise(rows_[inst.function().definition().index()].value,
            Of(inst.operand(at::OpReturnValue::kValue)));
      return JudgeOperation(inst);
    default:
      if ((inst.block() || inst.IsValue()) && !inst.IsDebugInfo()) JudgeOperation(inst);
  }
}

void Definedness::JudgeParameter(const ControlFlow& flow, Inst parameter) {
  Row& row = rows_[parameter.index()];
  const Function function = parameter.function();
  if (!function.entry() ||
      HasDecoration(function.definition(), spv::Decoration::LinkageAttributes)) {
    Raise(row.contents, Level::kUndefined);
  }
  uint32_t position = at::OpFunctionCall::kArgument0;
  for (Inst inst = parameter.previous(); inst && !inst.Is(Op::OpFunction); inst = inst.previous()) {
    position += inst.Is(Op::OpFunctionParameter);
  }
  for (Inst call : function.Calls()) {
    const Inst argument = call.operand(position);
    Raise(row.value, Of(argument));
    if (!argument.type().is_pointer()) continue;
    Raise(row.contents, LevelOfRead(flow, argument, call));
    Raise(rows_[RootOf(argument).index()].contents, row.contents);
  }
}

void Definedness::JudgeOperation(Inst inst) {
  Level level = OwnLevel(inst);
  for (uint32_t i = 0; i < inst.word_count(); ++i) {
    const Inst operand = inst.operand(i);
    if (!operand.IsValue()) continue;
    level = std::max(level, Of(operand));
    // Whatever else is done with a pointer, it may end in a store that is not followed here.
    if (operand.type().is_pointer() && !BaseOf(inst)) {
      Raise(rows_[RootOf(operand).index()].contents,
            StartsUninitialised(operand) ? Level::kUndefined : Level::kDefined);
      level = std::max(level, RowOf(RootOf(operand)).contents);
    }
  }
  if (inst.IsValue()) Raise(rows_[inst.index()].value, level);
}

}  // namespace morph
