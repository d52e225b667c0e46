#include "generators/invocations/workgroups.h"

#include <array>
#include <cstdint>
#include <vector>

namespace morph::generator {
namespace {

using spv::BuiltIn;
using spv::Scope;
using spv::StorageClass;
using Semantics = spv::MemorySemanticsMask;

Inst XOf(ProbeBuilder& b, BuiltIn built_in) {
  const Inst variable = b.BuiltIn(built_in, b.Vector(b.Uint(), 3));
  if (b.random().Coin()) return b.Extract(b.Load(variable), {0});
  return b.Load(b.AccessChain(variable, {b.U32(0)}));
}

Inst UniformWord(ProbeBuilder& b) {
  const Inst base = b.U32(b.random().Between(1, 200));
  return b.random().Coin() ? base : b.Binary(Op::OpIAdd, UniformBelow(b, 7), base);
}

// x = u; if (divergent) x = v;
Inst AfterSelection(ProbeBuilder& b) {
  const Inst variable = b.Local(UniformWord(b));
  const auto assign = [&] { b.Store(variable, UniformWord(b)); };
  const Inst condition = DivergentCondition(b);
  if (b.random().Coin()) {
    b.If(condition, assign);
  } else if (b.random().Coin()) {
    b.If(condition, assign, assign);
  } else {
    b.If(condition, [&] { b.If(UniformCondition(b), assign, assign); });
  }
  return b.Load(variable);
}

// for (i = 0;; ++i) { x = u * i + c; if (i >= divergent) break; }  x
Inst AfterBreak(ProbeBuilder& b) {
  Random& random = b.random();
  const Label header = b.NewLabel(), body = b.NewLabel(), next = b.NewLabel(), merge = b.NewLabel();
  const Inst limit = random.Coin() ? b.HiddenBelow(b.Uint(), 5) : LocalIndex(b);
  const Inst factor = UniformWord(b);
  const Inst counter = b.Local(b.U32(0));
  b.Branch(header);
  b.Begin(header);
  b.Emit(Op::OpLoopMerge, {merge, next, Literal(0)});
  b.Branch(body);
  b.Begin(body);
  const Inst i = b.Load(counter);
  const Inst value = random.Percent(25) ? i : Mix(b, i, factor);
  const Inst is_done = b.Compare(random.Coin() ? Op::OpIEqual : Op::OpUGreaterThanEqual, i, limit);
  const auto leave = [&] { b.Branch(merge); };
  if (random.Percent(30)) b.If(b.Compare(Op::OpUGreaterThan, i, UniformBelow(b, 6)), leave);
  if (random.Coin()) {
    b.Emit(Op::OpBranchConditional, {is_done, merge, next});
  } else {
    b.If(is_done, leave);
    b.Branch(next);
  }
  b.Begin(next);
  b.Store(counter, b.Binary(Op::OpIAdd, i, b.U32(1)));
  b.Branch(header);
  b.Begin(merge);
  return value;
}

// for (i = 0; i < n; ++i) if (i != divergent) x = x * c + u;  or with a divergent n.
Inst AfterIterations(ProbeBuilder& b) {
  const Inst variable = b.Local(UniformWord(b));
  const Inst own = b.HiddenBelow(b.Uint(), 4);
  const bool skips = b.random().Coin();
  b.Repeat(skips ? b.U32(3) : own, [&](Inst i) {
    const auto step = [&] { b.Store(variable, Mix(b, b.Load(variable), i)); };
    if (!skips) return step();
    b.If(b.Compare(Op::OpINotEqual, i, own), step);
  });
  return b.Load(variable);
}

// f() { for (i = 0; i < 3; ++i) if (i == divergent) return u * c + i; return v; }
Inst AfterReturn(ProbeBuilder& b) {
  const Inst function = b.Define(b.Uint(), {b.Uint()}, [&](absl::Span<const Inst> parameters) {
    const auto leave_at = [&](Inst i) {
      b.If(b.Compare(Op::OpIEqual, i, parameters[0]),
           [&] { b.Emit(Op::OpReturnValue, {Mix(b, UniformWord(b), i)}); });
    };
    if (b.random().Coin()) {
      b.Repeat(b.U32(3), leave_at);
    } else {
      leave_at(b.U32(1));
    }
    b.Emit(Op::OpReturnValue, {UniformWord(b)});
  });
  return b.Call(function, {b.HiddenBelow(b.Uint(), 4)});
}

// a = {c, c, c}; a[divergent] = u;  a[1]
Inst AfterIndexedStore(ProbeBuilder& b) {
  Random& random = b.random();
  const Type type = random.Coin() ? b.Array(b.Uint(), 3) : b.Vector(b.Uint(), 3);
  const Inst array =
      b.Variable(random.Coin() ? StorageClass::Function : StorageClass::Private, type);
  b.Store(array, b.Constant(type, random.Between(300, 400)));
  const Inst element = b.AccessChain(array, {b.HiddenBelow(b.Uint(), 3)});
  b.Store(element, UniformWord(b));
  return b.Load(b.AccessChain(array, {UniformBelow(b, 3)}));
}

}  // namespace

Inst LocalIndex(ProbeBuilder& b) {
  switch (b.random().Below(5)) {
    case 0:
      return b.Binary(Op::OpBitwiseAnd, b.Row(), b.U32(b.features().workgroup_size - 1));
    case 1:
    case 2:
      return b.features().is_flat() ? XOf(b, BuiltIn::LocalInvocationId) : b.Row();
    default:
      return b.Load(b.BuiltIn(BuiltIn::LocalInvocationIndex, b.Uint()));
  }
}

Inst AtRow(ProbeBuilder& b, Inst pointer, Inst row) {
  std::vector<Inst> indices;
  for (uint32_t i = 1; i < pointer.word_count(); ++i) indices.push_back(pointer.operand(i));
  if (b.features().rows_are != Rows::kRuns) indices.back() = row;
  return b.AccessChain(pointer.operand(at::OpAccessChain::kBase), indices);
}

Inst FirstRow(ProbeBuilder& b) {
  return b.Binary(Op::OpIMul, XOf(b, BuiltIn::WorkgroupId), b.U32(b.features().workgroup_size));
}

Inst UniformBelow(ProbeBuilder& b, uint32_t bound) {
  Random& random = b.random();
  const uint32_t start = random.Below(bound), draw = random.Below(4);
  if (draw == 0) return b.U32(start);
  if (draw == 1) {
    const Inst sum = b.Binary(Op::OpIAdd, XOf(b, BuiltIn::WorkgroupId), b.U32(start));
    return b.Binary(Op::OpUMod, sum, b.U32(bound));
  }
  const Inst load = b.Hidden(b.Uint(), [&](uint32_t row, uint32_t) {
    return (start + row / b.features().workgroup_size) % bound;
  });
  // A compiler can tell that it is uniform only if its address is.
  return draw == 2 ? load : b.Load(AtRow(b, load.operand(at::OpLoad::kPointer), b.U32(0)));
}

Inst UniformCondition(ProbeBuilder& b) {
  return b.Compare(Op::OpINotEqual, UniformBelow(b, 4), b.U32(0));
}

Inst DivergentCondition(ProbeBuilder& b) {
  Random& random = b.random();
  const uint32_t size = b.features().workgroup_size;
  if (size == 1 || random.Coin()) {
    return b.Compare(Op::OpINotEqual, b.HiddenBelow(b.Uint(), 2), b.U32(0));
  }
  const Op comparison =
      random.Pick(std::array{Op::OpULessThan, Op::OpUGreaterThanEqual, Op::OpINotEqual});
  const Inst index = LocalIndex(b);
  return b.Compare(comparison, index, b.U32(random.Between(1, size - 1)));
}

Inst LooksUniform(ProbeBuilder& b) {
  return b.random().Pick(std::array{AfterSelection, AfterBreak, AfterBreak, AfterIterations,
                                    AfterReturn, AfterIndexedStore})(b);
}

Type DrawValueType(ProbeBuilder& b) {
  Random& random = b.random();
  const uint32_t draw = random.Below(100);
  const uint32_t width = draw < 50 ? 32 : random.Pick(b.features().int_widths);
  const Type scalar = draw < 75   ? b.Integer(width, random.Coin())
                      : draw < 92 ? b.Float(random.Pick(b.features().float_widths))
                                  : b.Bool();
  return b.Vector(scalar, random.Percent(25) ? random.Between(2, 4) : 1);
}

Inst FromWord(ProbeBuilder& b, Type type, Inst word) {
  if (type.is_vector()) {
    Args lanes;
    for (uint32_t i = 0; i < LanesOf(type); ++i) {
      if (i != 0) word = b.Binary(Op::OpIAdd, word, b.U32(0x61C88647));
      lanes.emplace_back(FromWord(b, type.scalar(), word));
    }
    return b.Emit(Op::OpCompositeConstruct, type, lanes);
  }
  if (type.is_bool()) {
    return b.Compare(Op::OpINotEqual, b.Binary(Op::OpUMod, word, b.U32(3)), b.U32(0));
  }
  if (type.is_float()) {
    // Never 0, whose sign would be in doubt.
    const Inst low = b.Binary(Op::OpBitwiseAnd, word, b.U32(127));
    return b.Emit(Op::OpConvertUToF, type, {b.Binary(Op::OpIAdd, low, b.U32(1))});
  }
  return type.width() == 32 ? b.Bitcast(type, word) : b.Emit(Op::OpSConvert, type, {word});
}

Inst Mix(ProbeBuilder& b, Inst hash, Inst value) {
  for (uint32_t i = 0; i < value.type().component_count(); ++i) {
    hash = Mix(b, hash, b.Extract(value, {i}));
  }
  if (!value.type().is_scalar()) return hash;
  if (value.type().is_float()) value = b.Emit(Op::OpConvertFToS, b.Int(), {value});
  for (Inst word : b.ToWords(value)) {
    hash = b.Binary(Op::OpIAdd, b.Binary(Op::OpIMul, hash, b.U32(37)), word);
  }
  return hash;
}

Inst ScopeId(ProbeBuilder& b, Scope scope) { return b.U32(static_cast<uint32_t>(scope)); }

Inst SemanticsId(ProbeBuilder& b, Semantics order, StorageClass storage) {
  const Semantics memory = b.random().Percent(20)
                               ? Semantics::WorkgroupMemory | Semantics::UniformMemory
                           : storage == StorageClass::Workgroup ? Semantics::WorkgroupMemory
                                                                : Semantics::UniformMemory;
  return b.U32(static_cast<uint32_t>(order | memory));
}

void Synchronize(ProbeBuilder& b, StorageClass storage) {
  Random& random = b.random();
  const Inst workgroup = ScopeId(b, Scope::Workgroup);
  const Inst reach = random.Percent(25) ? ScopeId(b, Scope::Device) : workgroup;
  const auto control = [&](Inst semantics) {
    b.Emit(Op::OpControlBarrier, {workgroup, reach, semantics});
  };
  const auto full = [&](StorageClass of) {
    control(SemanticsId(b, Semantics::AcquireRelease, of));
  };
  const auto fence = [&](Semantics half) {
    const Semantics order = random.Coin() ? half : Semantics::AcquireRelease;
    b.Emit(Op::OpMemoryBarrier, {reach, SemanticsId(b, order, storage)});
  };
  // One that is not enough by itself, and that a compiler may try to merge with its neighbour.
  const auto weak = [&] {
    if (b.features().Has(spv::Capability::GroupNonUniform) && random.Percent(30)) {
      const Inst subgroup = ScopeId(b, Scope::Subgroup);
      b.Emit(Op::OpControlBarrier,
             {subgroup, subgroup, SemanticsId(b, Semantics::AcquireRelease, storage)});
    } else if (random.Coin()) {
      fence(Semantics::Release);
    } else if (random.Coin()) {
      control(b.U32(0));
    } else {
      full(storage == StorageClass::Workgroup ? StorageClass::Uniform : StorageClass::Workgroup);
    }
  };
  switch (random.Below(10)) {
    case 0:
      fence(Semantics::Release);
      control(b.U32(0));
      return fence(Semantics::Acquire);
    case 1:
    case 2:
      weak();
      return full(storage);
    case 3:
      full(storage);
      return weak();
    case 4:
      full(storage);
      return full(storage);
    default:
      return full(storage);
  }
}

}  // namespace morph::generator
