#include "core/io/module_limits.h"

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "core/ir/grammar.h"

namespace morph {
namespace {

constexpr size_t kMostBytes = 64 << 20;
constexpr uint32_t kMostDepth = 1024;

// The longest chain of links from one id to another. Cycles, and what follows them, do not count.
class Chains {
 public:
  void Link(Id from, Id to) {
    nodes_[from].next.push_back(to);
    ++nodes_[to].unvisited_links;
  }

  uint32_t Longest() {
    std::vector<Node*> ready;
    for (auto& [id, node] : nodes_) {
      if (node.unvisited_links == 0) ready.push_back(&node);
    }
    uint32_t longest = 0;
    while (!ready.empty()) {
      const Node& node = *ready.back();
      ready.pop_back();
      longest = std::max(longest, node.length);
      for (Id id : node.next) {
        Node& next = nodes_.at(id);
        next.length = std::max(next.length, node.length + 1);
        if (--next.unvisited_links == 0) ready.push_back(&next);
      }
    }
    return longest;
  }

 private:
  struct Node {
    absl::InlinedVector<Id, 4> next;
    uint32_t unvisited_links = 0;
    uint32_t length = 0;
  };

  absl::flat_hash_map<Id, Node> nodes_;
};

absl::Status Beyond(std::string_view what, uint64_t limit, std::string_view unit = "") {
  return absl::ResourceExhaustedError(absl::StrCat(what, " than the limit of ", limit, unit));
}

}  // namespace

absl::Status CheckModuleLimits(absl::Span<const uint32_t> words) {
  constexpr size_t kHeaderWords = 5, kIdBound = 3;
  if (words.size() * sizeof(uint32_t) > kMostBytes) {
    return Beyond("it is larger", kMostBytes >> 20, " MiB for a module");
  }
  if (words[kIdBound] > kMaxIdBound) return Beyond("its id bound is higher", kMaxIdBound);

  Chains types, calls, pointers;
  absl::flat_hash_set<Id> pointer_types;
  Id function = 0;
  for (words.remove_prefix(kHeaderWords); !words.empty() && words[0] >> spv::WordCountShift != 0;) {
    const absl::Span<const uint32_t> inst = words.subspan(0, words[0] >> spv::WordCountShift);
    words.remove_prefix(inst.size());
    if (inst.size() < 3) continue;
    switch (static_cast<Op>(inst[0] & spv::OpCodeMask)) {
      case Op::OpTypeStruct:
        for (Id member : inst.subspan(2)) types.Link(member, inst[1]);
        break;
      case Op::OpTypeArray:
      case Op::OpTypeRuntimeArray:
        types.Link(inst[2], inst[1]);
        break;
      case Op::OpTypePointer:
        pointer_types.insert(inst[1]);
        break;
      case Op::OpFunction:
        function = inst[2];
        break;
      case Op::OpFunctionCall:
        if (inst.size() > 3) calls.Link(function, inst[3]);
        break;
      case Op::OpAccessChain:
      case Op::OpInBoundsAccessChain:
      case Op::OpCopyObject:
        if (inst.size() > 3 && pointer_types.contains(inst[1])) pointers.Link(inst[3], inst[2]);
        break;
      default:
        break;
    }
  }
  if (types.Longest() > kMostDepth) return Beyond("its types nest deeper", kMostDepth);
  if (calls.Longest() > kMostDepth) return Beyond("its calls nest deeper", kMostDepth);
  if (pointers.Longest() > kMostDepth)
    return Beyond("its chains of pointers are longer", kMostDepth);
  return absl::OkStatus();
}

}  // namespace morph
