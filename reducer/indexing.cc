#include "reducer/indexing.h"

#include <cstdint>
#include <map>
#include <vector>

namespace morph {

std::map<Id, std::vector<Index>> IndicesByType(const Module& module) {
  std::map<Id, std::vector<Index>> indices;
  const auto follow = [&](Inst user, Type type, uint32_t first) {
    for (Index index = {user, first}; type && index.position < user.word_count();
         ++index.position) {
      indices[type.id()].push_back(index);
      type = type.component(type.is_struct() ? index.value() : 0);
    }
  };
  for (Inst inst : module.instructions()) {
    if (inst.IsAccessChain() || inst.Is(Op::OpArrayLength)) {
      follow(inst, inst.operand(0).type().pointee(), 1);
    } else if (inst.Is(Op::OpPtrAccessChain, Op::OpInBoundsPtrAccessChain)) {
      follow(inst, inst.operand(0).type().pointee(), at::OpPtrAccessChain::kIndexes);
    } else if (inst.Is(Op::OpCompositeExtract, Op::OpVectorExtractDynamic)) {
      follow(inst, inst.operand(0).type(), 1);
    } else if (inst.Is(Op::OpCompositeInsert, Op::OpVectorInsertDynamic)) {
      follow(inst, inst.type(), at::OpCompositeInsert::kIndexes);
    }
  }
  return indices;
}

std::vector<Inst> ConstructionsOf(Type type) {
  std::vector<Inst> constructions;
  for (Use use : type.uses()) {
    if (use.position() == Use::kResultType &&
        use.user().Is(Op::OpCompositeConstruct, Op::OpConstantComposite,
                      Op::OpSpecConstantComposite)) {
      constructions.push_back(use.user());
    }
  }
  return constructions;
}

}  // namespace morph
