// Drops members of a struct that nothing indexes: all of them (choice 0), the first (choice 1) or
// the last (choice 2). The others keep their offsets, so the module still fits its buffers.

#include <algorithm>
#include <map>
#include <numeric>
#include <vector>

#include "reducer/indexing.h"
#include "reducer/reduction.h"

namespace morph {
namespace {

void Drop(Draft& draft, Type type, const std::vector<uint32_t>& dropped,
          const std::vector<Index>& indices) {
  const auto moved = [&](uint32_t member) -> uint32_t {
    return member - (std::ranges::lower_bound(dropped, member) - dropped.begin());
  };
  for (uint32_t member : dropped) {
    draft.RemoveWords(type, member);
    for (Inst construction : ConstructionsOf(type)) draft.RemoveWords(construction, member);
  }
  for (const Index& index : indices) {
    const uint32_t member = moved(index.value());
    const Inst constant = index.user.operand(index.position);
    draft.Change(index.user).operands[index.position].value =
        constant ? draft.Constant(constant.type(), {member}) : member;
  }
  for (Use use : type.annotations()) {
    const Inst annotation = use.user();
    if (!annotation.Is(Op::OpMemberDecorate, Op::OpMemberName, Op::OpMemberDecorateString))
      continue;
    const uint32_t member = annotation.word(at::OpMemberName::kMember);
    draft.Change(annotation).operands[at::OpMemberName::kMember].value = moved(member);
    if (std::ranges::binary_search(dropped, member)) draft.Remove(annotation);
  }
}

void Find(Opportunities& found) {
  std::map<Id, std::vector<Index>> by_type = IndicesByType(found.module());
  for (Inst global : found.module().globals()) {
    if (!global.Is(Op::OpTypeStruct)) continue;
    const std::vector<Index>& indices = by_type[global.id()];
    std::vector<uint32_t> unused(global.word_count());
    std::iota(unused.begin(), unused.end(), 0);
    for (const Index& index : indices) std::erase(unused, index.value());
    if (unused.empty()) continue;
    if (found.choice() != 0) unused = {found.choice() == 1 ? unused.front() : unused.back()};
    // Few compilers are meant to take an empty struct.
    if (unused.size() == global.word_count()) unused.erase(unused.begin());
    found.Add(global, [=](Draft& draft) { Drop(draft, global.AsType(), unused, indices); });
  }
}

const RegisterReduction kRegistered({
    .name = "drop_member",
    .summary = "Drops members of a struct",
    .turns = {130, 150, 152},
    .find = Find,
});

}  // namespace
}  // namespace morph
