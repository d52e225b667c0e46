// Names and decorations, whether given directly or through a decoration group.

#ifndef CORE_IR_DECORATIONS_H_
#define CORE_IR_DECORATIONS_H_

#include <cstdint>
#include <optional>
#include <string>

#include "core/ir/module.h"

namespace morph {

struct Decoration {
  spv::Decoration kind;
  // The struct member that it is on, if any.
  std::optional<uint32_t> member;
  // Its first argument, or 0.
  uint32_t argument;
};

// Those of the target and, for a struct type, of its members.
SmallVector<Decoration> DecorationsOf(Inst target);

inline bool IsDecorated(Inst target) {
  return !target.annotations().empty() && !DecorationsOf(target).empty();
}

// The first argument (0 if it takes none) of a decoration on the target itself, or on a member.
std::optional<uint32_t> FindDecoration(Inst target, spv::Decoration kind,
                                       std::optional<uint32_t> member = std::nullopt);

inline bool HasDecoration(Inst target, spv::Decoration kind) {
  return FindDecoration(target, kind).has_value();
}

// Empty if it has no OpName, or the member has no OpMemberName.
std::string NameOf(Inst target, std::optional<uint32_t> member = std::nullopt);

}  // namespace morph

#endif  // CORE_IR_DECORATIONS_H_
