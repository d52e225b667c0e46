// w = x; before = w; old = atomicMin(w, -y); use(before, old, w);
//
// Every atomic on a word that only this row touches, so that its result is certain. The word may be
// a member, an element or a component, in a buffer or in Workgroup memory.

#include <cstdint>
#include <vector>

#include "generator/generator.h"
#include "generators/invocations/workgroups.h"

namespace morph::generator {
namespace {

using spv::StorageClass;
using Semantics = spv::MemorySemanticsMask;

// clang-format off
constexpr Op kAtomics[] = {
    Op::OpAtomicLoad, Op::OpAtomicStore, Op::OpAtomicExchange,
    Op::OpAtomicCompareExchange, Op::OpAtomicCompareExchange, Op::OpAtomicCompareExchange,
    Op::OpAtomicIIncrement, Op::OpAtomicIDecrement,
    Op::OpAtomicIAdd, Op::OpAtomicIAdd, Op::OpAtomicISub, Op::OpAtomicISub,
    Op::OpAtomicSMin, Op::OpAtomicUMin, Op::OpAtomicSMax, Op::OpAtomicUMax,
    Op::OpAtomicSMin, Op::OpAtomicUMin, Op::OpAtomicSMax, Op::OpAtomicUMax,
    Op::OpAtomicAnd, Op::OpAtomicOr, Op::OpAtomicXor,
};
// clang-format on

class OwnWord {
 public:
  explicit OwnWord(ProbeBuilder& b)
      : b_(b), random_(b.random()), type_(b.Uint()), object_(b.none()), member_(b.none()) {
    Declare();
    key_ = DrawEdge(random_, type_);
  }

  void Run() {
    const Inst object = Object();
    if (member_) b_.Store(object, b_.Hidden(object.type().pointee()));
    const Inst word = WordOf(object);
    b_.Store(word, random_.Percent(15) ? b_.Constant(type_, key_) : OftenKey());
    // These are observed only at the end, when the word has changed again.
    std::vector<Inst> values;
    for (uint32_t count = random_.Between(1, 3); count > 0; --count) {
      if (random_.Percent(35)) values.push_back(b_.Load(word));
      const Inst old = Place(random_.Percent(25) ? WordOf(Object()) : word);
      if (old) values.push_back(old);
      if (count > 1 && random_.Percent(20)) {
        values.push_back(b_.Load(word));
        b_.Store(word, OftenKey());
      }
      if (random_.Percent(8)) Fence(word);
    }
    // An output word shows itself.
    if (!is_output_ || random_.Coin()) values.push_back(b_.Load(random_.Coin() ? object : word));
    const auto observe = [&] {
      for (Inst value : values) b_.Observe(value);
    };
    if (random_.Percent(15)) return b_.If(DivergentCondition(b_), observe);
    observe();
  }

 private:
  // Two words, as a vector, an array or a struct.
  Type Pair(bool has_layout) {
    const uint32_t draw = random_.Below(3), bytes = type_.width() / 8;
    if (draw == 0) return b_.Vector(type_, 2);
    if (!has_layout) return draw == 1 ? b_.Array(type_, 2) : b_.Struct({type_, type_});
    if (draw == 1) {
      const Inst array = b_.AddGlobal(Op::OpTypeArray, b_.none(), {type_, b_.U32(2)});
      b_.Decorate(array, spv::Decoration::ArrayStride, {bytes});
      return array.AsType();
    }
    const Type pair = b_.AddGlobal(Op::OpTypeStruct, b_.none(), {type_, type_}).AsType();
    for (uint32_t i : {0, 1}) b_.DecorateMember(pair, i, spv::Decoration::Offset, {i * bytes});
    return pair;
  }

  void Declare() {
    const Features& features = b_.features();
    const bool is_wide = features.Has(spv::Capability::Int64Atomics) && random_.Percent(40);
    type_ = b_.Integer(is_wide ? 64 : 32, random_.Percent(60));
    const bool is_pair = random_.Percent(40);
    const uint32_t draw = random_.Below(10);
    if (draw < 3) {
      const Type type = is_pair ? Pair(true) : type_;
      object_ = b_.Buffer(StorageClass::StorageBuffer, type, 16, [](uint32_t) { return Bytes(); });
    } else if (draw < 7 && features.is_compute()) {
      Type type = is_pair ? Pair(false) : type_;
      if (HasNeighbours(features)) type = b_.Array(type, features.workgroup_size);
      object_ = b_.Variable(StorageClass::Workgroup, type);
    }
    if (!object_) {
      type_ = b_.Uint();
      object_ = b_.OutputWord();
      is_output_ = true;
    } else if (is_pair) {
      member_ = b_.U32(random_.Below(2));
    }
  }

  // These make a new pointer, in the current function.
  Inst Object() {
    if (!object_.IsVariable()) return AtRow(b_, object_, b_.Row());
    return HasNeighbours(b_.features()) ? b_.AccessChain(object_, {LocalIndex(b_)}) : object_;
  }
  Inst WordOf(Inst object) { return member_ ? b_.AccessChain(object, {member_}) : object; }

  // So that a comparison succeeds on some rows and fails on others.
  Inst OftenKey() {
    return b_.Hidden(type_, [&](uint32_t, uint32_t) {
      return random_.Percent(45) ? key_ : DrawInput(random_, type_);
    });
  }

  Inst DrawOperand() {
    const uint32_t draw = random_.Below(12);
    if (draw < 3) return b_.Number(type_, draw - 1.0);
    if (draw < 5) return b_.Constant(type_, DrawEdge(random_, type_));
    const Inst hidden = b_.Hidden(type_);
    if (draw == 5) return b_.Emit(Op::OpSNegate, type_, {hidden});
    if (draw == 6) return b_.Emit(Op::OpNot, type_, {hidden});
    if (draw > 7) return hidden;
    const Op op = random_.Coin() ? Op::OpIAdd : Op::OpISub;
    return b_.Binary(op, hidden, b_.Hidden(type_));
  }

  Inst Comparator(Inst word) {
    const uint32_t draw = random_.Below(4);
    if (draw == 0) return b_.Constant(type_, key_);
    if (draw == 1) return b_.Load(word);
    if (draw == 2) return OftenKey();
    const Inst variable = b_.Local(b_.Constant(type_, key_));
    const Inst comparator = b_.Load(variable);
    b_.Store(variable, b_.Constant(type_, key_ + 1));
    return comparator;
  }

  Inst DrawScope() {
    const bool is_near = b_.features().is_compute() && random_.Percent(40);
    return ScopeId(b_, is_near ? spv::Scope::Workgroup : spv::Scope::Device);
  }

  void Fence(Inst word) {
    const StorageClass storage = word.type().storage_class();
    if (b_.features().is_compute() && random_.Coin()) return Synchronize(b_, storage);
    b_.Emit(Op::OpMemoryBarrier,
            {DrawScope(), SemanticsId(b_, Semantics::AcquireRelease, StorageClass::Uniform)});
  }

  // Null for a store.
  Inst Atomic(Op op, Inst word) {
    const Semantics order = op == Op::OpAtomicLoad    ? Semantics::Acquire
                            : op == Op::OpAtomicStore ? Semantics::Release
                                                      : Semantics::AcquireRelease;
    const bool is_relaxed = !b_.features().is_compute() || random_.Percent(75);
    Args operands = {word, DrawScope(),
                     is_relaxed ? b_.U32(0) : SemanticsId(b_, order, word.type().storage_class())};
    if (op == Op::OpAtomicCompareExchange) {
      operands.insert(operands.end(), {b_.U32(0), DrawOperand(), Comparator(word)});
    } else if (op != Op::OpAtomicLoad && op != Op::OpAtomicIIncrement &&
               op != Op::OpAtomicIDecrement) {
      operands.emplace_back(DrawOperand());
    }
    if (op != Op::OpAtomicStore) return b_.Emit(op, type_, operands);
    b_.Emit(op, operands);
    return b_.none();
  }

  // An atomic, perhaps repeated, or in a branch, a loop or a callee. Null if its result is unused.
  Inst Place(Inst word) {
    const Op op = random_.Pick(kAtomics);
    const bool is_used = op != Op::OpAtomicStore && (op == Op::OpAtomicLoad || random_.Percent(70));
    const uint32_t draw = random_.Below(12);
    Inst old = b_.none();
    if (draw < 2) {
      const Inst last = b_.Local(b_.Constant(type_, 77));
      const auto body = [&] {
        const Inst result = Atomic(op, word);
        if (is_used) b_.Store(last, result);
      };
      if (draw == 0) {
        b_.If(DivergentCondition(b_), body);
      } else {
        b_.Repeat(random_.Coin() ? b_.U32(2) : b_.HiddenBelow(b_.Uint(), 4), [&](Inst) { body(); });
      }
      old = b_.Load(last);
    } else if (draw == 2) {
      old = b_.Call(b_.Define(is_used ? type_ : b_.Void(), {}, [&](auto) {
        const Inst result = Atomic(op, WordOf(Object()));
        if (is_used) b_.Emit(Op::OpReturnValue, {result});
      }));
    } else {
      old = Atomic(op, word);
      if (draw == 3 && is_used) {
        b_.Observe(old);
        const SmallVector<Operand> same = old.Copy().operands;
        old = b_.Emit(op, type_, Args(same.begin(), same.end()));
      }
    }
    return is_used ? old : b_.none();
  }

  ProbeBuilder& b_;
  Random& random_;
  Type type_;
  // A Workgroup variable, or a pointer to this row's part of a buffer.
  Inst object_;
  // The word's index in that, unless it is the whole.
  Inst member_;
  bool is_output_ = false;
  uint64_t key_ = 0;
};

bool Generate(ProbeBuilder& b) {
  OwnWord(b).Run();
  return true;
}

const RegisterGenerator kGenerator({
    .name = "atomics",
    .summary = "Every atomic, among plain loads and stores of a word that nobody else touches.",
    .family = "invocations",
    .weight = 7,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
