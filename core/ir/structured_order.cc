#include "core/ir/structured_order.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace morph {

std::vector<Block> StructuredOrder(Function function) {
  std::vector<Block> order;
  std::vector<bool> is_seen(function.block_bound());
  std::vector<std::pair<Block, bool>> stack = {{function.entry(), false}};
  while (!stack.empty()) {
    const auto [block, is_finished] = stack.back();
    stack.pop_back();
    if (is_finished) order.push_back(block);
    if (is_finished || !block || is_seen[block.number()]) continue;
    is_seen[block.number()] = true;
    stack.emplace_back(block, true);
    for (Block successor : block.Successors()) stack.emplace_back(successor, false);
    if (block.is_loop_header()) {
      stack.emplace_back(block.merge().operand(at::OpLoopMerge::kContinueTarget).block(), false);
    }
    stack.emplace_back(block.merge().operand(at::OpLoopMerge::kMergeBlock).block(), false);
  }
  std::reverse(order.begin(), order.end());
  return order;
}

}  // namespace morph
