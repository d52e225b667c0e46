// The built-in inputs that a variant may read though its original does not.

#ifndef CORE_RULES_BUILT_INS_H_
#define CORE_RULES_BUILT_INS_H_

#include <cstdint>

#include "absl/types/span.h"
#include "core/ir/module.h"

namespace morph {

// Reading one needs no capability or feature, and changes nothing in a pipeline.
struct FreeInput {
  static absl::Span<const FreeInput> All();
  // Null unless it is one.
  static const FreeInput* Of(uint32_t built_in);
  static const FreeInput* Of(Inst variable);

  bool Suits(Inst entry_point) const;

  spv::BuiltIn built_in;
  spv::ExecutionModel stage;
  // It holds so many 32-bit numbers.
  uint32_t count;
  bool is_float = false;
};

bool IsInInterface(Inst entry_point, Inst variable);

}  // namespace morph

#endif  // CORE_RULES_BUILT_INS_H_
