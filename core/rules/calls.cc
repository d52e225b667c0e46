#include "core/rules/calls.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "core/analysis/effects.h"
#include "core/context.h"
#include "core/ir/decorations.h"
#include "core/ir/module.h"
#include "core/rules/built_ins.h"
#include "core/rules/variables.h"
#include "core/verdict.h"

namespace morph {
namespace {

using spv::StorageClass;

Chain<Inst> CodeOf(Function function) { return {function.definition().next(), function.end()}; }

// The function and all that it calls, to any depth.
SmallVector<Function> FunctionsReachedFrom(Function function) {
  SmallVector<Function> reached = {function};
  absl::flat_hash_set<uint32_t> seen = {function.index()};
  for (size_t i = 0; i < reached.size(); ++i) {
    for (Inst inst : CodeOf(reached[i])) {
      if (!inst.Is(Op::OpFunctionCall)) continue;
      const Function callee = inst.operand(at::OpFunctionCall::kFunction).function();
      if (seen.insert(callee.index()).second) reached.push_back(callee);
    }
  }
  return reached;
}

// In order of first use.
SmallVector<Inst> GlobalVariablesUsedBy(absl::Span<const Function> functions) {
  SmallVector<Inst> variables;
  absl::flat_hash_set<Id> seen;
  for (Function function : functions) {
    for (Inst inst : CodeOf(function)) {
      for (uint32_t i = 0; i < inst.word_count(); ++i) {
        const Inst operand = inst.operand(i);
        if (operand.IsVariable() && !operand.function() && seen.insert(operand.id()).second) {
          variables.push_back(operand);
        }
      }
    }
  }
  return variables;
}

SmallVector<Inst> EntryPointsNewTo(const Context& context, Function caller, Function callee) {
  const SmallVector<Inst> reaching = context.calls().EntryPointsReaching(callee);
  SmallVector<Inst> newcomers;
  for (Inst entry_point : context.calls().EntryPointsReaching(caller)) {
    if (std::ranges::count(reaching, entry_point) == 0) newcomers.push_back(entry_point);
  }
  return newcomers;
}

// A null entry point stands for whatever another module may link to this one.
Verdict CheckNewcomer(const Context& context, Inst entry_point, absl::Span<const Function> reached,
                      absl::Span<const Inst> variables) {
  bool suits_stage = true;
  for (Function function : reached) {
    // What an imported function does is not known.
    suits_stage &= !!function.entry();
    for (Inst inst : CodeOf(function)) suits_stage &= StageAllows(entry_point, inst);
  }
  // Even a dead write to a part of an output may change the pipeline.
  const bool has_resources = std::ranges::all_of(variables, [&](Inst variable) {
    const StorageClass storage = variable.type().storage_class();
    return storage == StorageClass::Private ||
           (storage != StorageClass::Output && context.calls().IsUsedBy(entry_point, variable));
  });
  return Verdict()
      .Require(entry_point.word_count() + variables.size() < kMaxInstructionWords,
               "an entry point's interface is full")
      .Vouch(suits_stage, "a calling stage does not allow what the callee does")
      .Prove(suits_stage, "a calling stage may not allow what the callee does")
      .Vouch(has_resources, "an entry point may not use the callee's variables")
      .Prove(has_resources, "an entry point would use a resource that it did not use before");
}

}  // namespace

Verdict CheckArguments(const Context& context, Function callee, absl::Span<const Inst> arguments) {
  const Module& module = context.module();
  const SmallVector<Inst> parameters = callee.Parameters();
  const auto can_pass = [&](Inst argument) {
    const Type type = module.type(argument.type_id());
    const Traits traits = context.TraitsOf(type);
    if (!type.is_pointer()) return traits.is_data() || traits.flags == Traits::kOpaque;
    const StorageClass storage = type.storage_class();
    return argument.Is(Op::OpVariable, Op::OpFunctionParameter) &&
           (storage == StorageClass::Function || storage == StorageClass::Private ||
            storage == StorageClass::Workgroup || storage == StorageClass::UniformConstant);
  };
  const Type result = callee.definition().type();
  return Verdict()
      .Require(callee, "the callee is missing")
      .Require(!callee.IsEntryPoint(), "the callee is an entry point")
      .Require(std::ranges::equal(arguments, parameters, {}, &Inst::type_id, &Inst::type_id),
               "the arguments do not match the parameters")
      .Vouch(std::ranges::all_of(arguments, can_pass), "an argument may not be passed")
      .Vouch(result.is_void() || context.TraitsOf(result).is_data(),
             "the result may not be returned");
}

bool PointToDistinctLocals(const Module& module, absl::Span<const Inst> arguments) {
  return std::ranges::all_of(arguments, [&](Inst argument) {
    const Type type = module.type(argument.type_id());
    return !type.is_pointer() || (type.storage_class() == StorageClass::Function &&
                                  std::ranges::count(arguments, argument.id(), &Inst::id) == 1);
  });
}

spv::ExecutionModel StageOf(Inst entry_point) {
  if (!entry_point) return spv::ExecutionModel::Max;
  return static_cast<spv::ExecutionModel>(entry_point.word(
      entry_point.Is(Op::OpEntryPoint) ? at::OpEntryPoint::kExecutionModel
                                       : at::OpConditionalEntryPointINTEL::kExecutionModel));
}

Function FunctionOf(Inst entry_point) {
  return entry_point
      .operand(entry_point.Is(Op::OpEntryPoint) ? at::OpEntryPoint::kEntryPoint
                                                : at::OpConditionalEntryPointINTEL::kEntryPoint)
      .function();
}

bool StageAllows(Inst entry_point, Inst inst) {
  const spv::ExecutionModel stage = StageOf(entry_point);
  const bool is_fragment = stage == spv::ExecutionModel::Fragment;
  const bool is_compute = stage == spv::ExecutionModel::GLCompute;
  for (uint32_t i = 0; i < inst.word_count(); ++i) {
    const Inst operand = inst.operand(i);
    if (!is_compute && operand.IsConstant() && HasDecoration(operand, spv::Decoration::BuiltIn)) {
      return false;
    }
  }
  if (inst.Is(Op::OpFunctionParameter, Op::OpFunctionCall)) return true;
  if (inst.Is(Op::OpKill, Op::OpTerminateInvocation, Op::OpDemoteToHelperInvocation)) {
    return is_fragment;
  }
  const OpcodeClass kind = ClassOf(inst.opcode());
  // Ray tracing brings scopes of its own.
  const bool shares_memory = is_compute && !inst.module().Has(spv::Capability::RayTracingKHR);
  if (inst.Is(Op::OpControlBarrier, Op::OpMemoryBarrier)) return shares_memory;
  const Effects effects = EffectsOf(inst);
  if (effects.is_opaque) return false;
  if (kind == OpcodeClass::kAtomic) return shares_memory;
  if (kind == OpcodeClass::kDerivative || kind == OpcodeClass::kImage) return is_fragment;
  return !effects.is_convergent;
}

Verdict CheckLiveArgument(const Context& context, Inst argument, Inst point) {
  const Definedness& definedness = context.definedness();
  if (argument.type().is_pointer()) {
    return Verdict()
        .Prove(context.facts().HasIrrelevantPointee(argument),
               "an argument's pointee is not known to be irrelevant")
        .Prove(definedness.LevelOfRead(context.flow(), argument, point) !=
                   Definedness::Level::kUndefined,
               "an argument's pointee may be undefined");
  }
  return Verdict()
      .Prove(definedness.IsDefined(argument), "an argument may be undefined")
      // Once inlined, the two uses in a clamp could be given different values.
      .Prove(!context.facts().IsIrrelevant(argument), "an argument is irrelevant");
}

Verdict CheckNewCall(const Context& context, Inst point, Function callee) {
  const Function caller = point.function();
  const bool is_dead = context.IsDead(point);
  Verdict verdict =
      Verdict()
          .Require(!RunsUnder(context, caller, [&](Function one) { return one == callee; }),
                   "the call would recurse")
          .Prove(is_dead || context.facts().IsLivesafe(callee),
                 "the block is not known to be dead, nor the callee to be livesafe");
  SmallVector<Inst> newcomers = EntryPointsNewTo(context, caller, callee);
  if (context.module().Has(spv::Capability::Linkage)) newcomers.push_back(context.module().none());
  if (verdict.is_inapplicable() || (is_dead && newcomers.empty())) return verdict;

  const SmallVector<Function> reached = FunctionsReachedFrom(callee);
  const SmallVector<Inst> variables = GlobalVariablesUsedBy(reached);
  for (Inst entry_point : newcomers) {
    verdict = verdict.And(CheckNewcomer(context, entry_point, reached, variables));
  }
  if (is_dead) return verdict;
  // Later steps may have given a livesafe function a Private variable that carries a real value,
  // and inlined it. A new call could then come between the store and the load.
  const auto is_harmless = [&](Inst variable) {
    return variable.type().storage_class() != StorageClass::Private ||
           context.facts().HasIrrelevantPointee(variable);
  };
  return verdict
      .Prove(std::ranges::all_of(variables, is_harmless), "the callee uses a relevant global")
      .Prove(variables.empty() || !RunsUnderAPromiseOfPurity(context, caller),
             "a Pure or Const function would use a global");
}

void ExtendInterfacesForCall(Context& context, Function caller, Function callee) {
  if (context.module().version() < Version(1, 4)) return;
  for (Inst entry_point : EntryPointsNewTo(context, caller, callee)) {
    for (Inst variable : GlobalVariablesUsedBy(FunctionsReachedFrom(callee))) {
      if (!IsInInterface(entry_point, variable)) {
        context.Edit().AppendOperands(entry_point, {variable.id()});
      }
    }
  }
}

}  // namespace morph
