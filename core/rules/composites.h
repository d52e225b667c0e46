// Rules about putting composites together and taking them apart.

#ifndef CORE_RULES_COMPOSITES_H_
#define CORE_RULES_COMPOSITES_H_

#include <cstdint>

#include "absl/types/span.h"
#include "core/context.h"
#include "core/ir/module.h"
#include "core/verdict.h"

namespace morph {

// That the composite can be used before `point`, and that the indices lead to a part of it.
Verdict CheckPart(const Context& context, Inst composite, absl::Span<const uint32_t> indices,
                  Inst point);

// That an array or a struct may hold the type.
Verdict CheckComponentType(const Context& context, Type type);

// Whether there is one value for each component of the type, of that component's type.
bool FillsComponents(Type type, absl::Span<const Id> values);

}  // namespace morph

#endif  // CORE_RULES_COMPOSITES_H_
