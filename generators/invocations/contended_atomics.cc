// if (p) atomicMax(bins[i], x); barrier(); use(bins[j]);
//
// Invocations update the same words by atomics that commute, so the total is certain. Compilers
// turn such atomics into one subgroup reduction where they see that the address is uniform.

#include <array>
#include <cstdint>

#include "absl/functional/function_ref.h"
#include "generator/generator.h"
#include "generators/invocations/workgroups.h"

namespace morph::generator {
namespace {

using spv::Scope;
using spv::StorageClass;

// OpAtomicIAdd stands for all that add or subtract.
constexpr Op kKinds[] = {Op::OpAtomicIAdd, Op::OpAtomicIAdd, Op::OpAtomicIAdd, Op::OpAtomicAnd,
                         Op::OpAtomicOr,   Op::OpAtomicXor,  Op::OpAtomicSMin, Op::OpAtomicUMin,
                         Op::OpAtomicSMax, Op::OpAtomicUMax};

Inst DrawOperand(ProbeBuilder& b, Op kind, Type type) {
  Random& random = b.random();
  const uint32_t draw = random.Below(6);
  if (draw == 0) return b.Constant(type, DrawEdge(random, type));
  if (draw == 1) return FromWord(b, type, UniformBelow(b, 1000));
  if (draw == 2) return FromWord(b, type, LooksUniform(b));
  return b.Hidden(type, [&](uint32_t, uint32_t) {
    // One bit each, or the word would soon be all ones or zeros.
    const uint64_t bit = uint64_t{1} << random.Below(type.width());
    return kind == Op::OpAtomicOr ? bit : kind == Op::OpAtomicAnd ? ~bit : random.Bits();
  });
}

void Contend(ProbeBuilder& b, Scope scope, absl::FunctionRef<Inst()> word) {
  Random& random = b.random();
  const Op kind = random.Pick(kKinds);
  const auto update = [&] {
    const Op op = kind != Op::OpAtomicIAdd
                      ? kind
                      : random.Pick(std::array{kind, kind, Op::OpAtomicISub, Op::OpAtomicIIncrement,
                                               Op::OpAtomicIDecrement});
    const Inst pointer = word();
    const Type type = pointer.type().pointee();
    Args operands = {pointer, ScopeId(b, scope), b.U32(0)};
    if (op != Op::OpAtomicIIncrement && op != Op::OpAtomicIDecrement) {
      operands.emplace_back(DrawOperand(b, kind, type));
    }
    b.Emit(op, type, operands);
  };
  for (uint32_t count = random.Between(1, 2); count > 0; --count) {
    const uint32_t draw = random.Below(5);
    if (draw < 2) {
      b.If(DivergentCondition(b), update);
    } else if (draw == 2) {
      b.Repeat(b.HiddenBelow(b.Uint(), 4), [&](Inst) { update(); });
    } else {
      update();
    }
  }
}

Type DrawType(ProbeBuilder& b) {
  const bool is_wide = b.features().Has(spv::Capability::Int64Atomics) && b.random().Percent(40);
  return b.Integer(is_wide ? 64 : 32, b.random().Coin());
}

void InWorkgroupMemory(ProbeBuilder& b) {
  Random& random = b.random();
  const Type type = DrawType(b);
  const uint32_t bins = random.Pick(std::array{1, 1, 2, 3});
  const Inst shared = b.Variable(StorageClass::Workgroup, bins == 1 ? type : b.Array(type, bins));
  const auto bin = [&] {
    if (bins == 1) return shared;
    const Inst index = random.Coin() ? b.HiddenBelow(b.Uint(), bins) : UniformBelow(b, bins);
    return b.AccessChain(shared, {index});
  };
  const Type whole = shared.type().pointee();
  b.If(b.Compare(Op::OpIEqual, LocalIndex(b), b.U32(0)),
       [&] { b.Store(shared, random.Coin() ? b.Null(whole) : b.Hidden(whole)); });
  Synchronize(b, StorageClass::Workgroup);
  const Inst before = random.Percent(30) ? b.Load(bin()) : b.none();
  if (before) Synchronize(b, StorageClass::Workgroup);
  Contend(b, random.Coin() ? Scope::Workgroup : Scope::Device, bin);
  Synchronize(b, StorageClass::Workgroup);
  if (random.Percent(30)) {
    b.Observe(b.Emit(Op::OpAtomicLoad, type, {bin(), ScopeId(b, Scope::Device), b.U32(0)}));
  } else {
    b.Observe(b.Load(shared));
  }
  if (before) b.Observe(before);
}

// The words of the first rows, which all workgroups share, or of each workgroup's first row.
void InBuffer(ProbeBuilder& b) {
  Random& random = b.random();
  Inst own = b.none();
  if (random.Coin()) {
    own = b.Buffer(StorageClass::StorageBuffer, DrawType(b), 16, [&](uint32_t) {
      Bytes bytes(8);
      for (uint8_t& byte : bytes) byte = random.Below(256);
      return bytes;
    });
  }
  if (!own) own = b.OutputWord();
  if (random.Coin()) {
    return Contend(b, Scope::Device, [&] {
      return AtRow(b, own, random.Percent(70) ? b.U32(0) : b.HiddenBelow(b.Uint(), 2));
    });
  }
  const Inst word = AtRow(b, own, FirstRow(b));
  Contend(b, Scope::Device, [&] { return word; });
  Synchronize(b, StorageClass::StorageBuffer);
  // The buffer is not Coherent, so a plain load might miss the updates.
  b.Observe(
      b.Emit(Op::OpAtomicLoad, word.type().pointee(), {word, ScopeId(b, Scope::Device), b.U32(0)}));
}

bool Generate(ProbeBuilder& b) {
  (b.random().Percent(60) ? InWorkgroupMemory : InBuffer)(b);
  return true;
}

const RegisterGenerator kGenerator({
    .name = "contended_atomics",
    .summary = "Atomics that commute, by many invocations on the same words.",
    .family = "invocations",
    .weight = 3,
    .suits = HasNeighbours,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
