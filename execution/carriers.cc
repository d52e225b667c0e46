#include "execution/carriers.h"

#include <cstdint>
#include <vector>

namespace morph {
namespace {

Inst BaseOf(Inst pointer) {
  while (pointer.IsAccessChain()) pointer = pointer.operand(at::OpAccessChain::kBase);
  return pointer;
}

}  // namespace

void AddCarriers(Use use, std::vector<Inst>& carriers) {
  const Inst user = use.user();
  if (user.Is(Op::OpStore)) {
    const Inst variable = BaseOf(user.operand(at::OpStore::kPointer));
    if (use.position() == at::OpStore::kObject) carriers.push_back(variable);
  } else if (user.Is(Op::OpReturnValue)) {
    for (Inst call : user.function().Calls()) carriers.push_back(call);
  } else if (user.Is(Op::OpFunctionCall)) {
    const SmallVector<Inst> parameters =
        user.operand(at::OpFunctionCall::kFunction).function().Parameters();
    const uint32_t index = use.position() - at::OpFunctionCall::kArgument0;
    if (index < parameters.size()) carriers.push_back(parameters[index]);
  } else if ((user.IsAccessChain() && use.position() == at::OpAccessChain::kBase) ||
             user.Is(Op::OpLoad, Op::OpCopyObject, Op::OpCopyLogical, Op::OpBitcast, Op::OpPhi,
                     Op::OpSelect, Op::OpCompositeExtract, Op::OpCompositeInsert,
                     Op::OpCompositeConstruct, Op::OpVectorShuffle, Op::OpSampledImage,
                     Op::OpImage)) {
    carriers.push_back(user);
  }
}

}  // namespace morph
