#include "core/analysis/placement.h"

#include "core/analysis/control_flow.h"
#include "core/ir/module.h"
#include "spirv/unified1/NonSemanticShaderDebugInfo100.h"

namespace morph {
namespace {

bool MustBeInEntryBlock(Inst inst) {
  return inst.IsVariable() || (inst.Is(Op::OpExtInst) && inst.IsDebugInfo() &&
                               inst.word(at::OpExtInst::kInstruction) ==
                                   NonSemanticShaderDebugInfo100DebugFunctionDefinition);
}

}  // namespace

Inst PhiOrVariableAt(Inst point) {
  while (point.IsDebugInfo()) point = point.next();
  return point.Is(Op::OpPhi) || point.IsVariable() ? point : point.module().none();
}

bool CanInsertBefore(Inst point) {
  return point.block() && !point.Is(Op::OpLabel) && !point.previous().IsMerge() &&
         !PhiOrVariableAt(point);
}

bool IsAvailable(const ControlFlow& flow, Inst value, Inst point) {
  if (!value.IsValue() || !point.block()) return false;
  if (!value.function()) return value.module().IsGlobal(value);
  if (!value.block()) return value.function() == point.function();
  if (value.Is(Op::OpSampledImage) && value.block() != point.block()) return false;
  return flow.StrictlyDominates(value, point);
}

bool IsTiedToItsBlock(Inst first) {
  for (Inst inst : Chain<Inst>(first, first.block().terminator().next())) {
    if (MustBeInEntryBlock(inst)) return true;
    for (uint32_t i = 0; i < inst.word_count(); ++i) {
      if (inst.operand(i).Is(Op::OpSampledImage) && inst.operand(i).IsBefore(first)) return true;
    }
  }
  return false;
}

}  // namespace morph
