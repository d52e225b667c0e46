// s[i] = x; barrier(); y = s[i + 1]; barrier(); s[i] = z; barrier(); use(y, s[i + 1]);
//
// Invocations pass values through Workgroup memory or a coherent buffer, in rounds. A round may be
// in a callee, a uniform loop or a uniform branch.

#include <array>
#include <cstdint>
#include <vector>

#include "generator/generator.h"
#include "generators/invocations/workgroups.h"

namespace morph::generator {
namespace {

using spv::StorageClass;

// Where the cells lie. There is one for each invocation, except in kSingle.
enum class Layout { kArray, kSingle, kArrayInStruct, kStructsInArray, kRowOfArrays, kBuffer };

class Exchange {
 public:
  explicit Exchange(ProbeBuilder& b)
      : b_(b),
        random_(b.random()),
        size_(b.features().workgroup_size),
        type_(DrawValueType(b)),
        memory_(b.none()),
        barrier_(b.none()),
        index_(b.none()),
        watched_(b.none()) {
    Declare();
    if (random_.Percent(20)) {
      barrier_ = b_.Define(b_.Void(), {}, [&](auto) { Synchronize(b_, storage()); });
    }
  }

  void Run() {
    index_ = LocalIndex(b_);
    watched_ = Cell(AnyIndex());
    const Inst hash = b_.Local(b_.Hidden(b_.Uint()));
    const auto round = [&] { b_.Store(hash, Round(b_.Load(hash))); };
    WriteAll(b_.Load(hash));
    Barrier();
    for (uint32_t count = random_.Between(1, 2); count > 0; --count) {
      switch (random_.Below(7)) {
        case 0:
        case 1:
          b_.Repeat(b_.Binary(Op::OpIAdd, UniformBelow(b_, 2), b_.U32(2)), [&](Inst) { round(); });
          break;
        case 2:
          b_.If(UniformCondition(b_), round);
          break;
        case 3:
          CallRounds(hash);
          break;
        default:
          round();
      }
    }
    b_.Observe(b_.Load(hash));
    b_.Observe(Read());
  }

 private:
  StorageClass storage() const { return memory_.type().storage_class(); }

  void Declare() {
    using enum Layout;
    layout_ = random_.Pick(std::array{kArray, kArray, kArray, kSingle, kSingle, kArrayInStruct,
                                      kStructsInArray, kRowOfArrays, kBuffer, kBuffer});
    if (layout_ == kBuffer) {
      memory_ =
          b_.Buffer(StorageClass::StorageBuffer, b_.Uint(), 16, [](uint32_t) { return Bytes(); });
      if (memory_) {
        type_ = b_.Uint();
        // Without this no barrier makes one invocation's writes visible to another.
        const Inst variable = memory_.operand(at::OpAccessChain::kBase);
        if (random_.Coin()) return b_.Decorate(variable, spv::Decoration::Coherent);
        return b_.DecorateMember(variable.type().pointee(), 0, spv::Decoration::Coherent);
      }
      layout_ = kArray;
    }
    Type whole = layout_ == kStructsInArray ? b_.Struct({b_.Uint(), type_}) : type_;
    if (layout_ != kSingle) whole = b_.Array(whole, size_);
    if (layout_ == kArrayInStruct) whole = b_.Struct({b_.Uint(), whole});
    if (layout_ == kRowOfArrays) whole = b_.Array(whole, 2);
    memory_ = b_.Variable(StorageClass::Workgroup, whole);
  }

  Inst Cell(Inst index) {
    switch (layout_) {
      case Layout::kSingle:
        return memory_;
      case Layout::kArray:
        return b_.AccessChain(memory_, {index});
      case Layout::kStructsInArray:
        return b_.AccessChain(memory_, {index, b_.U32(1)});
      case Layout::kBuffer:
        return AtRow(b_, memory_, b_.Binary(Op::OpIAdd, FirstRow(b_), index));
      default:
        return b_.AccessChain(memory_, {b_.U32(1), index});
    }
  }

  // No two invocations get the same one.
  Inst Neighbour() {
    const Inst last = b_.U32(size_ - 1), distance = b_.U32(random_.Between(1, size_ - 1));
    switch (random_.Below(3)) {
      case 0:
        return b_.Binary(Op::OpBitwiseXor, index_, distance);
      case 1:
        return b_.Binary(Op::OpISub, last, index_);
      default:
        return b_.Binary(Op::OpBitwiseAnd, b_.Binary(Op::OpIAdd, index_, distance), last);
    }
  }

  Inst AnyIndex() {
    const uint32_t draw = random_.Below(10);
    if (draw < 3 || layout_ == Layout::kSingle) return b_.U32(random_.Below(size_));
    return draw == 3 ? index_ : draw == 4 ? b_.HiddenBelow(b_.Uint(), size_) : Neighbour();
  }

  void Barrier() {
    if (!barrier_) return Synchronize(b_, storage());
    b_.Call(barrier_);
  }

  Inst Read() { return b_.Load(random_.Percent(70) ? watched_ : Cell(AnyIndex())); }

  void Write(Inst cell, Inst word) { b_.Store(cell, FromWord(b_, type_, word)); }

  void WriteByOne(Inst word) {
    b_.If(b_.Compare(Op::OpIEqual, index_, UniformBelow(b_, size_)), [&] {
      if (layout_ == Layout::kSingle) return Write(memory_, word);
      b_.Repeat(b_.U32(size_), [&](Inst i) {
        const Inst cell = Cell(i);
        Write(cell, Mix(b_, word, i));
      });
    });
  }

  void WriteAll(Inst word) {
    if (layout_ == Layout::kSingle || random_.Percent(10)) return WriteByOne(word);
    Write(Cell(random_.Percent(70) ? index_ : Neighbour()), word);
  }

  // One step of a sum in a tree: the lower half takes in the upper.
  void Halve(Inst word) {
    const Inst half = b_.U32(size_ >> random_.Between(1, 2));
    b_.If(b_.Compare(Op::OpULessThan, index_, half), [&] {
      const Inst sum = Mix(b_, word, b_.Load(Cell(b_.Binary(Op::OpIAdd, index_, half))));
      Write(Cell(index_), sum);
    });
  }

  // It starts and ends where the cells may be read.
  Inst Round(Inst hash) {
    const Inst before = Read();
    const bool is_used_late = random_.Coin();
    hash = Mix(b_, hash, is_used_late ? index_ : before);
    Barrier();
    const uint32_t draw = random_.Below(10);
    if (draw < 2 && layout_ != Layout::kSingle) {
      Halve(hash);
    } else if (draw < 4) {
      b_.If(DivergentCondition(b_), [&] { WriteAll(hash); });
    } else {
      WriteAll(hash);
    }
    Barrier();
    if (random_.Coin()) hash = Mix(b_, hash, Read());
    if (!is_used_late) return hash;
    if (random_.Coin()) return Mix(b_, hash, before);
    // A load that sinks to its only use would cross the barriers.
    const Inst result = b_.Local(hash);
    b_.If(DivergentCondition(b_), [&] { b_.Store(result, Mix(b_, hash, before)); });
    return b_.Load(result);
  }

  void CallRounds(Inst hash) {
    const Inst index = index_, watched = watched_;
    const Inst function =
        b_.Define(b_.Uint(), {b_.Uint(), b_.Uint()}, [&](absl::Span<const Inst> parameters) {
          index_ = parameters[1];
          watched_ = Cell(AnyIndex());
          b_.Emit(Op::OpReturnValue, {Round(parameters[0])});
        });
    index_ = index;
    watched_ = watched;
    const Inst before = Read();
    Inst value = b_.Load(hash);
    for (uint32_t count = random_.Between(1, 2); count > 0; --count) {
      value = b_.Call(function, {value, index_});
    }
    b_.Store(hash, Mix(b_, value, before));
  }

  ProbeBuilder& b_;
  Random& random_;
  const uint32_t size_;
  Layout layout_ = Layout::kArray;
  Type type_;
  Inst memory_;
  // A function that holds nothing but the barrier, if there is one.
  Inst barrier_;
  // These two belong to the current function. One pointer is loaded again and again.
  Inst index_, watched_;
};

bool Generate(ProbeBuilder& b) {
  Exchange(b).Run();
  return true;
}

const RegisterGenerator kGenerator({
    .name = "barriers",
    .summary = "Values passed between invocations through memory, across barriers.",
    .family = "invocations",
    .weight = 8,
    .suits = HasNeighbours,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
