// Stores a value in the output as soon as it is computed, in place of the last store there. If the
// value is wrong, all that stood between it and the output can go. Choices 0 and 1 return after the
// store, and choice 0 tries only the first value of each operation, so as to be quick. Choice 3
// tries those again on constant operands, with nothing else left of the entry point.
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

void StoreAt(Draft& draft, Inst point, Inst value, Inst store, bool returns) {
  const Block block = point.block();
  Writer writer = {draft, point};
  const Id object = writer.AsType(value, store.operand(0).type().pointee());
  const Id pointer = writer.CopyOfPointer(store.operand(0));
  draft.InsertBefore(writer.point, {Op::OpStore, 0, 0, {pointer, object}});
  draft.Remove(store);
  if (!returns) return;
  for (Inst rest = point; rest != block.terminator(); rest = rest.next()) {
    if (rest != value) draft.Remove(rest);
  }
  draft.Change(block.terminator()) = {Op::OpReturn};
}

void StoreEarly(Draft& draft, Inst value, Inst store, bool returns) {
  Inst point = value.next();
  while (point.Is(Op::OpPhi)) point = point.next();
  StoreAt(draft, point, value, store, returns);
}

void StoreAlone(Draft& draft, Inst value, Inst store) {
  // These differ, share a bit, have both signs, and are fit to divide and shift by.
  constexpr int kOperands[] = {-7, 3, 5};
  size_t count = 0;
  for (uint32_t i = 0; i < value.word_count(); ++i) {
    const Type type = value.operand(i).type();
    if (!type.scalar().is_number()) continue;
    const uint64_t bits = BitsOfNumber(type.scalar(), kOperands[count++ % std::size(kOperands)]);
    draft.Change(value).operands[i] = draft.Constant(type, {bits});
  }
  const Inst main = value.module().EntryPoints().front().operand(at::OpEntryPoint::kEntryPoint);
  const Inst top = main.function().entry().label().next();
  if (value != top) draft.MoveBefore(top, value);
  StoreAt(draft, value == top ? top.next() : top, value, store, /*returns=*/true);
}

void Find(Opportunities& found) {
  const Inst store = LastOutputWrite(found.module());
  const uint32_t choice = found.choice();
  if (!store || (choice == 3 && found.module().EntryPoints().empty())) return;
  std::vector<Inst> values;
  std::set<std::pair<Op, uint32_t>> operations;
  for (Inst value : found.module().instructions()) {
    if (!value.block() || value == store || !value.type().scalar().is_scalar()) continue;
    // These only pass on what they are given.
    if (value.Is(Op::OpCompositeConstruct, Op::OpCopyObject, Op::OpUndef) ||
        (value.Is(Op::OpLoad) && IsReadOnly(value.operand(at::OpLoad::kPointer)))) {
      continue;
    }
    if (choice == 3 && value.Is(Op::OpPhi, Op::OpLoad, Op::OpFunctionCall, Op::OpCompositeExtract))
      continue;
    const uint32_t extended = value.Is(Op::OpExtInst) ? value.word(at::OpExtInst::kInstruction) : 0;
    if (operations.emplace(value.opcode(), extended).second || choice == 1 || choice == 2)
      values.push_back(value);
  }

  // The earliest that is wrong leaves the least, so it is added last.
  for (Inst value : values | std::views::reverse) {
    found.Add(value, [=](Draft& draft) {
      choice == 3 ? StoreAlone(draft, value, store) : StoreEarly(draft, value, store, choice != 2);
    });
  }
}

const RegisterReduction kRegistered({
    .name = "store_early",
    .summary = "Stores an earlier value in the output, in place of what is computed from it",
    .turns = {36, 102, 126, 100},
    .find = Find,
    .is_one_at_a_time = true,
});

}  // namespace
}  // namespace morph
