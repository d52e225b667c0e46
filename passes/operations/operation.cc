#include "passes/operations/operation.h"

#include <cstdint>

#include "absl/types/span.h"
#include "core/rules/instruction_types.h"
#include "core/rules/memory.h"
#include "passes/injection.h"
#include "passes/operations/edge_constants.h"

namespace morph {
namespace {

bool Accepts(const PassRun& run, const Source& source, Operands chosen, Inst value, Inst point) {
  const Context& context = run.context();
  if (!source.matches(chosen, value.type())) return false;
  if (value.type().is_pointer()) {
    return IsPlain(context, value.type().pointee()) &&
           CheckLoad(context, value, point).is_certain() &&
           context.definedness().LevelOfRead(context.flow(), value, point) !=
               Definedness::Level::kUndefined;
  }
  return IsInjectable(run, value, point) &&
         (!source.must_be_defined || context.IsDead(point) ||
          (context.definedness().IsDefined(value) && !context.facts().IsIrrelevant(value)));
}

Inst FindOrMake(PassRun& run, const Source& source, Operands chosen, Inst point) {
  const auto fits = [&](Inst value) {
    return !value.IsConstant() && Accepts(run, source, chosen, value, point);
  };
  const bool looks = chosen.empty() || run.random().Percent(70);
  if (const Inst value =
          looks ? PickValue(run, point, ValueGroup::Any(), fits) : run.module().none())
    return value;
  const Type type = source.make_type(run, chosen);
  if (!type) return PickValue(run, point, ValueGroup::Pointers(), fits);
  if (const Inst value =
          looks ? PickValue(run, point, ValueGroup::OfType(type), fits) : run.module().none())
    return value;
  return EdgeConstant(run, type);
}

}  // namespace

Injected InjectOperation(PassRun& run, absl::Span<const Operation> table, Inst point, Inst first) {
  Injected injected = {nullptr, run.module().none()};
  uint32_t total = 0;
  for (const Operation& operation : table) {
    if (first && !Accepts(run, operation.sources.front(), {}, first, point)) continue;
    total += operation.weight;
    if (run.random().Below(total) < operation.weight) injected.operation = &operation;
  }
  if (injected.operation == nullptr) return injected;
  SmallVector<Inst> operands;
  for (const Source& source : injected.operation->sources) {
    const Inst operand =
        first && operands.empty() ? first : FindOrMake(run, source, operands, point);
    if (!operand) return injected;
    operands.push_back(operand);
  }
  injected.result = injected.operation->build({run, point, *injected.operation, operands});
  return injected;
}

}  // namespace morph
