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

void Collect(Inst target, std::optional<uint32_t> member, bool follow_groups,
             SmallVector<Decoration>& found) {
  for (Use use : target.annotations()) {
    const Inst inst = use.user();
    if (use.position() != at::OpDecorate::kTarget) {
      if (!follow_groups) continue;
      const Inst group = inst.operand(at::OpGroupDecorate::kDecorationGroup);
      if (inst.Is(Op::OpGroupDecorate)) Collect(group, std::nullopt, false, found);
      if (inst.Is(Op::OpGroupMemberDecorate)) {
        Collect(group, inst.word(use.position() + 1), false, found);
      }
    } else if (inst.Is(Op::OpDecorate, Op::OpDecorateId, Op::OpDecorateString)) {
      found.push_back(Read(inst, at::OpDecorate::kDecoration, member));
    } else if (inst.Is(Op::OpMemberDecorate, Op::OpMemberDecorateString,
                       Op::OpMemberDecorateIdEXT)) {
      found.push_back(
          Read(inst, at::OpMemberDecorate::kDecoration, inst.word(at::OpMemberDecorate::kMember)));
    }
  }
}

}  // namespace

SmallVector<Decoration> DecorationsOf(Inst target) {
  SmallVector<Decoration> found;
  Collect(target, std::nullopt, true, found);
  return found;
}

std::optional<uint32_t> FindDecoration(Inst target, spv::Decoration kind,
                                       std::optional<uint32_t> member) {
  if (target.annotations().empty()) return std::nullopt;
  for (const Decoration& decoration : DecorationsOf(target)) {
    if (decoration.kind == kind && decoration.member == member) return decoration.argument;
  }
  return std::nullopt;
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
