// for (i = 0; i < 4; ++i) a[i + 1] = 3 * b[2 * i] + i;
// for (i = 0; i < 4; ++i) { b[i] = a[5 - i]; c[i] = c[i + 1]; }
//
// Loops over arrays with affine subscripts, so with every kind of dependence or none. Adjacent ones
// invite fusion, and separate statements fission. All may be inside another loop.

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "generators/loops/loop.h"

namespace morph::generator::loops {
namespace {

using spv::StorageClass;

constexpr uint32_t kLength = 16, kSide = 7;
// Of a hidden term in subscripts.
constexpr uint32_t kShifts = 3;

struct Memory {
  Inst variable;
  // The indices that lead to the array in a buffer. Dependence analysis gives up on a chain that
  // starts from another.
  SmallVector<Inst> path;
  Type type;
};

// What a subscript may be made from.
struct Range {
  int64_t least = 0, most = 0;
};

Range RangeOf(const Plan& plan) {
  const int64_t first = plan.BodyValues(plan.runs[0])[0];
  Range range = {first, first};
  for (const Run& run : plan.runs) {
    for (int64_t value : plan.BodyValues(run)) {
      range = {std::min(range.least, value), std::max(range.most, value)};
    }
  }
  return range;
}

std::optional<Memory> DeclareBuffer(ProbeBuilder& b) {
  const Type type = b.AddGlobal(Op::OpTypeArray, b.none(), {b.Uint(), b.U32(kLength)}).AsType();
  b.Decorate(type, spv::Decoration::ArrayStride, {4});
  const Inst chain = b.Buffer(StorageClass::StorageBuffer, type, 4 * kLength, [&](uint32_t) {
    Bytes bytes(size_t{4} * kLength);
    for (uint8_t& byte : bytes) byte = b.random().Below(256);
    return bytes;
  });
  if (!chain) return std::nullopt;
  Memory memory = {chain.operand(at::OpAccessChain::kBase), {}, type};
  for (uint32_t i = 1; i < chain.word_count(); ++i) memory.path.push_back(chain.operand(i));
  return memory;
}

Memory DeclareMemory(ProbeBuilder& b, bool is_square) {
  Random& random = b.random();
  if (!is_square && random.Percent(20)) {
    if (const std::optional<Memory> buffer = DeclareBuffer(b)) return *buffer;
  }
  const Type type =
      is_square ? b.Array(b.Array(b.Uint(), kSide), kSide) : b.Array(b.Uint(), kLength);
  const Inst variable =
      b.Variable(random.Percent(25) ? StorageClass::Private : StorageClass::Function, type);
  b.Store(variable, DistinctConstants(b, type));
  return {variable, {}, type};
}

class ArrayLoops {
 public:
  explicit ArrayLoops(ProbeBuilder& b)
      : b_(b),
        random_(b.random()),
        plan_(DrawPlan(b, Counter::kPlain, Body::kOneBlock, 2, 5)),
        outer_plan_(DrawPlan(b, Counter::kPlain, Body::kBranches, 2, 3)),
        log_(b),
        shift_(random_.Percent(20) ? b.HiddenBelow(plan_.type, kShifts) : b.none()) {}

  void Emit() {
    const bool is_square = random_.Percent(30);
    for (uint32_t count = random_.Between(1, is_square ? 2 : 3); count > 0; --count) {
      memories_.push_back(DeclareMemory(b_, is_square && memories_.empty()));
    }
    if (random_.Percent(15)) scalar_ = b_.Variable(StorageClass::Private, b_.Uint(), b_.U32(9));
    if (random_.Percent(25)) sum_ = b_.Local(b_.U32(1));
    Loop loop(b_, plan_);
    if (random_.Percent(is_square ? 50 : 20)) {
      outer_.emplace(b_, outer_plan_);
      const bool is_shared = random_.Percent(60);
      for (uint32_t count = is_shared ? 1 : 2; count > 0; --count) {
        outer_->Emit({.body = [&] { is_shared ? EmitLoops(loop) : EmitLoop(loop, 1); }});
      }
    } else {
      EmitLoops(loop);
    }
    for (const Memory& memory : memories_) {
      // A buffer is an output already.
      if (memory.path.empty()) LogAll(memory.variable, {}, memory.type);
    }
    if (scalar_) log_.Add(b_.Load(scalar_));
    if (sum_) log_.Add(b_.Load(sum_));
    log_.Observe();
  }

 private:
  void LogAll(Inst variable, const std::vector<Inst>& path, Type type) {
    if (type.is_scalar()) return log_.Add(b_.Load(b_.AccessChain(variable, path)));
    b_.Repeat(b_.U32(type.component_count()), [&](Inst index) {
      std::vector<Inst> longer = path;
      longer.push_back(index);
      LogAll(variable, longer, type.component(0));
    });
  }

  void EmitLoops(Loop& loop) {
    const uint32_t loops = random_.Pick(std::array{1, 1, 2, 2, 2, 3});
    for (uint32_t i = 0; i < loops; ++i) {
      if (i > 0 && random_.Percent(8)) {
        const Inst element = Element(b_.none());
        b_.Store(element, b_.U32(random_.Below(100)));
      }
      EmitLoop(loop, loops == 1 ? random_.Between(2, 3) : random_.Percent(20) ? 2 : 1);
    }
    if (!outer_ && random_.Percent(15)) log_.Add(loop.Count());
  }

  void EmitLoop(Loop& loop, uint32_t statements) {
    const auto statement = [&] { Statement(loop.Count()); };
    Parts parts;
    // The continue block runs no more often than the body, so subscripts are in range there too.
    if (statements > 1 && random_.Percent(10)) parts.last = statement;
    parts.body = [&] {
      for (uint32_t i = parts.last ? 1 : 0; i < statements; ++i) statement();
    };
    loop.Emit(parts);
  }

  void Statement(Inst counter) {
    std::vector<Term> terms;
    for (uint32_t count = random_.Pick(std::array{0, 1, 1, 1, 1, 2}); count > 0; --count) {
      terms.push_back({b_.Load(Element(counter)), random_.Coin() ? 1 : 3});
    }
    if (terms.empty() || random_.Percent(30)) terms.push_back({counter, 1});
    const bool is_sum = sum_ && random_.Percent(35);
    if (is_sum || (sum_ && random_.Percent(15))) terms.push_back({b_.Load(sum_), 5});
    const int64_t constant = random_.Coin() ? 0 : random_.Below(99);
    const Inst value = b_.Bitcast(b_.Uint(), Affine(b_, b_.Uint(), terms, constant));
    b_.Store(is_sum ? sum_ : Element(counter), value);
  }

  // The counter may be null.
  Inst Element(Inst counter) {
    if (scalar_ && random_.Percent(30)) return scalar_;
    const Memory memory = random_.Pick(memories_);
    SmallVector<Inst> indices = memory.path;
    for (Type type = memory.type; type.is_composite(); type = type.component(0)) {
      indices.push_back(Subscript(counter, type.component_count()));
    }
    return b_.AccessChain(memory.variable, indices,
                          random_.Percent(4) ? Op::OpInBoundsAccessChain : Op::OpAccessChain);
  }

  // Subscripts start near 0, so that those of different statements meet.
  Inst Subscript(Inst counter, int64_t length) {
    std::vector<Term> terms;
    Range sum;
    const auto add = [&](Inst value, Range range, int64_t factor) {
      const auto [least, most] = std::minmax({range.least * factor, range.most * factor});
      if (factor == 0 || (sum.most + most) - (sum.least + least) >= length) return;
      terms.push_back({value, factor});
      sum = {sum.least + least, sum.most + most};
    };
    if (counter) {
      add(counter, RangeOf(plan_), random_.Pick(std::array{1, 1, 1, 1, 1, 2, 2, 3, -1, -1, -2, 0}));
    }
    if (outer_ && random_.Coin()) {
      const Inst outer = outer_->Count();
      add(outer, RangeOf(outer_plan_), random_.Pick(std::array{1, 1, 2, 4, -1}));
    }
    if (shift_ && random_.Coin()) add(shift_, {0, kShifts - 1}, random_.Percent(75) ? 1 : -1);
    const int64_t room = length - (sum.most - sum.least);
    const int64_t gap = random_.Pick(std::array{0, 0, 0, 1, 1, 2, 3, 5, 8});
    return Affine(b_, plan_.type, terms, gap % room - sum.least);
  }

  ProbeBuilder& b_;
  Random& random_;
  const Plan plan_, outer_plan_;
  std::optional<Loop> outer_;
  Log log_;
  std::vector<Memory> memories_;
  // Each may be null: an invariant in subscripts, a Private variable, and a Function one.
  Inst shift_, scalar_ = b_.none(), sum_ = b_.none();
};

bool Generate(ProbeBuilder& b) {
  HereOrInFunction(b, [&] { ArrayLoops(b).Emit(); });
  return true;
}

const RegisterGenerator kGenerator({
    .name = "array_loops",
    .summary = "Adjacent loops over arrays, with affine subscripts and any dependence.",
    .family = "loops",
    .weight = 4,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator::loops
