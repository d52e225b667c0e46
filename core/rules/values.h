// Rules about values that many transformations share.

#ifndef CORE_RULES_VALUES_H_
#define CORE_RULES_VALUES_H_

#include <cstddef>
#include <cstdint>

#include "absl/types/span.h"
#include "core/context.h"
#include "core/facts/synonyms.h"
#include "core/ir/module.h"
#include "core/verdict.h"

namespace morph {

// A value can unless it is irrelevant, decorated, possibly undefined, an OpSampledImage or a null
// pointer.
bool CanHaveSynonyms(const Context& context, Inst value);

// Records that they are equal, if both can have synonyms.
void RecordSynonym(Context& context, const Data& a, const Data& b);

// What, besides availability, stands in the way of a new use of the value at `point`.
Verdict CheckNewUse(const Context& context, Inst value, Inst point);

// The same for a use that does not depend on a place: an initialiser or a constant's constituent.
Verdict CheckNewUse(Inst value);

// That the operand may be replaced, and the value may stand there. Types are the caller's to check.
Verdict CheckReplacement(const Context& context, Use use, Inst replacement);

// That `point` is an instruction before which an ordinary one may go.
Verdict CheckInsertionPoint(Inst point);

enum class Relevance { kRelevant, kIrrelevant, kEither };

// The first constant of that shape and relevance.
Inst FindConstant(const Context& context, const NewInst& shape, Relevance relevance);

// The first relevant scalar with these bits, or the first relevant vector of exactly that scalar.
Inst FindSplat(const Context& context, Type type, uint64_t bits);

// The first true or false that is not irrelevant.
Inst FindBool(const Context& context, bool value);

// Whether it holds each number below `size` once, and nothing else.
bool IsPermutation(absl::Span<const uint32_t> order, size_t size);

}  // namespace morph

#endif  // CORE_RULES_VALUES_H_
