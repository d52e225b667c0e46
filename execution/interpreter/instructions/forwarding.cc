// Finds the loads that need no copy. A third of unoptimised code loads a variable just before using
// the value.

#include <cstdint>

#include "core/semantics/table.h"
#include "execution/interpreter/instructions/families.h"

namespace morph::interpreter {
namespace {

using spv::StorageClass;

bool OnlyComputes(Inst inst) {
  return inst.Is(Op::OpCompositeExtract, Op::OpCompositeConstruct, Op::OpVectorShuffle) ||
         semantics::RowOf(semantics::Opcode::Of(inst)) != nullptr;
}

// An index that must be uniform is read again at the access.
bool ReadsItsIndicesOnce(Inst chain) {
  const Type pointer = RootOf(chain).type();
  const StorageClass storage = pointer.storage_class();
  return storage == StorageClass::Function || storage == StorageClass::Private ||
         storage == StorageClass::Workgroup ||
         (storage != StorageClass::PushConstant && pointer.pointee().is_struct());
}

bool ReadsAtOnce(Inst user) {
  return OnlyComputes(user) || user.Is(Op::OpStore, Op::OpBranchConditional, Op::OpReturnValue) ||
         (user.IsAccessChain() && ReadsItsIndicesOnce(user));
}

bool LeavesAlone(Inst inst, Inst variable) {
  if (!inst.Is(Op::OpStore)) {
    return OnlyComputes(inst) || inst.Is(Op::OpLoad) || inst.IsAccessChain() || inst.IsMerge();
  }
  const Inst root = RootOf(inst.operand(at::OpStore::kPointer));
  return root.Is(Op::OpVariable) && root != variable;
}

}  // namespace

bool CanReadInPlace(Inst load) {
  const Inst variable = load.operand(at::OpLoad::kPointer);
  // A traced run copies it for free, so it must be small.
  if (!load.type().scalar().is_scalar()) return false;
  constexpr uint32_t kFarthest = 16;
  uint32_t uses_left = 0;
  for (Use use : load.uses()) {
    if (++uses_left > kFarthest || !ReadsAtOnce(use.user())) return false;
  }
  Inst inst = load.next();
  for (uint32_t distance = 0; distance < kFarthest; ++distance, inst = inst.next()) {
    for (uint32_t i = 0; i < inst.word_count(); ++i) uses_left -= inst.operand(i) == load;
    if (uses_left == 0) return true;
    if (!LeavesAlone(inst, variable)) return false;
  }
  return false;
}

}  // namespace morph::interpreter
