// A module as a plain list of instructions. Unlike a Module it need not be valid, so a candidate
// has this form between its edits and its repair.

#ifndef REDUCER_LISTING_H_
#define REDUCER_LISTING_H_

#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "core/ir/module.h"

namespace morph {

using Listing = std::vector<NewInst>;

Listing ListingOf(const Module& module);

// Calls `visit` on its type and on each id operand, but not on its result.
template <typename Instruction, typename Visit>
void ForEachUsedId(Instruction& inst, Visit visit) {
  if (inst.type != 0) visit(inst.type);
  for (auto& operand : inst.operands) {
    if (operand.kind == WordKind::kId) visit(operand.value);
  }
}

// Whether it only says something of its first operand, as a name or a decoration does.
bool IsAnnotation(Op opcode);

// Whether an instruction in a function does more than give its result.
bool HasEffect(Op opcode, bool has_value);

// Its opcode, type and operands, which two declarations of the same thing share.
std::vector<uint32_t> ContentsKey(const NewInst& inst);

// Numbers the ids from 1 as they first appear, as an assembler numbers names.
Listing Renumbered(Listing listing);

// `header` is that of the module it came from. Its bound is raised if it is too low.
std::vector<uint32_t> WordsOf(const Listing& listing, absl::Span<const uint32_t> header,
                              Id least_bound);

}  // namespace morph

#endif  // REDUCER_LISTING_H_
