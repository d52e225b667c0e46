// What the instructions that compare two numbers mean.

#ifndef CORE_ANALYSIS_COMPARISONS_H_
#define CORE_ANALYSIS_COMPARISONS_H_

#include <cstdint>

#include "absl/types/span.h"
#include "core/ir/module.h"

namespace morph {

struct Comparison {
  enum class Domain { kAnyInteger, kSigned, kUnsigned, kFloat };
  enum Outcome : uint32_t { kLess = 1, kEqual = 2, kGreater = 4, kUnordered = 8 };

  static absl::Span<const Comparison> All();
  // Null if the opcode is not a comparison.
  static const Comparison* Of(Op opcode);

  bool Takes(Type scalar) const {
    return domain == Domain::kFloat ? scalar.is_float() : scalar.is_int();
  }
  // The one that holds exactly when this does not, NaNs included.
  const Comparison& Inverse() const;
  // The result for two scalars with these bits, neither of which is a NaN.
  bool Holds(uint64_t a, uint64_t b, Type scalar) const;

  Op opcode;
  Domain domain;
  // Those for which it is true.
  uint32_t outcomes;
};

}  // namespace morph

#endif  // CORE_ANALYSIS_COMPARISONS_H_
