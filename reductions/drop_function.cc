// Drops an entry point (choice 0), or every call of a function (choice 1). The sweep then takes the
// function, and a call's uses get a zero. Choice 2 gives an entry point's place to another
// function.

#include "reducer/reduction.h"

namespace morph {
namespace {

void FindEntryPoints(Opportunities& found) {
  for (Inst entry_point : found.module().EntryPoints()) {
    found.Add(entry_point, [=](Draft& draft) { draft.Remove(entry_point); });
  }
}

void FindSuccessors(Opportunities& found) {
  if (found.module().EntryPoints().size() != 1) return;
  const Inst main = found.module().EntryPoints().front().operand(at::OpEntryPoint::kEntryPoint);
  for (Function function : found.module().Functions()) {
    if (function.definition() == main || function.type() != main.function().type()) continue;
    found.Add(function.definition(), [=](Draft& draft) {
      for (Use use : main.annotations())
        draft.Change(use.user()).operands[use.position()] = function.id();
    });
  }
}

void Find(Opportunities& found) {
  if (found.choice() == 2) return FindSuccessors(found);
  if (found.choice() == 0) return FindEntryPoints(found);
  for (Function function : found.module().Functions()) {
    if (function.Calls().empty()) continue;
    found.Add(function.definition(), [=](Draft& draft) {
      for (Inst call : function.Calls()) draft.Remove(call);
    });
  }
}

const RegisterReduction kRegistered({
    .name = "drop_function",
    .summary = "Drops an entry point, or a function with its calls",
    .turns = {14, 22, 109},
    .find = Find,
});

}  // namespace
}  // namespace morph
