// Replaces a value with one of the same type that it is computed from. Each choice takes the next
// nearest, and constants come last.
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

void Find(Opportunities& found) {
  for (Inst value : found.module().instructions()) {
    if (!value.block() || !value.IsValue() || value.uses().empty()) continue;
    const std::vector<Inst> sources = SourcesOf(value);
    if (found.choice() >= sources.size()) continue;
    const Id source = sources[found.choice()].id();
    found.Add(value, [=](Draft& draft) { draft.Forward(value, source); });
  }
}

const RegisterReduction kRegistered({
    .name = "forward_operand",
    .summary = "Replaces a value with one that it is computed from",
    .turns = {48, 104, 124},
    .find = Find,
});

}  // namespace
}  // namespace morph
