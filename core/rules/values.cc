#include "core/rules/values.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "core/analysis/operand_roles.h"
#include "core/analysis/placement.h"
#include "core/context.h"
#include "core/ir/decorations.h"
#include "core/ir/module.h"
#include "core/rules/built_ins.h"
#include "core/rules/calls.h"
#include "core/verdict.h"

namespace morph {
namespace {

Verdict CheckNewUseOfGlobal(const Context& context, Inst variable, Function function) {
  const CallGraph& calls = context.calls();
  if (calls.Refers(function, variable)) return {};
  const SmallVector<Inst> entry_points = calls.EntryPointsReaching(function);
  if (variable.type().storage_class() == spv::StorageClass::Private) {
    const auto lists_it = [&](Inst entry_point) { return IsInInterface(entry_point, variable); };
    return Verdict().Require(
        context.module().version() < Version(1, 4) || std::ranges::all_of(entry_points, lists_it),
        "an entry point's interface lacks the variable");
  }
  const FreeInput* input = FreeInput::Of(variable);
  const auto uses_it = [&](Inst entry_point) {
    return (input && input->Suits(entry_point) && IsInInterface(entry_point, variable)) ||
           calls.IsUsedBy(entry_point, variable);
  };
  const bool is_in_use = !entry_points.empty() && std::ranges::all_of(entry_points, uses_it);
  return Verdict()
      .Prove(is_in_use, "an entry point would use a resource that it did not use before")
      .Vouch(is_in_use, "an entry point may not use the variable");
}

bool IsWorkgroupSizeOfEveryEntryPoint(Inst value) {
  const auto is_compute = [](Inst entry_point) {
    return StageOf(entry_point) == spv::ExecutionModel::GLCompute;
  };
  return value.IsConstant() &&
         FindDecoration(value, spv::Decoration::BuiltIn) ==
             static_cast<uint32_t>(spv::BuiltIn::WorkgroupSize) &&
         std::ranges::all_of(value.module().EntryPoints(), is_compute);
}

}  // namespace

bool CanHaveSynonyms(const Context& context, Inst value) {
  const bool is_null_pointer =
      value.Is(Op::OpConstantNull) && context.TraitsOf(value.type()).Has(Traits::kPointer);
  return value.IsValue() && !value.Is(Op::OpSampledImage) && !is_null_pointer &&
         !context.facts().IsIrrelevant(value) &&
         context.definedness().Of(value) != Definedness::Level::kUndefined &&
         !context.TraitsOf(value.type()).Has(Traits::kRelaxedPrecision | Traits::kExotic) &&
         !IsDecorated(value);
}

void RecordSynonym(Context& context, const Data& a, const Data& b) {
  if (CanHaveSynonyms(context, a.object) && CanHaveSynonyms(context, b.object)) {
    context.facts().synonyms().Add(a, b);
  }
}

Verdict CheckNewUse(const Context& context, Inst value, Inst point) {
  if (value.IsVariable() && !value.function() && point.function()) {
    return CheckNewUseOfGlobal(context, value, point.function());
  }
  if (point.function() && IsWorkgroupSizeOfEveryEntryPoint(value)) return {};
  return CheckNewUse(value).Vouch(!value.Is(Op::OpSampledImage),
                                  "few instructions may use an OpSampledImage");
}

Verdict CheckNewUse(Inst value) {
  return Verdict()
      .Vouch(!HasDecoration(value, spv::Decoration::FPRoundingMode),
             "only a store may use a value with a rounding mode")
      .Vouch(!HasDecoration(value, spv::Decoration::BuiltIn),
             "not every stage may use the built-in");
}

Verdict CheckReplacement(const Context& context, Use use, Inst replacement) {
  const Role role = RoleOf(context.types(), use);
  const bool swaps_initializer = use.user().Is(Op::OpVariable) && replacement.IsConstant();
  return Verdict()
      .Require(use, "the described use is missing")
      .Require(role != Role::kFixed || swaps_initializer, "the operand cannot be replaced")
      .Require(context.IsAvailable(replacement, use.point()),
               "the replacement is missing, or not available there")
      .Vouch(role != Role::kUnknown, "the instruction does not take that replacement")
      .Prove(role != Role::kUnknown, "the operand may need to stay as it is")
      .And(CheckNewUse(context, replacement, use.point()));
}

Verdict CheckInsertionPoint(Inst point) {
  return Verdict()
      .Require(point, "the described instruction is missing")
      .Require(CanInsertBefore(point), "nothing can be inserted there");
}

Inst FindConstant(const Context& context, const NewInst& shape, Relevance relevance) {
  return context.declarations().FindFirst(context.module(), shape, [&](Inst constant) {
    return relevance == Relevance::kEither ||
           context.facts().IsIrrelevant(constant) == (relevance == Relevance::kIrrelevant);
  });
}

Inst FindSplat(const Context& context, Type type, uint64_t bits) {
  const Inst scalar =
      FindConstant(context, ScalarConstantOf(type.scalar(), bits), Relevance::kRelevant);
  if (!scalar || !type.is_vector()) return scalar;
  NewInst vector = {Op::OpConstantComposite, type.id()};
  vector.operands.assign(std::min(type.component_count(), kMaxInstructionWords), scalar.id());
  return FindConstant(context, vector, Relevance::kRelevant);
}

Inst FindBool(const Context& context, bool value) {
  return FindSplat(context, context.FindType({Op::OpTypeBool}), value);
}

bool IsPermutation(absl::Span<const uint32_t> order, size_t size) {
  std::vector<bool> is_taken(size);
  for (uint32_t index : order) {
    if (index >= size || is_taken[index]) return false;
    is_taken[index] = true;
  }
  return order.size() == size;
}

}  // namespace morph
