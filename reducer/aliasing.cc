#include "reducer/aliasing.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "core/analysis/pointers.h"
#include "core/ir/decorations.h"

namespace morph {
namespace {

using Ids = absl::flat_hash_set<Id>;

bool AreAliased(Inst a, Inst b) {
  return HasDecoration(a, spv::Decoration::Aliased) && HasDecoration(b, spv::Decoration::Aliased);
}

bool IsWritablePointer(Inst value) { return value.type().is_pointer() && !IsReadOnly(value); }

bool IsNamedInCode(Inst variable) {
  for (Use use : variable.uses()) {
    if (use.user().block()) return true;
  }
  return false;
}

bool SharesBindingUndeclared(const Module& module) {
  absl::flat_hash_map<std::pair<std::optional<uint32_t>, uint32_t>, Inst> firsts;
  for (Inst variable : module.globals()) {
    if (!variable.IsVariable() || !IsWritablePointer(variable) || !IsNamedInCode(variable))
      continue;
    const std::optional<uint32_t> binding = FindDecoration(variable, spv::Decoration::Binding);
    if (!binding) continue;
    const auto [first, is_new] = firsts.try_emplace(
        {FindDecoration(variable, spv::Decoration::DescriptorSet), *binding}, variable);
    if (!is_new && !AreAliased(first->second, variable)) return true;
  }
  return false;
}

// Adds the variables that the pointer may lead into, through any calls, and the parameters between.
void AddRoots(Inst pointer, Ids& roots) {
  const Inst root = RootOf(pointer);
  if (!roots.insert(root.id()).second || !root.Is(Op::OpFunctionParameter)) return;
  const SmallVector<Inst> parameters = root.function().Parameters();
  const auto index =
      static_cast<uint32_t>(std::ranges::find(parameters, root) - parameters.begin());
  for (Use use : root.module().def(root.function().id()).uses()) {
    if (use.user().Is(Op::OpFunctionCall)) {
      AddRoots(use.user().operand(at::OpFunctionCall::kArgument0 + index), roots);
    }
  }
}

void AddFunctionAndCallers(Function function, Ids& functions) {
  if (!function || !functions.insert(function.id()).second) return;
  for (Use use : function.entry().label().module().def(function.id()).uses()) {
    if (use.user().Is(Op::OpFunctionCall)) AddFunctionAndCallers(use.user().function(), functions);
  }
}

bool IsNamedDuring(Function callee, Inst global) {
  Ids functions;
  for (Use use : global.uses()) AddFunctionAndCallers(use.user().block().function(), functions);
  return functions.contains(callee.id());
}

bool PassesAliasesUndeclared(Inst call) {
  const Function callee = call.operand(at::OpFunctionCall::kFunction).function();
  std::vector<std::pair<Inst, Ids>> earlier;
  uint32_t position = at::OpFunctionCall::kArgument0;
  for (Inst parameter : callee.Parameters()) {
    const Inst argument = call.operand(position++);
    if (!IsWritablePointer(argument)) continue;
    Ids roots;
    AddRoots(argument, roots);
    for (Id id : roots) {
      const Inst root = call.module().def(id);
      if (!root.function() && !AreAliased(root, parameter) && IsNamedDuring(callee, root)) {
        return true;
      }
      for (const auto& [other, other_roots] : earlier) {
        if (other_roots.contains(id) && !AreAliased(other, parameter)) return true;
      }
    }
    earlier.emplace_back(parameter, std::move(roots));
  }
  return false;
}

}  // namespace

bool MayAliasUndeclared(const Module& module) {
  for (Inst inst : module.instructions()) {
    if (inst.Is(Op::OpFunctionCall) && PassesAliasesUndeclared(inst)) return true;
  }
  return SharesBindingUndeclared(module);
}

}  // namespace morph
