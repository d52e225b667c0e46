// Finds the choices between constants that control flow makes. A driver turns them into selections,
// and so they get the doubts of one.

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/semantics/selection.h"
#include "execution/interpreter/instructions/families.h"

namespace morph::interpreter {
namespace {

// All that the phi may be, that the variable may hold, or that the function may return.
std::vector<Inst> Alternatives(Inst user) {
  std::vector<Inst> alternatives;
  if (user.Is(Op::OpPhi)) {
    for (uint32_t i = 0; i < user.word_count(); i += 2) alternatives.push_back(user.operand(i));
  } else if (user.Is(Op::OpStore)) {
    for (Use use : user.operand(at::OpStore::kPointer).uses()) {
      if (use.user().Is(Op::OpStore)) {
        alternatives.push_back(use.user().operand(at::OpStore::kObject));
      }
    }
  } else {
    for (Block block : user.function().blocks()) {
      const Inst last = block.terminator();
      if (last.Is(Op::OpReturnValue)) alternatives.push_back(last.operand(0));
    }
  }
  return alternatives;
}

}  // namespace

Value AsChosen(Decoder& decoder, Inst user, Inst operand) {
  const Value value = decoder.ValueOf(operand);
  std::vector<Cell>& cells = decoder.program().registers;
  if (!operand.IsConstant() || !operand.type().scalar().is_number() ||
      std::none_of(&cells[value.slot], &cells[value.slot] + value.count,
                   [](const Cell& cell) { return cell.bits == 0; })) {
    return value;
  }
  const Value copy = decoder.Temporary(operand.type());
  std::copy_n(&cells[value.slot], value.count, &cells[copy.slot]);
  for (Inst alternative : Alternatives(user)) {
    if (!alternative.IsConstant() || alternative.type() != operand.type()) continue;
    const uint32_t other = decoder.program().values[alternative.id()].slot;
    for (uint32_t i = 0; other != 0 && i < value.count; ++i) {
      cells[copy.slot + i] = semantics::ChosenOver(cells[copy.slot + i], cells[other + i], value);
    }
  }
  return copy;
}

}  // namespace morph::interpreter
