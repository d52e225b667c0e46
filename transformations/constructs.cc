#include "transformations/constructs.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace morph {

Walk::Walk(const ControlFlow& flow, Inst construct, Block first) {
  constexpr size_t kMostBlocks = 64;
  if (!construct || !flow.IsInConstruct(first, construct)) return;
  blocks = {first};
  for (size_t i = 0; i < blocks.size(); ++i) {
    SmallVector<Block> next = blocks[i].Successors();
    const Inst merge = blocks[i].merge();
    for (uint32_t word = 0; word < merge.word_count(); ++word) {
      if (merge.IsIdWord(word)) next.push_back(merge.operand(word).block());
    }
    for (Block block : next) {
      if (Contains(block) || std::ranges::count(exits, block) != 0) continue;
      if (flow.IsInConstruct(block, construct)) {
        blocks.push_back(block);
      } else {
        exits.push_back(block);
      }
    }
    if (blocks.size() > kMostBlocks) blocks.clear();
  }
  std::ranges::sort(blocks, [](Block a, Block b) { return a.label().IsBefore(b.label()); });
}

}  // namespace morph
