#include "core/analysis/domains.h"

#include <algorithm>
#include <cstdint>

#include "core/analysis/constant_values.h"
#include "core/semantics/evaluate.h"

namespace morph {

using semantics::Domain;

SmallVector<Domain> DomainsAtRisk(const semantics::Row& row, Type result,
                                  absl::Span<const Inst> operands, Inst decorated) {
  SmallVector<Domain> domains = DomainsOf(row, result.module(), decorated);
  if (domains.empty() || std::ranges::none_of(operands, &Inst::IsFixedConstant)) return domains;
  SmallVector<semantics::Argument> arguments;
  // An operand of a function that is still being drafted has its type in the module.
  for (Inst operand : operands) {
    arguments.push_back({result.module().type(operand.type_id()), ScalarBitsOf(operand)});
  }
  const semantics::Evaluation evaluation(row, result, arguments, decorated);
  const auto is_inside = [&](const Domain& domain) { return evaluation.IsInside(domain); };
  domains.erase(std::remove_if(domains.begin(), domains.end(), is_inside), domains.end());
  return domains;
}

SmallVector<Domain> DomainsAtRisk(const semantics::Row& row, Inst inst) {
  if (row.domain.operands == 0 && inst.annotations().empty()) return {};
  SmallVector<Inst> operands;
  for (uint32_t i = semantics::FirstOperand(inst.opcode()); i < inst.word_count(); ++i) {
    if (inst.IsIdWord(i)) operands.push_back(inst.operand(i));
  }
  return DomainsAtRisk(row, inst.type(), operands, inst);
}

}  // namespace morph
