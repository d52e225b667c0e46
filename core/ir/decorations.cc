#include "core/ir/decorations.h"

#include <cstdint>
#include <optional>
#include <string>

#include "absl/strings/escaping.h"
#include "core/ir/module.h"

namespace morph {
namespace {

Decoration Read(Inst inst, uint32_t position, std::optional<uint32_t> member) {
  return {static_cast<spv::Decoration>(inst.word(position)), member, inst.word(position + 1)};
}

template <typename Visit>
void ForEach(Inst target, std::optional<uint32_t> member, bool follow_groups, const Visit& visit) {
  for (Use use : target.annotations()) {
    const Inst inst = use.user();
    if (use.position() != at::OpDecorate::kTarget) {
      if (!follow_groups) continue;
      const Inst group = inst.operand(at::OpGroupDecorate::kDecorationGroup);
      if (inst.Is(Op::OpGroupDecorate)) ForEach(group, std::nullopt, false, visit);
      if (inst.Is(Op::OpGroupMemberDecorate)) {
        ForEach(group, inst.word(use.position() + 1), false, visit);
      }
    } else if (inst.Is(Op::OpDecorate, Op::OpDecorateId, Op::OpDecorateString)) {
      visit(Read(inst, at::OpDecorate::kDecoration, member));
    } else if (inst.Is(Op::OpMemberDecorate, Op::OpMemberDecorateString,
                       Op::OpMemberDecorateIdEXT)) {
      visit(
          Read(inst, at::OpMemberDecorate::kDecoration, inst.word(at::OpMemberDecorate::kMember)));
    }
  }
}

}  // namespace

SmallVector<Decoration> DecorationsOf(Inst target) {
  SmallVector<Decoration> found;
  ForEach(target, std::nullopt, true, [&](const Decoration& each) { found.push_back(each); });
  return found;
}

std::optional<uint32_t> FindDecoration(Inst target, spv::Decoration kind,
                                       std::optional<uint32_t> member) {
  if (target.annotations().empty()) return std::nullopt;
  std::optional<uint32_t> argument;
  ForEach(target, std::nullopt, true, [&](const Decoration& each) {
    if (!argument && each.kind == kind && each.member == member) argument = each.argument;
  });
  return argument;
}

// Names go into messages, so they are escaped as in C and stay on one line.
std::string NameOf(Inst target, std::optional<uint32_t> member) {
  for (Use use : target.annotations()) {
    const Inst inst = use.user();
    if (!member && inst.Is(Op::OpName)) {
      return absl::Utf8SafeCHexEscape(inst.StringAt(at::OpName::kName));
    }
    if (inst.Is(Op::OpMemberName) && member == inst.word(at::OpMemberName::kMember)) {
      return absl::Utf8SafeCHexEscape(inst.StringAt(at::OpMemberName::kName));
    }
  }
  return "";
}

}  // namespace morph
