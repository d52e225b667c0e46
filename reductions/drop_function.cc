// Drops an entry point (choice 0), or every call of a function (choice 1). The sweep then takes the
// function, and a call's uses get a zero.

#include "reducer/reduction.h"

namespace morph {
namespace {

void FindEntryPoints(Opportunities& found) {
  for (Inst entry_point : found.module().EntryPoints()) {
    found.Add(entry_point, [=](Draft& draft) { draft.Remove(entry_point); });
  }
}

void Find(Opportunities& found) {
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
    .turns = {14, 22},
    .find = Find,
});

}  // namespace
}  // namespace morph
