// Gives a load's uses a value that was stored earlier in the same variable, at whatever index: the
// latest (choice 0), or the one before (choice 1).
//
//   OpStore %p %x
//   %y = OpLoad %uint %q   =>   (%y is %x, if %p and %q lead into one variable)

#include <map>
#include <utility>
#include <vector>

#include "core/analysis/pointers.h"
#include "reducer/reduction.h"

namespace morph {
namespace {

void Find(Opportunities& found) {
  // By variable and type.
  std::map<std::pair<Id, Id>, std::vector<Id>> stored;
  for (Inst inst : found.module().instructions()) {
    if (inst.Is(Op::OpFunction)) stored.clear();
    if (!inst.Is(Op::OpLoad, Op::OpStore)) continue;
    const Inst value = inst.Is(Op::OpLoad) ? inst : inst.operand(at::OpStore::kObject);
    std::vector<Id>& values = stored[{RootOf(inst.operand(0)).id(), value.type_id()}];
    if (inst.Is(Op::OpStore)) {
      values.push_back(value.id());
    } else if (found.choice() < values.size()) {
      const Id earlier = values.rbegin()[found.choice()];
      found.Add(inst, [=](Draft& draft) { draft.Forward(inst, earlier); });
    }
  }
}

const RegisterReduction kRegistered({
    .name = "forward_store",
    .summary = "Replaces a load with a value that was stored before",
    .turns = {46, 116},
    .find = Find,
});

}  // namespace
}  // namespace morph
