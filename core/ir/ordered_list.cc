#include "core/ir/ordered_list.h"

#include <algorithm>
#include <cstdint>
#include <limits>

namespace morph {
namespace {

// No label grows by more than this at once, so the end of the range is never reached.
constexpr uint64_t kWidestGap = uint64_t{1} << 32;

}  // namespace

void OrderedList::InsertAfter(uint32_t anchor, uint32_t node) {
  if (node >= nodes_.size()) nodes_.resize(node + 1 + node / 4);
  const uint32_t follower = next(anchor);
  if (Distance(anchor, follower) < 2) MakeRoomAfter(anchor);
  const uint64_t gap = std::min(Distance(anchor, follower) / 2, kWidestGap);
  nodes_[node] = {nodes_[anchor].label + gap, anchor, follower};
  nodes_[anchor].next = node;
  nodes_[follower].previous = node;
}

void OrderedList::Remove(uint32_t node) {
  nodes_[previous(node)].next = next(node);
  nodes_[next(node)].previous = previous(node);
}

uint64_t OrderedList::Distance(uint32_t from, uint32_t to) const {
  return (to == 0 ? std::numeric_limits<uint64_t>::max() : nodes_[to].label) - nodes_[from].label;
}

// Spreads out the shortest run of N nodes that spans more than N squared labels.
void OrderedList::MakeRoomAfter(uint32_t anchor) {
  uint64_t count = 1;
  uint32_t end = next(anchor);
  for (; end != 0 && Distance(anchor, end) <= count * count; end = next(end)) ++count;
  const uint64_t gap = std::min(Distance(anchor, end) / count, kWidestGap);
  for (uint32_t node = next(anchor); node != end; node = next(node)) {
    nodes_[node].label = nodes_[previous(node)].label + gap;
  }
}

}  // namespace morph
