// for (i = 0;; ++i) { x = f(i); if (i == id) break; }  use(x);
//
// Within the loop x is the same for all invocations, and after it it is not. Such a value is then
// used where a compiler that took it for uniform would read only one lane of it.

#include <array>
#include <cstdint>
#include <vector>

#include "generator/generator.h"
#include "generators/invocations/workgroups.h"

namespace morph::generator {
namespace {

Inst Below(ProbeBuilder& b, Inst value, uint32_t bound) {
  return b.Binary(Op::OpUMod, value, b.U32(bound));
}

Inst InArithmetic(ProbeBuilder& b, Inst value) { return Mix(b, value, UniformBelow(b, 9)); }

Inst AsCondition(ProbeBuilder& b, Inst value) {
  const Inst result = b.Local(b.U32(11));
  b.If(b.Compare(Op::OpIEqual, Below(b, value, 3), b.U32(1)), [&] {
    b.Observe(value);
    b.Store(result, b.U32(22));
  });
  return Mix(b, b.Load(result), value);
}

Inst AsSelector(ProbeBuilder& b, Inst value) {
  const Inst result = b.Local(b.U32(5));
  const Label first = b.NewLabel(), second = b.NewLabel(), merge = b.NewLabel();
  const Inst selector = Below(b, value, 3);
  b.Emit(Op::OpSelectionMerge, {merge, Literal(0)});
  b.Emit(Op::OpSwitch, {selector, merge, Literal(0), first, Literal(1), second});
  for (Label label : {first, second}) {
    b.Begin(label);
    b.Store(result, Mix(b, b.Load(result), b.U32(label == first ? 1 : 2)));
    b.Branch(label == first && b.random().Coin() ? second : merge);
  }
  b.Begin(merge);
  return b.Load(result);
}

Inst AsTripCount(ProbeBuilder& b, Inst value) {
  const Inst result = b.Local(b.U32(1));
  b.Repeat(Below(b, value, 5), [&](Inst i) { b.Store(result, Mix(b, b.Load(result), i)); });
  return b.Load(result);
}

Inst AsBufferIndex(ProbeBuilder& b, Inst value) {
  const Inst own = b.Hidden(b.Uint(), [&](uint32_t, uint32_t) { return b.random().Bits(); });
  return b.Load(AtRow(b, own.operand(at::OpLoad::kPointer), Below(b, value, 7)));
}

Inst AsTableIndex(ProbeBuilder& b, Inst value) {
  constexpr uint32_t kLength = 5;
  std::vector<Inst> entries;
  while (entries.size() < kLength) entries.push_back(b.U32(b.random().Bits()));
  const Inst table = b.Local(b.Composite(b.Array(b.Uint(), kLength), entries));
  return b.Load(b.AccessChain(table, {Below(b, value, kLength)}));
}

Inst AsSharedIndex(ProbeBuilder& b, Inst value) {
  const uint32_t size = b.features().workgroup_size;
  const Inst shared = b.Variable(spv::StorageClass::Workgroup, b.Array(b.Uint(), size));
  const Inst own = b.AccessChain(shared, {LocalIndex(b)});
  b.Store(own, Mix(b, b.Row(), value));
  Synchronize(b, spv::StorageClass::Workgroup);
  return b.Load(b.AccessChain(shared, {Below(b, value, size)}));
}

bool Generate(ProbeBuilder& b) {
  Random& random = b.random();
  const auto use =
      random.Pick(std::array{InArithmetic, AsCondition, AsSelector, AsTripCount, AsBufferIndex,
                             AsBufferIndex, AsTableIndex, AsSharedIndex});
  const Inst hash = b.Local(b.U32(0));
  const auto body = [&] {
    const Inst used = use(b, LooksUniform(b));
    b.Store(hash, Mix(b, b.Load(hash), used));
  };
  // A barrier must be reached by all, and once.
  const uint32_t draw = random.Below(use == AsSharedIndex ? 1 : 5);
  if (draw == 3) {
    b.If(DivergentCondition(b), body);
  } else if (draw == 4) {
    b.Repeat(random.Coin() ? b.U32(2) : b.HiddenBelow(b.Uint(), 3), [&](Inst) { body(); });
  } else {
    body();
  }
  b.Observe(b.Load(hash));
  return true;
}

const RegisterGenerator kGenerator({
    .name = "divergence",
    .summary = "Values that look uniform but come from paths that diverged.",
    .family = "invocations",
    .weight = 4,
    .suits = HasNeighbours,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
