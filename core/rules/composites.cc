#include "core/rules/composites.h"

#include <cstdint>

#include "absl/types/span.h"
#include "core/context.h"
#include "core/ir/module.h"
#include "core/rules/values.h"
#include "core/verdict.h"

namespace morph {

Verdict CheckPart(const Context& context, Inst composite, absl::Span<const uint32_t> indices,
                  Inst point) {
  const Type type = composite.type();
  return CheckInsertionPoint(point)
      .Require(composite, "the composite is missing")
      .Require(type.is_composite(), "the composite is not of a composite type")
      .Require(type.component_count() > 0, "the composite is empty, or of unknown length")
      .Require(!indices.empty() && indices.size() <= kMaxIndices && type.ComponentAt(indices),
               "the indices do not fit the composite's type")
      .Require(context.IsAvailable(composite, point), "the composite is not available there")
      .Vouch(context.TraitsOf(type).is_data(), "that type may not be taken apart")
      .And(CheckNewUse(context, composite, point));
}

Verdict CheckComponentType(const Context& context, Type type) {
  const Traits traits = context.TraitsOf(type);
  return Verdict()
      .Require(!traits.Has(Traits::kNotData),
               "a component type is missing, void or a function type")
      .Vouch(traits.is_data() && !traits.Has(Traits::kBlock | Traits::kBuiltIn),
             "that type may not be a component")
      .Vouch(traits.depth + 1 < kMaxStructNesting, "the nesting is too deep");
}

bool FillsComponents(Type type, absl::Span<const Id> values) {
  constexpr uint32_t kWordsBeforeOperands = 3;
  if (values.size() != type.component_count() ||
      values.size() + kWordsBeforeOperands > kMaxInstructionWords ||
      (values.empty() && !type.is_struct())) {
    return false;
  }
  for (uint32_t i = 0; i < values.size(); ++i) {
    if (type.module().value(values[i]).type() != type.component(i)) return false;
  }
  return true;
}

}  // namespace morph
