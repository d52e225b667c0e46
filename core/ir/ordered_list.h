#ifndef CORE_IR_ORDERED_LIST_H_
#define CORE_IR_ORDERED_LIST_H_

#include <cstdint>
#include <vector>

namespace morph {

// A linked list of small integers that says in constant time which of two comes first. Inserting
// takes amortised logarithmic time. Node 0 closes the ring: it is before the first and after the
// last.
class OrderedList {
 public:
  uint32_t next(uint32_t node) const { return nodes_[node].next; }
  uint32_t previous(uint32_t node) const { return nodes_[node].previous; }
  bool IsBefore(uint32_t a, uint32_t b) const { return nodes_[a].label < nodes_[b].label; }

  // Makes room for the nodes below the bound.
  void Reserve(uint32_t bound) {
    if (bound > nodes_.size()) nodes_.resize(bound);
  }
  void InsertAfter(uint32_t anchor, uint32_t node);
  void Append(uint32_t node) { InsertAfter(previous(0), node); }
  void Remove(uint32_t node);

 private:
  struct Node {
    uint64_t label = 0;
    uint32_t previous = 0;
    uint32_t next = 0;
  };

  uint64_t Distance(uint32_t from, uint32_t to) const;
  void MakeRoomAfter(uint32_t anchor);

  std::vector<Node> nodes_{1};
};

}  // namespace morph

#endif  // CORE_IR_ORDERED_LIST_H_
