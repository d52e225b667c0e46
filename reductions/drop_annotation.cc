// Drops a decoration, an execution mode, a capability or an extension. The validator refuses most
// of those that are needed, at no call of the test.

#include "reducer/reduction.h"

namespace morph {
namespace {

void Find(Opportunities& found) {
  for (Inst inst : found.module().instructions()) {
    // The validator would miss that an input is then fed by nothing.
    if (inst.Is(Op::OpDecorate) && inst.operand(at::OpDecorate::kTarget).IsVariable() &&
        inst.word(at::OpDecorate::kDecoration) == Literal(spv::Decoration::BuiltIn).value) {
      continue;
    }
    if (ClassOf(inst.opcode()) == OpcodeClass::kAnnotation ||
        inst.Is(Op::OpExecutionMode, Op::OpExecutionModeId, Op::OpCapability, Op::OpExtension)) {
      found.Add(inst, [=](Draft& draft) { draft.Remove(inst); });
    }
  }
}

const RegisterReduction kRegistered({
    .name = "drop_annotation",
    .summary = "Drops a decoration, an execution mode, a capability or an extension",
    .turns = {140},
    .find = Find,
});

}  // namespace
}  // namespace morph
