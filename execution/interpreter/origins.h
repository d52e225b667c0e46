// Says which instruction made a value undefined or fragile.

#ifndef EXECUTION_INTERPRETER_ORIGINS_H_
#define EXECUTION_INTERPRETER_ORIGINS_H_

#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/ir/module.h"
#include "execution/interpreter/cell.h"

namespace morph::interpreter {

class Origins {
 public:
  // 0 once the numbers have run out.
  Origin Number(Inst inst);

  // Such as `a negative operand, at %9 = OpExtInst ... (lighting.frag:12)`.
  std::string Explain(const Cell& cell) const;

 private:
  std::vector<Inst> insts_;
  absl::flat_hash_map<std::pair<const Module*, uint32_t>, Origin> numbers_;
};

// Such as `%9 = OpLoad %6 %8 in block %5 of %4 "main" (lighting.frag:12)`.
std::string DescribeInstruction(Inst inst);

}  // namespace morph::interpreter

#endif  // EXECUTION_INTERPRETER_ORIGINS_H_
