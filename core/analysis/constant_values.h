// What constants hold, however they are spelt. A specialization constant holds nothing known.

#ifndef CORE_ANALYSIS_CONSTANT_VALUES_H_
#define CORE_ANALYSIS_CONSTANT_VALUES_H_

#include <cstdint>

#include "absl/types/span.h"
#include "core/ir/module.h"

namespace morph {

// The low bits that a scalar of that type has.
uint64_t CutToWidth(uint64_t bits, Type scalar);

// The bits of a number that is stored in these words, low word first.
uint64_t BitsOfWords(absl::Span<const uint32_t> words, Type scalar);

// The bits of a scalar constant, or of each component of a vector constant. Empty if any is
// unknown.
SmallVector<uint64_t> ScalarBitsOf(Inst constant);

// Whether every bit of it is 0, to any depth. It gives up on a huge constant, as does the next.
bool IsZeroConstant(Inst constant);

// Whether two constants of one shape hold the same bits.
bool AreEqualConstants(Inst a, Inst b);

// The bits of a float's positive infinity, which are those of its exponent.
uint64_t BitsOfInfinity(Type scalar);
// False for an infinity or a NaN.
bool IsFinite(uint64_t bits, Type scalar);

// Whether the bits are those of a float that no implementation may flush or mishandle: not a
// denormal, an infinity or a NaN.
bool IsOrdinaryFloat(uint64_t bits, Type scalar);

}  // namespace morph

#endif  // CORE_ANALYSIS_CONSTANT_VALUES_H_
