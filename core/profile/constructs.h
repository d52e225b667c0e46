// The ways to use instructions that a profile can refuse, though it takes the instructions.

#ifndef CORE_PROFILE_CONSTRUCTS_H_
#define CORE_PROFILE_CONSTRUCTS_H_

#include <string_view>
#include <vector>

#include "absl/types/span.h"
#include "core/ir/module.h"

namespace morph {

struct Construct {
  static absl::Span<const Construct> All();

  // As Profile.refused_constructs has it.
  std::string_view name;
  // `shows_in` is asked only about instructions with these, and after every step of a variant.
  std::vector<Op> opcodes;
  bool (*shows_in)(Inst);
};

}  // namespace morph

#endif  // CORE_PROFILE_CONSTRUCTS_H_
