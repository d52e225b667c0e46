// - %a = OpVariable ...
// + %b = OpVariable ...
//   ...
// - %b = OpVariable ...
// + %a = OpVariable ...

#include <utility>

#include "core/plugin.h"
#include "proto/memory.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationSwapFunctionVariables;

std::pair<Inst, Inst> InLayoutOrder(const Module& module, const Message& step) {
  const Inst a = module.value(step.result_id1());
  const Inst b = module.value(step.result_id2());
  return a && b && b.IsBefore(a) ? std::pair(b, a) : std::pair(a, b);
}

// Debug information may lie among the variables, and mention them.
bool IsUsedBefore(Inst variable, Inst place) {
  for (Use use : variable.uses()) {
    if (use.user().IsBefore(place)) return true;
  }
  return false;
}

Verdict Check(const Context& context, const Message& step) {
  const auto [first, second] = InLayoutOrder(context.module(), step);
  const Verdict verdict =
      Verdict()
          .Require(first.Is(Op::OpVariable) && second.Is(Op::OpVariable), "they are not variables")
          .Require(first.block() && first.block() == second.block(), "they are not of one function")
          .Require(first != second, "they are the same variable");
  if (verdict.is_inapplicable()) return verdict;
  return verdict.Require(!IsUsedBefore(first, second), "a variable would come after a use of it");
}

void Apply(Context& context, const Message& step) {
  const auto [first, second] = InLayoutOrder(context.module(), step);
  const Inst before_first = first.previous();
  Editor editor = context.Edit();
  editor.MoveAfter(second, first);
  editor.MoveAfter(before_first, second);
}

const RegisterTransformation kKind("Exchanges the places of two of a function's variables.", Check,
                                   Apply);

}  // namespace
}  // namespace morph
