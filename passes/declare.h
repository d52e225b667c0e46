// Finds types and constants, or declares them as recorded steps. Each gives a null view if the
// module cannot have the thing or the budget is spent, and a step that names a null view is simply
// refused.

#ifndef PASSES_DECLARE_H_
#define PASSES_DECLARE_H_

#include <cstdint>

#include "absl/types/span.h"
#include "core/engine/pass.h"
#include "core/ir/module.h"
#include "core/rules/values.h"

namespace morph {

Type BoolType(PassRun& run);
Type IntType(PassRun& run, uint32_t width, bool is_signed);
Type FloatType(PassRun& run, uint32_t width);
Type VectorType(PassRun& run, Type component, uint32_t count);
// The scalar, or a vector of it with as many lanes as `shape`.
Type ShapedLike(PassRun& run, Type shape, Type scalar);
Type MatrixType(PassRun& run, Type column, uint32_t count);
// These two never give a decorated type.
Type ArrayType(PassRun& run, Type element, uint32_t length);
Type StructType(PassRun& run, absl::Span<const Id> members);
Type PointerType(PassRun& run, spv::StorageClass storage, Type pointee);
// Another declaration of a struct or an array.
Type TwinType(PassRun& run, Type type);
Type FunctionType(PassRun& run, Type result, absl::Span<const Id> parameters);

// A scalar with these bits, or a composite with them in every scalar, to any depth.
Inst Splat(PassRun& run, Type type, uint64_t bits, Relevance relevance = Relevance::kRelevant);
inline Inst Zero(PassRun& run, Type type, Relevance relevance = Relevance::kRelevant) {
  return Splat(run, type, 0, relevance);
}
Inst CompositeConstant(PassRun& run, Type type, absl::Span<const Id> parts,
                       Relevance relevance = Relevance::kRelevant);
Inst BoolConstant(PassRun& run, bool value);
Inst UintConstant(PassRun& run, uint32_t value);

}  // namespace morph

#endif  // PASSES_DECLARE_H_
