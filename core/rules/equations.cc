#include "core/rules/equations.h"

#include "core/context.h"
#include "core/ir/module.h"
#include "core/rules/values.h"

namespace morph {

bool CanBeInEquations(const Context& context, Inst value) {
  return CanHaveSynonyms(context, value) && context.definedness().IsDefined(value);
}

}  // namespace morph
