// What the steps on switches share.

#ifndef TRANSFORMATIONS_SWITCHES_SWITCH_PARTS_H_
#define TRANSFORMATIONS_SWITCHES_SWITCH_PARTS_H_

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/plugin.h"

namespace morph {

struct Switch {
  struct Case {
    uint64_t literal;
    Block target;
  };

  // Takes any block. `selector` is null unless it heads a structured switch in a shader.
  explicit Switch(Block header);

  bool HasLiteral(uint64_t literal) const {
    return std::ranges::count(cases, literal, &Case::literal) != 0;
  }
  bool HasCaseFor(Block target) const {
    return std::ranges::count(cases, target, &Case::target) != 0;
  }
  // Gives the header these cases.
  void Write(Context& context) const;

  Block header;
  Inst selector;
  Block default_target;
  std::vector<Case> cases;
};

// The merge block of a selection in a shader, or null.
Block JoinOf(Block header);

// The targets of a selection, and all that lies between them and its merge block.
struct Arms {
  Arms(const Context& context, Block header);

  // Nothing but the header enters an arm, so none falls into another.
  bool are_apart = false;
  // One of them breaks out of an enclosing switch, which a new switch here would prevent.
  bool leave_a_switch = false;
  std::vector<Block> blocks;
};

// An OpBranchConditional on whether a 32-bit integer equals a constant.
struct EqualityTest {
  // Takes any block. `value` is null unless it ends in such a test.
  EqualityTest(const Context& context, Block block);

  Inst value;
  uint64_t literal = 0;
  Block if_equal;
  Block otherwise;
};

// Renames a parent in the block's phis.
void ChangeParent(Context& context, Block block, Block from, Id to);

}  // namespace morph

#endif  // TRANSFORMATIONS_SWITCHES_SWITCH_PARTS_H_
