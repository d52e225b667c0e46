// Drops a case of a switch (choice 0), or makes the last case the default (choice 1).
//
//   OpSwitch %x %default 1 %one 2 %two   =>   OpSwitch %x %default 1 %one

#include "reducer/reduction.h"

namespace morph {
namespace {

void Find(Opportunities& found) {
  for (Inst inst : found.module().instructions()) {
    if (!inst.Is(Op::OpSwitch)) continue;
    // A literal is as wide as the selector.
    const uint32_t size = inst.operand(at::OpSwitch::kSelector).type().width() > 32 ? 3 : 2;
    const bool is_promoted = found.choice() == 1;
    for (uint32_t i = at::OpSwitch::kTarget; i < inst.word_count(); i += size) {
      if (is_promoted && i + size != inst.word_count()) continue;
      found.Add(inst, [=](Draft& draft) {
        draft.RemoveWords(inst, i, size);
        if (is_promoted)
          draft.Change(inst).operands[at::OpSwitch::kDefault] = inst.word(i + size - 1);
      });
    }
  }
}

const RegisterReduction kRegistered({
    .name = "drop_case",
    .summary = "Drops a case of a switch",
    .turns = {50, 110},
    .find = Find,
});

}  // namespace
}  // namespace morph
