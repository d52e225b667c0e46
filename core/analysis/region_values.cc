#include "core/analysis/region_values.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/analysis/regions.h"
#include "core/ir/module.h"

namespace morph {

bool IsInBody(const Region& region, Inst inst) {
  return region.Contains(inst.block()) && inst != region.exit().terminator();
}

std::vector<Inst> InputsOf(const Region& region) {
  std::vector<Inst> inputs;
  for (Inst inst : region.Instructions()) {
    for (uint32_t i = 0; i < inst.word_count(); ++i) {
      const Inst operand = inst.operand(i);
      const bool is_from_outside =
          operand.block() && !operand.Is(Op::OpLabel) && !region.Contains(operand.block());
      if (operand.Is(Op::OpFunctionParameter) || (is_from_outside && IsInBody(region, inst))) {
        inputs.push_back(operand);
      }
    }
  }
  std::ranges::sort(inputs, [](Inst a, Inst b) { return a.IsBefore(b); });
  inputs.erase(std::unique(inputs.begin(), inputs.end()), inputs.end());
  return inputs;
}

std::vector<Inst> OutputsOf(const Region& region) {
  std::vector<Inst> outputs = region.Instructions();
  std::erase_if(outputs, [&](Inst inst) {
    for (Use use : inst.uses()) {
      if (!IsInBody(region, use.user())) return false;
    }
    return true;
  });
  return outputs;
}

}  // namespace morph
