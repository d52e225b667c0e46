#include "passes/operations/known_chain.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "core/rules/raw_instructions.h"
#include "core/semantics/table.h"
#include "passes/equal_values.h"
#include "passes/operations/edge_constants.h"
#include "passes/operations/known_operations.h"
#include "passes/operations/sources.h"
#include "passes/unknowns.h"
#include "proto/operations.pb.h"
#include "transformations/known_values.h"
#include "transformations/operations/known.h"

namespace morph {
namespace {

using semantics::Opcode;

// A value that equals the constant, and that a compiler cannot fold, as far as that can be had.
// Only integers and single bools have opaque identities, so the rest is made from those.
Inst Hide(PassRun& run, Inst point, const Known& value) {
  const Type type = value.type;
  const Type scalar = type.scalar();
  if (scalar.is_int() || type.is_bool()) {
    const Inst copy = ComputeKnown(run, point, Op::OpCopyObject, type,
                                   {ConstantWithBits(run, type, value.bits())});
    if (copy) MakeOpaque(run, copy.use(at::OpCopyObject::kOperand));
    return copy;
  }
  const uint32_t width = scalar.is_bool() ? 32 : scalar.width();
  if (CanComputeWith(run.module(), Op::OpTypeInt, width)) {
    const Type integers = ShapedLike(run, type, IntType(run, width, false));
    const std::optional<Known> bits = Known::OfBits(integers, value.bits());
    const Inst hidden = bits ? Hide(run, point, *bits) : run.module().none();
    return scalar.is_bool()
               ? ComputeKnown(run, point, Op::OpINotEqual, type, {hidden, Zero(run, integers)})
               : ComputeKnown(run, point, Op::OpBitcast, type, {hidden});
  }
  const std::optional<Known> single =
      Known::OfOperation(Op::OpFConvert, ShapedLike(run, type, FloatType(run, 32)), {value});
  return single ? ComputeKnown(run, point, Op::OpFConvert, type, {Hide(run, point, *single)})
                : ConstantWithBits(run, type, value.bits());
}

// An operand. A new constant has no instruction until its operation is found to be exact, so that a
// failed draw takes no step.
struct Link {
  Known value;
  Inst inst;
  bool is_hidden = false;
};

struct Draft {
  Opcode opcode;
  Type type;
  std::vector<Link> operands = {};
};

class ChainBuilder {
 public:
  ChainBuilder(PassRun& run, Inst point)
      : run_(run), random_(run.random()), point_(point), has_glsl_(FindGlslImport(run.module())) {}

  Inst Build(Type type) {
    constexpr int kMostDraws = 40;
    uint32_t wanted = random_.Between(2, 4);
    // A chain that is all in the open tests constant folding.
    hides_ = random_.Percent(85);
    for (int draws = 0; draws < kMostDraws && wanted > 0 && !run_.is_over(); ++draws) {
      const std::optional<Link> last = previous_ ? links_.back() : NewConstant(type, 'T', 100);
      if (!last) continue;
      std::optional<Draft> draft = previous_ && random_.Percent(25) ? Inverse(*last) : Draw(*last);
      wanted -= draft && Add(*std::move(draft));
    }
    return previous_ ? links_.back().inst : run_.module().none();
  }

 private:
  // `letter` is as in OperationGroup::operands, and `whole` is T.
  Type TypeOf(char letter, Type whole) {
    switch (letter) {
      case 'T':
        return whole;
      case 's':
        return whole.scalar();
      case 'b':
        return ShapedLike(run_, whole, BoolType(run_));
      case 'n':
        return random_.Percent(70) ? whole : ShapedLike(run_, whole, IntType(run_, 32, false));
      default:
        return IntType(run_, 32, false);
    }
  }

  uint64_t DrawBits(Type scalar, char letter, Type whole) {
    const uint32_t width = whole.scalar().width();
    if (letter == 'i') return random_.Below(LaneCount(whole));
    if (letter == 'n') return random_.Percent(20) ? width - 1 : random_.Below(width);
    if (letter == 'f') return random_.Percent(75) ? random_.Below(17) : 8 * random_.Below(5);
    const uint64_t bits = EdgeBits(random_, scalar);
    return scalar.is_int() && random_.Percent(30) ? 0 - bits : bits;
  }

  std::optional<Link> NewConstant(Type whole, char letter, uint32_t chance_to_hide) {
    const Type type = TypeOf(letter, whole);
    if (!type) return std::nullopt;
    SmallVector<uint64_t> bits;
    while (bits.size() < LaneCount(type)) {
      const bool repeats = !bits.empty() && random_.Percent(60);
      bits.push_back(repeats ? bits.back() : DrawBits(type.scalar(), letter, whole));
    }
    const std::optional<Known> value = Known::OfBits(type, bits);
    if (!value) return std::nullopt;
    return Link{*value, run_.module().none(), hides_ && random_.Percent(chance_to_hide)};
  }

  // Rewrite rules fire on the same value twice, and on a constant that comes back.
  std::optional<Link> OtherOperand(Type whole, char letter, const Link& last) {
    if (letter == 'T' && last.value.type == whole && random_.Percent(12)) return last;
    if (letter == 'T' && !links_.empty() && random_.Percent(35)) {
      Link earlier = random_.Pick(links_);
      if (earlier.value.type == whole) return earlier;
    }
    return NewConstant(whole, letter, 15);
  }

  const OperationGroup& PickGroup(Type type) {
    const OperationGroup* chosen = &OperationGroups().front();
    uint32_t total = 0;
    for (const OperationGroup& group : OperationGroups()) {
      if (!group.takes(type)) continue;
      // Compilers merge two operations of one family.
      const bool repeats = previous_ && std::ranges::count(group.opcodes, previous_->opcode);
      const uint32_t weight = repeats ? 3 * group.weight : group.weight;
      total += weight;
      if (random_.Below(total) < weight) chosen = &group;
    }
    return *chosen;
  }

  // The opcode and not the type says whether an integer is signed, which compilers forget.
  Type PerhapsOtherSign(Type type, Opcode opcode) {
    const bool may = type.scalar().is_int() && !run_.module().Has(spv::Capability::Kernel) &&
                     (semantics::RowOf(opcode)->traits & semantics::Row::kAnySign);
    if (!may || !random_.Percent(15)) return type;
    return ShapedLike(run_, type, IntType(run_, type.scalar().width(), !type.scalar().is_signed()));
  }

  std::optional<Draft> Draw(const Link& last) {
    const Type type = last.value.type;
    if (type.scalar().is_bool() && random_.Percent(40)) return Choice(last);
    const OperationGroup& group = PickGroup(type);
    const Opcode opcode = random_.Pick(group.opcodes);
    if (opcode.core == Op::OpExtInst && !has_glsl_) return std::nullopt;
    Draft draft = {opcode, PerhapsOtherSign(group.gives(run_, type), opcode)};
    const size_t place = random_.Percent(70) ? group.operands.find('T') : group.operands.rfind('T');
    for (size_t i = 0; i < group.operands.size(); ++i) {
      const char letter = group.operands[i];
      const std::optional<Link> operand =
          i == place ? last : OtherOperand(PerhapsOtherSign(type, opcode), letter, last);
      if (!operand) return std::nullopt;
      draft.operands.push_back(*operand);
    }
    return draft;
  }

  // It leads from bools back to numbers, often to those that were compared.
  std::optional<Draft> Choice(const Link& condition) {
    const Type scalar = previous_ && random_.Coin() ? previous_->operands[0].value.type.scalar()
                                                    : PickScalarType(run_);
    const Type type = ShapedLike(run_, condition.value.type, scalar);
    const std::optional<Link> yes = OtherOperand(type, 'T', condition);
    const std::optional<Link> no = OtherOperand(type, 'T', condition);
    if (!yes || !no) return std::nullopt;
    return Draft{Op::OpSelect, type, {condition, *yes, *no}};
  }

  std::optional<Draft> Inverse(const Link& last) {
    const SmallVector<Opcode> inverses = InversesOf(previous_->opcode);
    if (inverses.empty()) return std::nullopt;
    Draft draft = {random_.Pick(inverses), previous_->operands[0].value.type, previous_->operands};
    draft.operands[0] = last;
    return draft;
  }

  bool Add(Draft draft) {
    SmallVector<Known> values;
    for (const Link& operand : draft.operands) values.push_back(operand.value);
    const std::optional<Known> value = Known::OfOperation(draft.opcode, draft.type, values);
    if (!value) return false;
    SmallVector<Inst> operands;
    for (Link& operand : draft.operands) {
      // The chain's first value may be there twice.
      for (const Link& earlier : absl::MakeSpan(draft.operands).first(operands.size())) {
        if (!operand.inst && earlier.is_hidden == operand.is_hidden &&
            earlier.value.type == operand.value.type &&
            earlier.value.bits() == operand.value.bits())
          operand.inst = earlier.inst;
      }
      if (!operand.inst) {
        operand.inst = operand.is_hidden
                           ? Hide(run_, point_, operand.value)
                           : ConstantWithBits(run_, operand.value.type, operand.value.bits());
      }
      operands.push_back(operand.inst);
    }
    const Inst result = ComputeKnown(run_, point_, draft.opcode, draft.type, operands);
    if (!result) return false;
    links_.insert(links_.end(), draft.operands.begin(), draft.operands.end());
    links_.push_back({*value, result});
    previous_ = std::move(draft);
    return true;
  }

  PassRun& run_;
  Random& random_;
  const Inst point_;
  const bool has_glsl_;
  bool hides_ = false;
  // Every operand and result so far.
  std::vector<Link> links_;
  std::optional<Draft> previous_;
};

}  // namespace

Inst ComputeKnown(PassRun& run, Inst point, Opcode opcode, Type type,
                  absl::Span<const Inst> operands) {
  NewInst inst = {opcode.core, type.id(), run.FreshId()};
  if (opcode.core == Op::OpExtInst)
    inst.operands = {FindGlslImport(run.module()).id(), Literal(opcode.function)};
  for (Inst operand : operands) inst.AddIds({operand.id()});
  proto::TransformationComputeKnownValue step;
  *step.mutable_instruction() = Encode(inst);
  *step.mutable_insert_before() = Describe(point);
  run.Try(step);
  return run.module().def(inst.result);
}

Inst AddKnownChain(PassRun& run, Inst point, Type type) {
  return type ? ChainBuilder(run, point).Build(type) : run.module().none();
}

}  // namespace morph
