#include "passes/functions/donation/translator.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "core/rules/calls.h"
#include "core/rules/glsl_functions.h"
#include "core/rules/instruction_types.h"
#include "passes/services.h"
#include "transformations/known_values.h"

namespace morph {
namespace {

// Trying an instruction declares its operands, which is not worth it for one that is never kept.
bool IsWorthTrying(Inst inst) {
  switch (ClassOf(inst.opcode())) {
    case OpcodeClass::kArithmetic:
    case OpcodeClass::kBit:
    case OpcodeClass::kComposite:
    case OpcodeClass::kConversion:
    case OpcodeClass::kDerivative:
    case OpcodeClass::kRelationalAndLogical:
      return IsCoreOpcode(inst.opcode());
    default:
      return inst.Is(Op::OpLoad, Op::OpStore, Op::OpControlBarrier) || inst.IsAccessChain() ||
             (inst.Is(Op::OpExtInst) && IsGlslImport(inst.operand(at::OpExtInst::kSet)));
  }
}

// One that takes the same operands, and is defined for all of them.
Op TotalRelative(Op opcode) {
  switch (opcode) {
    case Op::OpFDiv:
      return Op::OpFMul;
    case Op::OpFRem:
    case Op::OpFMod:
      return Op::OpFSub;
    case Op::OpConvertFToS:
    case Op::OpConvertFToU:
      return Op::OpBitcast;
    default:
      return opcode;
  }
}

bool MustBeFixed(Inst user, uint32_t position) {
  return user.Is(Op::OpControlBarrier) ||
         (user.IsAccessChain() && position >= at::OpAccessChain::kIndexes);
}

}  // namespace

Inst Translator::Append(NewInst inst) {
  if (inst.type && !inst.result) inst.result = run_.FreshId();
  return draft_.Edit().Append(inst);
}

bool Translator::MayHold(Inst donor_inst) const {
  const Inst unknown_stage = run_.module().none();
  if (StageAllows(unknown_stage, donor_inst)) return true;
  const std::vector<Inst> entry_points = run_.module().EntryPoints();
  return !is_livesafe_ && !entry_points.empty() &&
         std::ranges::all_of(
             entry_points, [&](Inst entry_point) { return StageAllows(entry_point, donor_inst); });
}

Id Translator::ValueFor(Inst donor_value) {
  if (const auto known = ids_.find(donor_value.id()); known != ids_.end()) return known->second;
  if (donor_value.Is(Op::OpVariable)) {
    const bool is_local =
        globals_.TypeFor(donor_value.type()).storage_class() == spv::StorageClass::Function;
    return is_local ? LocalVariableFor(donor_value) : globals_.VariableFor(donor_value).id();
  }
  if (IsGlslImport(donor_value)) return FindGlslImport(run_.module()).id();
  if (!donor_value.IsConstant() && !donor_value.Is(Op::OpUndef)) return 0;
  return (is_livesafe_ ? globals_.ConstantFor(donor_value) : globals_.LooseConstantFor(donor_value))
      .id();
}

Id Translator::ValueOrZero(Inst donor_value, Type type) {
  const Id id = ValueFor(donor_value);
  return draft_.TypeOf(id) == type ? id : Zero(run_, type).id();
}

Id Translator::LocalVariableFor(Inst donor_variable) {
  const Inst initializer = globals_.InitializerFor(donor_variable);
  const Id id = initializer ? run_.FreshId() : 0;
  Map(donor_variable, id);
  if (initializer) {
    draft_.Edit().InsertAfter(draft_.function().entry().label(),
                              {Op::OpVariable,
                               globals_.TypeFor(donor_variable.type()).id(),
                               id,
                               {Literal(spv::StorageClass::Function), initializer.id()}});
  }
  return id;
}

void Translator::Translate(Inst donor_inst) {
  // These are declared when first used.
  if (donor_inst.Is(Op::OpVariable, Op::OpUndef)) return;
  if (IsWorthTrying(donor_inst) && MayHold(donor_inst)) {
    NewInst inst = Rewritten(donor_inst);
    if (IsWellTyped(run_.context(), inst, draft_.definitions()) &&
        (!is_livesafe_ || MakeTotal(inst))) {
      Map(donor_inst, Append(inst).id());
      return;
    }
  }
  StandIn(donor_inst);
}

void Translator::TranslateCall(Inst donor_call, Function callee) {
  if (!callee || (is_livesafe_ && !run_.context().facts().IsLivesafe(callee))) {
    return StandIn(donor_call);
  }
  NewInst call = {Op::OpFunctionCall, callee.definition().type_id(), run_.FreshId(), {callee.id()}};
  SmallVector<Inst> arguments;
  for (uint32_t i = at::OpFunctionCall::kArgument0; i < donor_call.word_count(); ++i) {
    // The callee has no parameter for it.
    if (!globals_.TypeFor(donor_call.operand(i).type())) continue;
    arguments.push_back(draft_.def(ValueFor(donor_call.operand(i))));
    call.AddIds({arguments.back().id()});
  }
  if (!IsWellTyped(run_.context(), call, draft_.definitions()) ||
      (is_livesafe_ && !PointToDistinctLocals(run_.module(), arguments))) {
    return StandIn(donor_call);
  }
  Append(call);
  if (globals_.TypeFor(donor_call.type()).id() == call.type) Map(donor_call, call.result);
}

NewInst Translator::Rewritten(Inst donor_inst) {
  NewInst inst = donor_inst.Copy();
  if (inst.type) {
    inst.type = globals_.TypeFor(donor_inst.type()).id();
    if (inst.type == 0) return {Op::OpNop};
    inst.result = run_.FreshId();
  }
  if (donor_inst.Is(Op::OpLoad)) inst.operands.assign(1, inst.operands.front());
  if (donor_inst.Is(Op::OpStore)) {
    inst.operands.erase(inst.operands.begin() + at::OpStore::kMemoryAccess, inst.operands.end());
  }
  if (donor_inst.Is(Op::OpCopyLogical)) inst.opcode = Op::OpCopyObject;
  for (uint32_t i = 0; i < inst.operands.size(); ++i) {
    if (!donor_inst.IsIdWord(i)) continue;
    const Inst operand = donor_inst.operand(i);
    inst.operands[i] = operand.IsConstant() && MustBeFixed(donor_inst, i)
                           ? globals_.ConstantFor(operand).id()
                           : ValueFor(operand);
    if (inst.operands[i].value == 0) return {Op::OpNop};
  }
  FitToShortArrays(inst);
  return inst;
}

void Translator::FitToShortArrays(NewInst& inst) {
  SmallVector<Operand>& operands = inst.operands;
  const Type result = run_.module().type(inst.type);
  if (inst.opcode == Op::OpCompositeConstruct && operands.size() > result.component_count()) {
    operands.erase(operands.begin() + result.component_count(), operands.end());
  }
  if (inst.opcode == Op::OpCompositeExtract || inst.opcode == Op::OpCompositeInsert) {
    Type type = run_.module().type(0);
    for (Operand& operand : operands) {
      if (operand.kind == WordKind::kId) {
        type = draft_.TypeOf(operand.value);
      } else if (type.component_count() > 0) {
        type = type.component(operand.value %= type.component_count());
      }
    }
  }
  if (inst.opcode == Op::OpAccessChain || inst.opcode == Op::OpInBoundsAccessChain) {
    Type type = draft_.TypeOf(operands.front().value).pointee();
    for (uint32_t i = at::OpAccessChain::kIndexes; i < operands.size() && type.is_composite();
         ++i) {
      const Inst index = draft_.def(operands[i].value);
      const uint32_t part = index.ConstantBits() % type.component_count();
      if (part != index.ConstantBits()) operands[i] = Splat(run_, index.type(), part).id();
      type = type.component(part);
    }
  }
}

bool Translator::MakeTotal(NewInst& inst) {
  const Module& module = run_.module();
  if (IsTotal(module, inst, draft_.definitions())) return true;
  inst.opcode = TotalRelative(inst.opcode);
  for (const OperandRange& range : SafeRanges(module, inst, draft_.definitions())) {
    Operand& operand = inst.operands[range.position];
    operand = PutInRange(operand.value, range);
  }
  return IsWellTyped(run_.context(), inst, draft_.definitions()) &&
         IsTotal(module, inst, draft_.definitions());
}

Id Translator::PutInRange(Id value, const OperandRange& range) {
  if (IsInRange(value, range, draft_.definitions())) return value;
  const Type type = draft_.TypeOf(value);
  const auto combine = [&](Op opcode, uint64_t bits) {
    if (const Inst constant = Splat(run_, type, bits)) {
      value = Append({opcode, type.id(), 0, {value, constant.id()}}).id();
    }
  };
  if (range.most != ~uint64_t{0}) combine(Op::OpBitwiseAnd, std::bit_floor(range.most + 1) - 1);
  if (range.excludes_zero) combine(Op::OpBitwiseOr, 1);
  return value;
}

void Translator::StandIn(Inst donor_inst) {
  if (!donor_inst.IsValue() || donor_inst.type().is_pointer()) return;
  const Type type = globals_.TypeFor(donor_inst.type());
  if (!type) return;
  // An operand keeps the flow of data going.
  Id source = 0;
  for (uint32_t i = 0; i < donor_inst.word_count() && source == 0; ++i) {
    const auto known = ids_.find(donor_inst.operand(i).id());
    if (known != ids_.end() && draft_.TypeOf(known->second) == type) source = known->second;
  }
  if (source == 0) {
    source =
        (!is_livesafe_ && run_.random().Coin() ? globals_.Undefined(type) : Zero(run_, type)).id();
  }
  if (source != 0) Map(donor_inst, Append({Op::OpCopyObject, type.id(), 0, {source}}).id());
}

}  // namespace morph
