// Finds types and constants by what they say.

#ifndef CORE_ANALYSIS_DECLARATIONS_H_
#define CORE_ANALYSIS_DECLARATIONS_H_

#include <cstdint>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "core/ir/editor.h"
#include "core/ir/module.h"

namespace morph {

// An OpConstant, OpConstantTrue or OpConstantFalse of a scalar type, with no result id. The bits
// are cut to the type's width.
NewInst ScalarConstantOf(Type type, uint64_t bits);

// The bits of 1 in a scalar type.
uint64_t BitsOfOne(Type type);

class Declarations final : public EditListener {
 public:
  explicit Declarations(const Module& module);

  // Those with this opcode, type and operands, in layout order.
  SmallVector<Inst> FindAll(const Module& module, const NewInst& shape) const;
  // The first of them that fits. Long sequences leave hundreds of equal constants.
  Inst FindFirst(const Module& module, const NewInst& shape,
                 absl::FunctionRef<bool(Inst)> fits) const;
  // The first such type.
  Type FindType(const Module& module, const NewInst& shape) const;

  void OnAdded(Inst inst) override;
  void OnRemoving(Inst inst) override;
  void OnChanging(Inst inst) override { OnRemoving(inst); }
  void OnChanged(Inst inst) override { OnAdded(inst); }

 private:
  // From a hash of the shape to instruction indices, in layout order.
  absl::flat_hash_map<uint64_t, absl::InlinedVector<uint32_t, 4>> buckets_;
};

}  // namespace morph

#endif  // CORE_ANALYSIS_DECLARATIONS_H_
