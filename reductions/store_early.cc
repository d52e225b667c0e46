// Stores a value in the output as soon as it is computed, in place of the last store there. If the
// value is wrong, all that stood between it and the output can go. Choices 0 and 1 return after the
// store, and choice 0 tries only the first value of each operation, so as to be quick.
//
//   %q = OpSDiv %int %x %y            %q = OpSDiv %int %x %y
//   ...                          =>   %bits = OpBitcast %uint %q
//   OpStore %out %much_later          OpStore %out %bits

#include <cstdint>
#include <ranges>
#include <set>
#include <utility>
#include <vector>

#include "core/analysis/pointers.h"
#include "reducer/outputs.h"
#include "reducer/reduction.h"

namespace morph {
namespace {

// Writes code before one instruction.
struct Writer {
  Id Add(NewInst inst) {
    inst.result = draft.FreshId();
    draft.InsertBefore(point, inst);
    return inst.result;
  }

  // An index that is not available here becomes 0.
  Id CopyOfPointer(Inst pointer) {
    if (!pointer.IsAccessChain()) return pointer.id();
    NewInst copy = pointer.Copy();
    copy.operands[at::OpAccessChain::kBase] =
        CopyOfPointer(pointer.operand(at::OpAccessChain::kBase));
    return Add(copy);
  }

  Id Convert(Id scalar, Type from, Type to) {
    if (from == to) return scalar;
    if (from.is_bool()) {
      // As a float, this is 2.
      const Id other = draft.Constant(to, {uint64_t{1} << (to.width() - 2)});
      return Add({Op::OpSelect, to.id(), 0, {scalar, other, draft.Constant(to)}});
    }
    // An integer's bits are often a subnormal float, which a driver may flush.
    const Op opcode = to.is_float() ? (from.is_int() ? Op::OpConvertSToF : Op::OpFConvert)
                      : from.width() == to.width() ? Op::OpBitcast
                      : from.is_int()              ? Op::OpSConvert
                                                   : Op::OpConvertFToS;
    return Add({opcode, to.id(), 0, {scalar}});
  }

  Id AsType(Inst value, Type type) {
    if (value.type() == type) return value.id();
    const Type from = value.type().scalar();
    const Id first = value.type() == from
                         ? value.id()
                         : Add({Op::OpCompositeExtract, from.id(), 0, {value.id(), Literal(0)}});
    const Id scalar = Convert(first, from, type.scalar());
    if (!type.is_vector()) return scalar;
    return Add({Op::OpCompositeConstruct, type.id(), 0,
                SmallVector<Operand>(type.component_count(), scalar)});
  }

  Draft& draft;
  Inst point;
};

void StoreEarly(Draft& draft, Inst value, Inst store, bool returns) {
  const Block block = value.block();
  Writer writer = {draft, value.next()};
  while (writer.point.Is(Op::OpPhi)) writer.point = writer.point.next();
  const Id object = writer.AsType(value, store.operand(0).type().pointee());
  const Id pointer = writer.CopyOfPointer(store.operand(0));
  draft.InsertBefore(writer.point, {Op::OpStore, 0, 0, {pointer, object}});
  draft.Remove(store);
  if (!returns) return;
  for (Inst rest = writer.point; rest != block.terminator(); rest = rest.next()) draft.Remove(rest);
  draft.Change(block.terminator()) = {Op::OpReturn};
}

void Find(Opportunities& found) {
  const Inst store = LastOutputWrite(found.module());
  if (!store) return;
  std::vector<Inst> values;
  std::set<std::pair<Op, uint32_t>> operations;
  for (Inst value : found.module().instructions()) {
    if (!value.block() || value == store || !value.type().scalar().is_scalar()) continue;
    // These only pass on what they are given.
    if (value.Is(Op::OpCompositeConstruct, Op::OpCopyObject, Op::OpUndef) ||
        (value.Is(Op::OpLoad) && IsReadOnly(value.operand(at::OpLoad::kPointer)))) {
      continue;
    }
    const uint32_t extended = value.Is(Op::OpExtInst) ? value.word(at::OpExtInst::kInstruction) : 0;
    if (operations.emplace(value.opcode(), extended).second || found.choice() != 0)
      values.push_back(value);
  }
  const bool returns = found.choice() != 2;
  // The earliest that is wrong leaves the least, so it is added last.
  for (Inst value : values | std::views::reverse) {
    found.Add(value, [=](Draft& draft) { StoreEarly(draft, value, store, returns); });
  }
}

const RegisterReduction kRegistered({
    .name = "store_early",
    .summary = "Stores an earlier value in the output, in place of what is computed from it",
    .turns = {36, 102, 126},
    .find = Find,
    .is_one_at_a_time = true,
});

}  // namespace
}  // namespace morph
