// Replaces a value with one of the same type that it is computed from. Choices 0 to 2 take the
// nearest three, with constants last. Choice 3 takes one that it is used with, as a fault at a
// boundary needs equal operands.
//
//   %sum = OpIAdd %uint %x %y   =>   (%sum is %x)

#include <algorithm>
#include <vector>

#include "reducer/reduction.h"

namespace morph {
namespace {

std::vector<Inst> SourcesOf(Inst value) {
  constexpr size_t kMostVisited = 24;
  std::vector<Inst> visited = {value};
  for (size_t next = 0; next < visited.size() && visited.size() < kMostVisited; ++next) {
    const Inst user = visited[next];
    // Past a phi, a value may come from the one that it would replace.
    if (!user.block() || (next != 0 && user.Is(Op::OpPhi))) continue;
    for (uint32_t i = 0; i < user.word_count(); ++i) {
      const Inst operand = user.operand(i);
      if (operand.IsValue() && std::ranges::count(visited, operand) == 0)
        visited.push_back(operand);
    }
  }
  std::erase_if(visited,
                [&](Inst source) { return source == value || source.type() != value.type(); });
  std::ranges::stable_partition(visited, [](Inst source) { return !source.IsConstant(); });
  return visited;
}

std::vector<Inst> SiblingsOf(Inst value) {
  std::vector<Inst> siblings;
  const Inst user = (*value.uses().begin()).user();
  for (uint32_t i = 0; i < user.word_count(); ++i) {
    const Inst other = user.operand(i);
    if (other != value && other.type() == value.type()) siblings.push_back(other);
  }
  return siblings;
}

void Find(Opportunities& found) {
  for (Inst value : found.module().instructions()) {
    if (!value.block() || !value.IsValue() || value.uses().empty()) continue;
    const std::vector<Inst> sources = found.choice() < 3 ? SourcesOf(value) : SiblingsOf(value);
    const uint32_t rank = found.choice() % 3;
    if (rank >= sources.size()) continue;
    const Id source = sources[rank].id();
    found.Add(value, [=](Draft& draft) { draft.Forward(value, source); });
  }
}

const RegisterReduction kRegistered({
    .name = "forward_operand",
    .summary = "Replaces a value with one that it is computed from",
    .turns = {48, 104, 124, 106},
    .find = Find,
});

}  // namespace
}  // namespace morph
