#include "testing/pretend_faults.h"

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

#include "core/analysis/constant_values.h"
#include "core/semantics/opcode.h"
#include "testing/reference.h"

namespace morph {
namespace {

struct Fault {
  std::string_view name;
  semantics::Opcode right;
  semantics::Opcode wrong;
  bool (*strikes)(Inst) = [](Inst) { return true; };
};

bool HasNegativeDivisor(Inst inst) {
  return std::ranges::any_of(ScalarBitsOf(inst.operand(at::OpSDiv::kOperand2)), [&](uint64_t bits) {
    return bits >> (inst.type().scalar().width() - 1) != 0;
  });
}

const Fault kFaults[] = {
    {"SDiv by a negative constant as UDiv", Op::OpSDiv, Op::OpUDiv, HasNegativeDivisor},
    {"ShiftRightArithmetic as logical", Op::OpShiftRightArithmetic, Op::OpShiftRightLogical},
    {"BitFieldSExtract as unsigned", Op::OpBitFieldSExtract, Op::OpBitFieldUExtract},
    {"FUnordLessThanEqual as strict", Op::OpFUnordLessThanEqual, Op::OpFUnordLessThan},
    {"Ceil as Floor", GLSLstd450Ceil, GLSLstd450Floor},
};

std::vector<Id> VictimsOf(const Fault& fault, const Module& module) {
  std::vector<Id> victims;
  for (Inst inst : module.instructions()) {
    if (inst.block() && semantics::Opcode::Of(inst) == fault.right && fault.strikes(inst))
      victims.push_back(inst.id());
  }
  return victims;
}

}  // namespace

void CountExposures(const Context& original, const Reference& reference, const FuzzOptions& options,
                    Exposures& exposures) {
  Context variant = original;
  Fuzz(variant, options);
  for (const Fault& fault : kFaults) {
    if (!VictimsOf(fault, original.module()).empty()) continue;
    Exposure& exposure = exposures[fault.name];
    ++exposure.variants;
    const std::vector<Id> victims = VictimsOf(fault, variant.module());
    if (victims.empty()) continue;
    ++exposure.containing;
    Context compiled = variant;
    for (Id id : victims) {
      const Inst victim = compiled.module().def(id);
      NewInst wrong = victim.Copy();
      wrong.opcode = fault.wrong.core;
      if (wrong.opcode == Op::OpExtInst)
        wrong.operands[at::OpExtInst::kInstruction] = Literal(fault.wrong.function);
      compiled.Edit().Replace(victim, wrong);
    }
    exposure.exposing += !CheckAgrees(reference, compiled.module()).ok();
  }
}

}  // namespace morph
