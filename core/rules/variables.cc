#include "core/rules/variables.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/functional/function_ref.h"
#include "core/context.h"
#include "core/ir/module.h"
#include "core/rules/memory.h"
#include "core/verdict.h"

namespace morph {
namespace {

using spv::StorageClass;

Type PointerTypeOf(const Context& context, const ScratchVariable& variable) {
  return context.FindType(
      {Op::OpTypePointer, 0, 0, {Literal(variable.storage_class), variable.pointee.id()}});
}

bool PromisesToWriteNoGlobal(Function function) {
  constexpr auto kPromises =
      static_cast<uint32_t>(spv::FunctionControlMask::Pure | spv::FunctionControlMask::Const);
  return (function.definition().word(at::OpFunction::kFunctionControl) & kPromises) != 0;
}

}  // namespace

bool RunsUnder(const Context& context, Function function, absl::FunctionRef<bool(Function)> test) {
  absl::flat_hash_set<uint32_t> seen;
  for (std::vector<Function> pending = {function}; !pending.empty();) {
    const Function callee = pending.back();
    pending.pop_back();
    if (test(callee)) return true;
    for (Function caller : context.calls().Referrers(callee.definition())) {
      if (seen.insert(caller.index()).second) pending.push_back(caller);
    }
  }
  return false;
}

bool RunsUnderAPromiseOfPurity(const Context& context, Function function) {
  return RunsUnder(context, function, PromisesToWriteNoGlobal);
}

Verdict CheckRoomForVariable(const Context& context, StorageClass storage, Function function) {
  const Module& module = context.module();
  const auto most_variables_in = [&](Function scope) {
    return context.pools().Values(scope, ValueGroup::Pointers()).size();
  };
  if (storage == StorageClass::Function) {
    return Verdict()
        .Require(function.entry(), "the function is missing, or has no body")
        .Vouch(most_variables_in(function) < kMaxLocalVariables,
               "the function has too many variables");
  }
  const auto has_room = [](Inst entry_point) {
    return entry_point.word_count() + 2 <= kMaxInstructionWords;
  };
  return Verdict()
      .Require(storage != StorageClass::Private || !module.Has(spv::Capability::Kernel),
               "a kernel has no Private storage")
      .Require(most_variables_in(module.none().function()) < kMaxGlobalVariables &&
                   std::ranges::all_of(module.EntryPoints(), has_room),
               "the module has too many variables")
      .Vouch(!module.Has(spv::Capability::SpecConditionalINTEL),
             "a conditional entry point may be unable to list the variable");
}

Verdict CheckMayUseAGlobal(const Context& context, Function function) {
  const auto is_livesafe = [&](Function caller) { return context.facts().IsLivesafe(caller); };
  return Verdict()
      .Prove(!RunsUnderAPromiseOfPurity(context, function),
             "a Pure or Const function would write a global")
      // Once it is inlined, a call to it may be added between the copied store and load.
      .Prove(!RunsUnder(context, function, is_livesafe),
             "a livesafe function would write a global");
}

Verdict ScratchVariable::Check(const Context& context) const {
  const auto storage = static_cast<StorageClass>(storage_class);
  const Type type = PointerTypeOf(context, *this);
  return Verdict()
      .Require(storage == StorageClass::Function || storage == StorageClass::Private,
               "the storage class is neither Function nor Private")
      .And(CheckRoomForVariable(context, storage, function))
      .Require(type, "the variable's pointer type is missing")
      .And(CheckVariableType(context, type))
      .And(CheckInitializer(context.module().value(initializer), type))
      .And(storage == StorageClass::Private ? CheckMayUseAGlobal(context, function) : Verdict());
}

Inst ScratchVariable::Add(Context& context) const {
  const NewInst variable = {Op::OpVariable,
                            PointerTypeOf(context, *this).id(),
                            id,
                            {Literal(storage_class), initializer}};
  return static_cast<StorageClass>(storage_class) == StorageClass::Function
             ? context.Edit().InsertAfter(function.entry().label(), variable)
             : context.Edit().AddGlobal(variable);
}

}  // namespace morph
