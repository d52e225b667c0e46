// Replaces a value with a constant, and the sweep takes what it was computed from. Choice 0 is what
// it held in the reference run, or else zero. Choice 1 is one, which will do as a divisor. Choice 2
// is negative and has many bits set, as a wrong result of sign or range needs. Choice 3 makes a
// load undefined, for a crash that needs only some value that the compiler cannot know.

#include <cstdint>
#include <vector>

#include "reducer/outputs.h"
#include "reducer/reduction.h"

namespace morph {
namespace {

void Find(Opportunities& found) {
  if (found.choice() == 2 && !LastOutputWrite(found.module())) return;
  for (Inst value : found.module().instructions()) {
    const bool is_open = value.block() || (value.IsConstant() && !value.IsFixedConstant());
    if (!is_open || !value.IsValue() || value.uses().empty() || !HasConstants(value.type()))
      continue;
    if (found.choice() == 3) {
      if (!value.Is(Op::OpLoad)) continue;
      found.Add(value, [=](Draft& draft) {
        draft.Forward(value, draft.Declare({Op::OpUndef, value.type_id()}));
      });
      continue;
    }
    const Type scalar = value.type().scalar();
    std::vector<uint64_t> bits;
    if (found.choice() == 0) {
      const absl::Span<const uint64_t> known = found.KnownValue(value);
      bits.assign(known.begin(), known.end());
      if (bits.empty()) bits = {0};
    } else if (found.choice() == 1 && scalar.is_scalar()) {
      bits = {BitsOfNumber(scalar, 1)};
    } else if (scalar.is_number()) {
      // Two operands of one instruction should differ.
      bits = {BitsOfNumber(scalar, -7 - 6 * static_cast<int>(value.id() % 16))};
    } else {
      continue;
    }
    found.Add(value,
              [=](Draft& draft) { draft.Forward(value, draft.Constant(value.type(), bits)); });
  }
}

const RegisterReduction kRegistered({
    .name = "replace_with_constant",
    .summary = "Replaces a value with a constant",
    .turns = {40, 120, 122, 128},
    .find = Find,
});

}  // namespace
}  // namespace morph
