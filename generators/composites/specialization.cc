// layout(constant_id = 0) const uint n = 2;  // The test sets it to 3.
// uint a[n + 1]; for (uint i = 0; i < n; ++i) ...
//
// A specialization constant is used in operations, composites, branches, switches, loops and the
// lengths of arrays. A compiler that takes it for its default, or for another, gives other results.

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "generator/generator.h"
#include "generators/composites/composer.h"

namespace morph::generator::composites {
namespace {

using spv::StorageClass;

constexpr Op kTotal[] = {Op::OpIAdd,      Op::OpISub,       Op::OpIMul,
                         Op::OpBitwiseOr, Op::OpBitwiseXor, Op::OpBitwiseAnd};
// Defined for every first operand if the second is from 1 to 31.
constexpr Op kPartial[] = {Op::OpUDiv,
                           Op::OpUMod,
                           Op::OpSDiv,
                           Op::OpShiftLeftLogical,
                           Op::OpShiftRightLogical,
                           Op::OpShiftRightArithmetic};
constexpr Op kComparisons[] = {
    Op::OpIEqual,           Op::OpINotEqual,      Op::OpULessThan,
    Op::OpSLessThan,        Op::OpUGreaterThan,   Op::OpSGreaterThan,
    Op::OpULessThanEqual,   Op::OpSLessThanEqual, Op::OpUGreaterThanEqual,
    Op::OpSGreaterThanEqual};
constexpr Op kLogic[] = {Op::OpLogicalAnd, Op::OpLogicalOr, Op::OpLogicalEqual,
                         Op::OpLogicalNotEqual};

// An integer constant with both of its values.
struct Count {
  Inst inst;
  uint32_t by_default, value;
};

Inst SpecOp(ProbeBuilder& b, Op opcode, Type type, Args operands) {
  operands.insert(operands.begin(), Literal(opcode));
  return b.AddGlobal(Op::OpSpecConstantOp, type, operands);
}

// As an OpSpecConstantOp if it may be one, or now and then as an instruction.
Inst Apply(ProbeBuilder& b, Op opcode, Type type, absl::Span<const Inst> operands) {
  const Args args(operands.begin(), operands.end());
  return std::ranges::all_of(operands, &Inst::IsConstant) && b.random().Percent(70)
             ? SpecOp(b, opcode, type, args)
             : b.Emit(opcode, type, args);
}

// From `least` to `least` + 3, and perhaps worked out from another.
Count DrawCount(ProbeBuilder& b, Type type, uint32_t least) {
  Random& random = b.random();
  const uint32_t first = random.Below(4), second = (first + random.Between(1, 3)) % 4;
  const uint32_t added = random.Percent(35) ? random.Between(1, 2) : 0;
  Inst inst = b.Specialized(type, least + first - added, least + second - added);
  if (added != 0) inst = SpecOp(b, Op::OpIAdd, type, {inst, b.Constant(type, added)});
  return {inst, least + first, least + second};
}

Type DrawInteger(ProbeBuilder& b) { return b.Integer(32, b.random().Coin()); }

Inst DrawCondition(ProbeBuilder& b) {
  Random& random = b.random();
  const bool value = random.Coin();
  if (random.Percent(35)) {
    const Type type = DrawInteger(b);
    const Count count = DrawCount(b, type, 0);
    const Inst limit = b.Constant(type, value ? count.value : count.by_default);
    return Apply(b, random.Pick(kComparisons), b.Bool(), {count.inst, limit});
  }
  const Inst flag = b.Specialized(b.Bool(), !value, value);
  if (random.Percent(60)) return flag;
  if (random.Coin()) return Apply(b, Op::OpLogicalNot, b.Bool(), {flag});
  const Inst other = random.Coin() ? DrawCondition(b) : b.HiddenBelow(b.Bool(), 2);
  return Apply(b, random.Pick(kLogic), b.Bool(), {flag, other});
}

void Operations(ProbeBuilder& b) {
  Random& random = b.random();
  const Type type = DrawInteger(b);
  // Defaults that a rewrite rule would take, and that two constants share.
  const uint32_t by_default = random.Coin() ? random.Below(2) : DrawEdge(random, type);
  const auto draw = [&] { return b.Specialized(type, by_default, DrawInput(random, type)); };
  Inst value = draw();
  for (uint32_t count = random.Between(1, 3); count > 0; --count) {
    const Op partial = random.Pick(kPartial);
    const bool suits = !type.is_signed() || (partial != Op::OpUDiv && partial != Op::OpUMod);
    if (suits && random.Percent(35)) {
      value = Apply(b, partial, type, {value, DrawCount(b, type, 1).inst});
    } else if (random.Percent(15)) {
      value = Apply(b, random.Coin() ? Op::OpNot : Op::OpSNegate, type, {value});
    } else {
      std::array operands = {value, random.Percent(35) ? b.Hidden(type)
                                    : random.Coin()    ? draw()
                                                       : b.Constant(type, DrawEdge(random, type))};
      random.Shuffle(operands);
      value = Apply(b, random.Pick(kTotal), type, operands);
    }
  }
  const uint32_t width = random.Pick(b.features().int_widths);
  b.Observe(width == 32 ? value : Apply(b, Op::OpSConvert, b.Int(width), {value}));
}

void Floats(ProbeBuilder& b) {
  Random& random = b.random();
  const uint32_t by_default = FloatBits(random.Below(3), 32);
  Inst value = b.Specialized(b.Float(), by_default, FloatBits(random.Between(7, 40) / -2.0, 32));
  if (random.Percent(20)) value = Apply(b, Op::OpQuantizeToF16, b.Float(), {value});
  const Type type = DrawFloat(b);
  if (type != value.type()) value = Apply(b, Op::OpFConvert, type, {value});
  const Inst hidden = b.Hidden(type);
  b.Observe(b.Binary(random.Pick(std::array{Op::OpFMul, Op::OpFAdd, Op::OpFSub}), hidden, value));
}

void Composites(ProbeBuilder& b) {
  Random& random = b.random();
  Composer composer(b, Composer::Origin::kSpecialized);
  const Type scalar = random.Pick(std::array{b.Uint(), b.Int(), b.Float(), b.Float(), b.Bool()});
  const Type type = DrawComposite(b, {scalar}, random.Between(1, 3), 8);
  Value value = composer.Fresh(type);
  for (uint32_t count = random.Below(3); count > 0; --count) {
    if (value.type().is_vector() && random.Percent(60)) {
      const Value other = composer.Fresh(b.Vector(scalar, random.Between(2, 4)));
      SmallVector<uint32_t> lanes(random.Between(2, 4));
      for (uint32_t& lane : lanes) {
        lane = random.Below(LanesOf(value.type()) + LanesOf(other.type()));
      }
      value = composer.Shuffle(value, other, lanes);
    } else {
      const Path path = random.Pick(AllPaths(value.type()));
      value = composer.Insert(composer.Fresh(value.type().ComponentAt(path)), value, path);
    }
  }
  if (value.type().is_struct() || !value.inst.IsConstant() || random.Percent(70)) {
    return composer.Observe(value);
  }
  const Inst table = b.Variable(random.Coin() ? StorageClass::Private : StorageClass::Function,
                                value.type(), value.inst);
  b.Observe(
      b.Load(b.AccessChain(table, {b.HiddenBelow(b.Uint(), value.type().component_count())})));
}

// log = log * 31 + mark
void Log(ProbeBuilder& b, Inst log, Inst mark) {
  const Inst old = b.Load(log);
  const Inst scaled = b.Binary(Op::OpIMul, old, b.U32(31));
  b.Store(log, b.Binary(Op::OpIAdd, scaled, mark));
}

void Branches(ProbeBuilder& b) {
  Random& random = b.random();
  const Inst log = b.Local(random.Coin() ? b.Hidden(b.Uint()) : b.U32(1));
  const Inst condition = DrawCondition(b);
  if (random.Percent(35)) {
    const Inst yes = random.Coin() ? b.Hidden(b.Uint()) : b.U32(5);
    Log(b, log, Apply(b, Op::OpSelect, b.Uint(), {condition, yes, b.U32(6)}));
  } else if (random.Coin()) {
    b.If(condition, [&] { Log(b, log, b.U32(2)); });
  } else {
    b.If(condition, [&] { Log(b, log, b.U32(3)); }, [&] { Log(b, log, b.U32(4)); });
  }
  b.Observe(b.Load(log));
}

void Switch(ProbeBuilder& b) {
  Random& random = b.random();
  const Inst log = b.Local(b.Hidden(b.Uint()));
  const Count selector = DrawCount(b, DrawInteger(b), 0);
  const Label merge = b.NewLabel();
  std::vector<Label> cases = {b.NewLabel()};
  Args operands = {selector.inst, cases[0]};
  for (uint32_t literal = 0; literal < 4; ++literal) {
    if (random.Percent(30)) continue;
    cases.push_back(b.NewLabel());
    operands.insert(operands.end(), {Literal(literal), cases.back()});
  }
  b.Emit(Op::OpSelectionMerge, {merge, Literal(0)});
  b.Emit(Op::OpSwitch, operands);
  for (uint32_t i = 0; i < cases.size(); ++i) {
    b.Begin(cases[i]);
    Log(b, log, b.U32(i + 1));
    b.Branch(i > 0 && i + 1 < cases.size() && random.Percent(20) ? cases[i + 1] : merge);
  }
  b.Begin(merge);
  b.Observe(b.Load(log));
}

// One or more of the start, the limit and the step are specialized.
void Loop(ProbeBuilder& b) {
  Random& random = b.random();
  const Type type = DrawInteger(b);
  const uint32_t which = random.Pick(std::array{1, 2, 2, 2, 4, 3, 6});
  const Inst start = which & 1 ? DrawCount(b, type, 0).inst : b.Constant(type, 0);
  const Inst limit = which & 2 ? DrawCount(b, type, 2).inst : b.Constant(type, 5);
  const Inst step = which & 4 ? DrawCount(b, type, 1).inst : b.Constant(type, 1);
  const Inst log = b.Local(b.Hidden(b.Uint()));
  const Inst counter = b.Local(start);
  const Label header = b.NewLabel(), body = b.NewLabel(), next = b.NewLabel(), merge = b.NewLabel();
  b.Branch(header);
  b.Begin(header);
  const Inst goes_on =
      b.Compare(type.is_signed() ? Op::OpSLessThan : Op::OpULessThan, b.Load(counter), limit);
  const auto control =
      random.Coin() ? spv::LoopControlMask::Unroll : spv::LoopControlMask::MaskNone;
  b.Emit(Op::OpLoopMerge, {merge, next, Literal(control)});
  b.Emit(Op::OpBranchConditional, {goes_on, body, merge});
  b.Begin(body);
  Log(b, log, b.Bitcast(b.Uint(), b.Load(counter)));
  b.Branch(next);
  b.Begin(next);
  b.Store(counter, b.Binary(Op::OpIAdd, b.Load(counter), step));
  b.Branch(header);
  b.Begin(merge);
  b.Observe(b.Load(log));
}

// It is filled in a loop, perhaps changed as a value, and read back to its end.
void Array(ProbeBuilder& b) {
  Random& random = b.random();
  const Type word = b.Uint();
  const Count length = DrawCount(b, word, 1);
  const Type type = b.DeclareType(Op::OpTypeArray, {word, length.inst});
  const auto declare = [&] {
    const StorageClass storage = random.Coin() ? StorageClass::Private : StorageClass::Function;
    if (random.Percent(70)) return b.Variable(storage, type);
    return b.AccessChain(b.Variable(storage, b.Struct({word, type})), {b.U32(1)});
  };
  Inst array = declare();
  const Inst seed = b.Hidden(word);
  b.Repeat(length.inst, [&](Inst i) {
    const Inst element = b.AccessChain(array, {i});
    b.Store(element, b.Binary(Op::OpIAdd, seed, i));
  });
  const uint32_t shared = std::min(length.by_default, length.value);
  if (random.Percent(60)) {
    Inst value = b.Load(array);
    for (uint32_t i = random.Coin() ? 0 : shared - 1; i < shared; ++i) {
      value = b.Emit(Op::OpCompositeInsert, type, {b.Hidden(word), value, Literal(i)});
    }
    b.Observe(b.Emit(Op::OpCompositeExtract, word, {value, Literal(random.Below(shared))}));
    array = declare();
    b.Store(array, value);
  }
  if (random.Coin()) {
    return b.Observe(
        b.Load(b.AccessChain(array, {Apply(b, Op::OpISub, word, {length.inst, b.U32(1)})})));
  }
  const Inst log = b.Local(b.U32(1));
  b.Repeat(length.inst, [&](Inst i) { Log(b, log, b.Load(b.AccessChain(array, {i}))); });
  b.Observe(b.Load(log));
}

void Index(ProbeBuilder& b) {
  Random& random = b.random();
  Composer composer(b);
  const Type scalar = DrawScalar(b);
  const Inst index = DrawCount(b, DrawInteger(b), 0).inst;
  const Inst whole = composer.Fresh(random.Coin() ? b.Vector(scalar, 4) : b.Array(scalar, 4)).inst;
  if (whole.type().is_vector() && random.Percent(70)) {
    return b.Observe(random.Coin() ? b.Emit(Op::OpVectorExtractDynamic, scalar, {whole, index})
                                   : b.Emit(Op::OpVectorInsertDynamic, whole.type(),
                                            {whole, composer.Fresh(scalar).inst, index}));
  }
  const Inst variable = b.Local(whole);
  const Inst element = b.AccessChain(variable, {index});
  if (random.Coin()) return b.Observe(b.Load(element));
  b.Store(element, composer.Fresh(scalar).inst);
  b.Observe(b.Load(variable));
}

bool Generate(ProbeBuilder& b) {
  std::vector<void (*)(ProbeBuilder&)> uses = {Operations, Operations, Floats,   Composites,
                                               Composites, Branches,   Branches, Switch,
                                               Loop,       Index};
  if (b.ProgramRandom(4).Percent(60)) uses.insert(uses.end(), 2, Array);
  b.random().Pick(uses)(b);
  return true;
}

const RegisterGenerator kGenerator({
    .name = "specialization",
    .summary = "Specialization constants that the test sets, in every kind of use.",
    .family = "composites",
    .weight = 5,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator::composites
