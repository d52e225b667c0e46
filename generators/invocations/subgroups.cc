#include "generators/invocations/subgroups.h"

#include <array>
#include <cstdint>
#include <vector>

#include "generators/invocations/workgroups.h"

namespace morph::generator {

using spv::StorageClass;

Inst DrawSubgroupValue(ProbeBuilder& b, Type type, bool is_factor) {
  Random& random = b.random();
  const Type scalar = type.scalar();
  // Bools that are nearly all alike, so that votes go both ways.
  const uint32_t true_percent = random.Pick(std::array{10, 50, 90});
  const auto draw_bits = [&]() -> uint64_t {
    if (scalar.is_bool()) return random.Percent(true_percent);
    if (scalar.is_int()) return DrawInput(random, scalar) | is_factor;
    const double size = random.Between(1, is_factor ? 2 : 20);
    return FloatBits(random.Coin() ? size : -size, scalar.width());
  };
  const uint32_t draw = random.Below(scalar.is_float() && is_factor ? 7 : 10);
  if (draw == 0) return b.Constant(type, draw_bits());
  if (draw == 1) {
    // It differs between invocations only by the way that each has come.
    const Inst first = b.Constant(type, draw_bits()), second = b.Constant(type, draw_bits());
    const Inst chosen = b.Local(first);
    b.If(DivergentCondition(b), [&] { b.Store(chosen, second); });
    return b.Load(chosen);
  }
  if (draw < 7) return b.Hidden(type, [&](uint32_t, uint32_t) { return draw_bits(); });
  const Inst word = draw == 7 ? UniformBelow(b, 100) : draw == 8 ? LooksUniform(b) : LocalIndex(b);
  return FromWord(b, type, b.Binary(Op::OpISub, word, b.U32(random.Below(60))));
}

Inst AreEqual(ProbeBuilder& b, Inst x, Inst y) {
  const Type scalar = x.type().scalar();
  return b.Compare(scalar.is_bool()  ? Op::OpLogicalEqual
                   : scalar.is_int() ? Op::OpIEqual
                                     : Op::OpFOrdEqual,
                   x, y);
}

Subgroup::Subgroup(ProbeBuilder& b, Inst value)
    : b_(b),
      lane_(b.Load(b.BuiltIn(spv::BuiltIn::SubgroupLocalInvocationId, b.Uint()))),
      base_(b.none()),
      seats_(b.none()),
      values_(b.none()) {
  if (!b.features().freedoms.arranges_subgroups) return;
  const uint32_t size = b.features().workgroup_size;
  const Inst subgroup = b.Load(b.BuiltIn(spv::BuiltIn::SubgroupId, b.Uint()));
  base_ = b.Binary(Op::OpIMul, subgroup, b.U32(2 * kAllLanes));
  seats_ = b.Variable(StorageClass::Workgroup, b.Array(b.Uint(), size));
  values_ = b.Variable(StorageClass::Workgroup, b.Array(value.type(), size));
  const Inst index = LocalIndex(b), seat = b.Binary(Op::OpIAdd, base_, lane_);
  b.Store(b.AccessChain(seats_, {index}), seat);
  b.Store(b.AccessChain(values_, {index}), value);
  const Inst workgroup = ScopeId(b, spv::Scope::Workgroup);
  b.Emit(Op::OpControlBarrier,
         {workgroup, workgroup,
          SemanticsId(b, spv::MemorySemanticsMask::AcquireRelease, StorageClass::Workgroup)});
}

Inst Subgroup::Fold(Inst initial, Inst first, Inst count,
                    absl::FunctionRef<Inst(Inst, Inst, Inst)> step) {
  if (is_fixed()) return b_.none();
  const Inst sum = b_.Local(initial);
  b_.Repeat(b_.U32(b_.features().workgroup_size), [&](Inst i) {
    const Inst lane = b_.Binary(Op::OpISub, b_.Load(b_.AccessChain(seats_, {i})), base_);
    b_.If(b_.Compare(Op::OpULessThan, b_.Binary(Op::OpISub, lane, first), count), [&] {
      const Inst value = b_.Load(b_.AccessChain(values_, {i}));
      b_.Store(sum, step(b_.Load(sum), value, lane));
    });
  });
  return b_.Load(sum);
}

Inst Subgroup::FoldAll(Inst initial, absl::FunctionRef<Inst(Inst, Inst, Inst)> step) {
  const Inst first = b_.U32(0);
  return Fold(initial, first, b_.U32(kAllLanes), step);
}

Subgroup::Expected Subgroup::At(Inst source) {
  const Inst size = b_.U32(b_.features().workgroup_size);
  if (is_fixed()) return {b_.none(), b_.Compare(Op::OpULessThan, source, size)};
  const Inst is_active = b_.Local(b_.Constant(b_.Bool(), 0));
  const Inst zero = b_.Null(values_.type().pointee().component(0));
  const Inst found = Fold(zero, source, b_.U32(1), [&](Inst, Inst value, Inst) {
    b_.Store(is_active, b_.Constant(b_.Bool(), 1));
    return value;
  });
  return {found, b_.Load(is_active)};
}

Inst Subgroup::Run(Op opcode, Type type, const Args& operands) {
  Args all = {ScopeId(b_, spv::Scope::Subgroup)};
  all.insert(all.end(), operands.begin(), operands.end());
  const uint32_t draw = b_.random().Below(10);
  if (draw == 0) {
    // The invocations part, and must be together again after the merge.
    b_.If(DivergentCondition(b_), [&] { b_.Observe(b_.U32(1)); });
  } else if (draw == 1) {
    const Inst result = b_.Local(b_.Null(type));
    b_.Repeat(b_.Binary(Op::OpIAdd, UniformBelow(b_, 3), b_.U32(1)),
              [&](Inst) { b_.Store(result, b_.Emit(opcode, type, all)); });
    return b_.Load(result);
  } else if (draw < 4) {
    std::vector<Arg*> passed;
    std::vector<Inst> arguments;
    std::vector<Type> types;
    for (Arg& operand : all) {
      if (operand.kind != WordKind::kId || !b_.module().def(operand.value).function()) continue;
      passed.push_back(&operand);
      types.push_back(arguments.emplace_back(b_.module().def(operand.value)).type());
    }
    const Inst function = b_.Define(type, types, [&](absl::Span<const Inst> parameters) {
      for (size_t i = 0; i < passed.size(); ++i) *passed[i] = parameters[i];
      b_.Emit(Op::OpReturnValue, {b_.Emit(opcode, type, all)});
    });
    return b_.Call(function, arguments);
  }
  return b_.Emit(opcode, type, all);
}

void Subgroup::Check(Op opcode, Type type, const Args& operands, const Expected& expected) {
  const auto check = [&] {
    Inst result = Run(opcode, type, operands);
    // A driver may merge the instruction into the arithmetic that uses it.
    if (is_fixed() && type.scalar().is_number() && b_.random().Percent(30)) {
      const Inst last = b_.module().def(operands.empty() ? 0 : operands.back().value);
      const Inst other =
          last.type() == type && operands.back().kind == WordKind::kId && b_.random().Coin()
              ? last
              : result;
      const Op integer = b_.random().Pick(std::array{Op::OpIAdd, Op::OpIMul, Op::OpBitwiseAnd});
      result = b_.Binary(type.scalar().is_float() ? Op::OpFAdd : integer, result, other);
    }
    const auto observe = [&] {
      if (expected.is_defined) {
        const Inst kept = b_.Local(is_fixed() ? b_.Null(type) : expected.value);
        b_.If(expected.is_defined, [&] { b_.Store(kept, result); });
        result = b_.Load(kept);
      }
      b_.Observe(is_fixed()               ? result
                 : type.scalar().is_int() ? b_.Binary(Op::OpBitwiseXor, result, expected.value)
                                          : AreEqual(b_, result, expected.value));
    };
    // A compiler that moves the instruction to its only use leaves some lanes out of it.
    const uint32_t draw = b_.random().Below(10);
    if (draw < 3) return b_.If(DivergentCondition(b_), observe);
    if (draw == 3) return b_.Repeat(b_.HiddenBelow(b_.Uint(), 3), [&](Inst) { observe(); });
    observe();
  };
  if (b_.random().Percent(15)) return b_.If(UniformCondition(b_), check);
  check();
}

}  // namespace morph::generator
