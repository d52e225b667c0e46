// Choice 0 replaces a vector, a matrix, an array or a struct of one member with its component
// throughout. Choice 1 cuts a vector or an array down to two components.
//
//   %Block = OpTypeStruct %array_of_uint                  %Block = OpTypeStruct %uint
//   %p = OpAccessChain %ptr %buffer %uint_0 %i       =>   %p = OpAccessChain %ptr %buffer %uint_0

#include <map>
#include <vector>

#include "reducer/indexing.h"
#include "reducer/reduction.h"

namespace morph {
namespace {

constexpr uint32_t kShortLength = 2;

// One that loses its only index is left with its operand, or with what it inserts.
void DropIndex(Draft& draft, const Index& index) {
  const Inst user = index.user;
  const bool inserts = user.Is(Op::OpCompositeInsert, Op::OpVectorInsertDynamic);
  if (user.word_count() > (inserts ? 3 : 2) ||
      user.Is(Op::OpPtrAccessChain, Op::OpInBoundsPtrAccessChain)) {
    return draft.RemoveWords(user, index.position);
  }
  draft.Forward(user, user.word(user.Is(Op::OpVectorInsertDynamic) ? 1 : 0));
}

// Only a matrix, or an array of them, may have these, though the validator lets them pass.
void DropMatrixLayouts(Draft& draft, Type matrix) {
  using spv::Decoration;
  for (Inst inst : matrix.module().instructions()) {
    if (!inst.Is(Op::OpMemberDecorate)) continue;
    const auto kind = static_cast<Decoration>(inst.word(at::OpMemberDecorate::kDecoration));
    Type member = inst.operand(0).AsType().component(inst.word(at::OpMemberDecorate::kMember));
    while (member.Is(Op::OpTypeArray, Op::OpTypeRuntimeArray)) member = member.operand(0).AsType();
    if (member.id() == matrix.id() && (kind == Decoration::RowMajor || kind == Decoration::ColMajor ||
                                       kind == Decoration::MatrixStride)) {
      draft.Remove(inst);
    }
  }
}

void Unwrap(Draft& draft, Type type, const std::vector<Index>& indices) {
  if (type.Is(Op::OpTypeMatrix)) DropMatrixLayouts(draft, type);
  for (const Index& index : indices) DropIndex(draft, index);
  const uint64_t picked = indices.empty() ? 0 : indices.back().value();
  for (Inst construction : ConstructionsOf(type)) {
    draft.Forward(construction, construction.word(picked < construction.word_count() ? picked : 0));
  }
  for (Use use : type.uses()) {
    const Inst user = use.user();
    if (use.position() != Use::kResultType) continue;
    if (user.Is(Op::OpVectorShuffle)) draft.Forward(user, user.word(0));
    if (user.Is(Op::OpVectorTimesScalar)) draft.Change(user).opcode = Op::OpFMul;
    if (user.Is(Op::OpMatrixTimesScalar)) draft.Change(user).opcode = Op::OpVectorTimesScalar;
    for (Use next : user.uses()) {
      if (next.user().Is(Op::OpDot)) draft.Change(next.user()).opcode = Op::OpFMul;
      if (next.user().Is(Op::OpAny, Op::OpAll)) draft.Forward(next.user(), user.id());
    }
  }
  draft.Forward(type, type.component(0).id());
}

void Shorten(Draft& draft, Type type, const std::vector<Index>& indices) {
  draft.Change(type).operands[at::OpTypeArray::kLength].value =
      type.Is(Op::OpTypeArray) ? draft.UintConstant(kShortLength) : kShortLength;
  for (Inst construction : ConstructionsOf(type)) {
    draft.RemoveWords(construction, kShortLength, type.component_count() - kShortLength);
  }
  for (const Index& index : indices) {
    if (index.value() < kShortLength) continue;
    const Inst constant = index.user.operand(index.position);
    draft.Change(index.user).operands[index.position].value =
        constant ? draft.Constant(constant.type()) : 0;
  }
}

void Find(Opportunities& found) {
  std::map<Id, std::vector<Index>> by_type = IndicesByType(found.module());
  for (Inst global : found.module().globals()) {
    const Type type = global.AsType();
    const std::vector<Index>& indices = by_type[type.id()];
    if (!type.component(0) || (type.is_struct() && type.component_count() != 1)) continue;
    if (found.choice() == 0) {
      found.Add(type, [=](Draft& draft) { Unwrap(draft, type, indices); });
    } else if (type.component_count() > kShortLength) {
      found.Add(type, [=](Draft& draft) { Shorten(draft, type, indices); });
    }
  }
}

const RegisterReduction kRegistered({
    .name = "narrow_type",
    .summary = "Replaces a composite type with its component, or shortens it",
    .turns = {132, 154},
    .find = Find,
});

}  // namespace
}  // namespace morph
