#include "generators/composites/composer.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

namespace morph::generator::composites {
namespace {

using spv::StorageClass;

constexpr int kLargestCard = 20;

uint64_t LowBits(uint32_t count) { return count == 64 ? ~uint64_t{0} : (uint64_t{1} << count) - 1; }

uint32_t ScalarsBefore(Type type, const Path& path) {
  uint32_t count = 0;
  for (uint32_t index : path) {
    for (uint32_t i = 0; i < index; ++i) count += CountScalars(type.component(i));
    type = type.component(index);
  }
  return count;
}

std::vector<Path> ScalarPaths(Type type) {
  if (type.is_scalar()) return {{}};
  std::vector<Path> paths = AllPaths(type);
  std::erase_if(paths, [&](const Path& path) { return !type.ComponentAt(path).is_scalar(); });
  return paths;
}

Args WithLiterals(Args args, absl::Span<const uint32_t> literals) {
  for (uint32_t literal : literals) args.emplace_back(Literal(literal));
  return args;
}

// Vulkan allows no Function or Private variable of such a type.
bool HasLayout(Type type) { return !type.annotations().empty(); }

Composer::Origin DrawOrigin(Random& random) {
  using enum Composer::Origin;
  return random.Pick(std::array{kHidden, kHidden, kMixed, kMixed, kConstant});
}

}  // namespace

Inst HiddenChoice(ProbeBuilder& b, absl::Span<const Inst> constants) {
  const Type type = b.Array(constants[0].type(), constants.size());
  const Inst table = b.Variable(StorageClass::Private, type, b.Composite(type, constants));
  return b.Load(b.AccessChain(table, {b.HiddenBelow(b.Uint(), constants.size())}));
}

Inst DrawIndex(ProbeBuilder& b, uint32_t bound) {
  Random& random = b.random();
  const uint32_t width = random.Percent(80) ? 32 : random.Pick(b.features().int_widths);
  const Type type = b.Integer(width, random.Coin());
  return random.Percent(25) ? b.Constant(type, random.Below(bound)) : b.HiddenBelow(type, bound);
}

Composer::Composer(ProbeBuilder& b) : Composer(b, DrawOrigin(b.random())) {}

Composer::Composer(ProbeBuilder& b, Origin origin) : b_(b), random_(b.random()), origin_(origin) {
  Random program = b.ProgramRandom(0);
  const auto draws = [&](uint32_t of_programs, uint32_t of_probes) {
    return program.Percent(of_programs) && random_.Percent(of_probes);
  };
  allows_null_ = draws(35, 60);
  allows_undefined_ = draws(60, 50);
  uses_spec_ops_ = draws(35, 60) || origin == Origin::kSpecialized;
  for (int card = 1; card <= kLargestCard; ++card) deck_.insert(deck_.end(), {card, -card});
  random_.Shuffle(deck_);
  scale_ = random_.Coin() ? 1 : random_.Bits() | 1;
}

uint64_t Composer::Bits(Type scalar, uint32_t card) const {
  const int number = deck_[card % deck_.size()];
  if (scalar.is_bool()) return number > 0;
  if (scalar.is_float()) return FloatBits(number, scalar.width());
  return number * scale_ & LowBits(scalar.width());
}

Inst Composer::Plain(Type type) {
  if (type.is_scalar()) return b_.Constant(type, Bits(type, dealt_++));
  SmallVector<Inst> parts;
  for (uint32_t i = 0; i < type.component_count(); ++i) parts.push_back(Plain(type.component(i)));
  return b_.Composite(type, parts);
}

Inst Composer::Constant(Type type) {
  if (allows_null_ && random_.Percent(15)) return b_.Null(type);
  if (type.is_scalar()) {
    const bool can_specialize = type.is_bool() || type.width() == 32;
    if (origin_ != Origin::kSpecialized || !can_specialize || random_.Coin()) return Plain(type);
    const uint32_t card = dealt_++;
    return b_.Specialized(type, Bits(type, card + kLargestCard), Bits(type, card));
  }
  SmallVector<Inst> parts;
  for (uint32_t i = 0; i < type.component_count(); ++i) {
    parts.push_back(Constant(type.component(i)));
  }
  const bool is_fixed = std::ranges::none_of(parts, [](Inst part) {
    return part.Is(Op::OpSpecConstant, Op::OpSpecConstantTrue, Op::OpSpecConstantFalse,
                   Op::OpSpecConstantComposite);
  });
  if (is_fixed && !(uses_spec_ops_ && random_.Percent(30))) return b_.Composite(type, parts);
  return b_.AddGlobal(Op::OpSpecConstantComposite, type, Args(parts.begin(), parts.end()));
}

Inst Composer::Assembled(Type type) {
  Args parts;
  for (uint32_t i = 0; i < type.component_count(); ++i) {
    parts.emplace_back(Fresh(type.component(i)).inst);
  }
  return b_.Emit(Op::OpCompositeConstruct, type, parts);
}

Inst Composer::Hidden(Type type) {
  if (type.is_scalar()) {
    const uint32_t card = dealt_++;
    return b_.Hidden(type, [&](uint32_t row, uint32_t) { return Bits(type, card + 7 * row); });
  }
  if (HasLayout(type) || random_.Percent(CountScalars(type) <= 4 ? 45 : 20)) return Assembled(type);
  if (random_.Percent(75) || !CanSelect(type)) return HiddenChoice(b_, {Plain(type), Plain(type)});
  return b_.Emit(Op::OpSelect, type, {b_.HiddenBelow(b_.Bool(), 2), Plain(type), Plain(type)});
}

Value Composer::Fresh(Type type) {
  const bool is_hidden =
      origin_ == Origin::kHidden || (origin_ == Origin::kMixed && random_.Coin());
  return {is_hidden ? Hidden(type) : Constant(type)};
}

Value Composer::Base(Type type) {
  if (allows_null_ && random_.Percent(25)) return {b_.Null(type)};
  if (!allows_undefined_ || random_.Percent(40)) return Fresh(type);
  const auto undefined = [&](Type of) -> Value {
    return {random_.Percent(75) ? b_.AddGlobal(Op::OpUndef, of) : b_.Emit(Op::OpUndef, of, {}),
            LowBits(CountScalars(of))};
  };
  if (!type.is_composite() || random_.Percent(70)) return undefined(type);
  SmallVector<Value> parts;
  for (uint32_t i = 0; i < type.component_count(); ++i) {
    parts.push_back(random_.Percent(40) ? undefined(type.component(i)) : Fresh(type.component(i)));
  }
  const bool are_fixed = std::ranges::all_of(parts, [](const Value& part) {
    return part.inst.Is(Op::OpConstant) || (part.inst.Is(Op::OpUndef) && !part.inst.function());
  });
  const Value built = Construct(type, parts);
  if (!are_fixed) return built;
  SmallVector<Inst> constants;
  for (const Value& part : parts) constants.push_back(part.inst);
  return {b_.Composite(type, constants), built.undefined};
}

Inst Composer::Emit(Op opcode, Type type, Args operands) {
  const bool are_constant = std::ranges::all_of(operands, [&](const Arg& operand) {
    return operand.kind != WordKind::kId || b_.module().def(operand.value).IsConstant();
  });
  if (!uses_spec_ops_ || !are_constant) return b_.Emit(opcode, type, operands);
  if (opcode == Op::OpCompositeConstruct) {
    // No constant vector is made of vectors.
    return operands.size() == type.component_count()
               ? b_.AddGlobal(Op::OpSpecConstantComposite, type, operands)
               : b_.Emit(opcode, type, operands);
  }
  operands.insert(operands.begin(), Literal(opcode));
  return b_.AddGlobal(Op::OpSpecConstantOp, type, operands);
}

Value Composer::Extract(Value from, const Path& path) {
  if (path.empty()) return from;
  const Type type = from.type().ComponentAt(path);
  return {Emit(Op::OpCompositeExtract, type, WithLiterals({from.inst}, path)),
          from.undefined >> ScalarsBefore(from.type(), path) & LowBits(CountScalars(type))};
}

Value Composer::Insert(Value part, Value into, const Path& path) {
  if (path.empty()) return part;
  const uint32_t first = ScalarsBefore(into.type(), path);
  const uint64_t kept = into.undefined & ~(LowBits(CountScalars(part.type())) << first);
  return {Emit(Op::OpCompositeInsert, into.type(), WithLiterals({part.inst, into.inst}, path)),
          kept | part.undefined << first};
}

Value Composer::Shuffle(Value first, Value second, absl::Span<const uint32_t> lanes) {
  const uint64_t both = first.undefined | second.undefined << LanesOf(first.type());
  uint64_t undefined = 0;
  for (size_t i = 0; i < lanes.size(); ++i) {
    undefined |= (lanes[i] == kUndefinedLane ? 1 : both >> lanes[i] & 1) << i;
  }
  const Type type = b_.Vector(first.type().scalar(), lanes.size());
  return {Emit(Op::OpVectorShuffle, type, WithLiterals({first.inst, second.inst}, lanes)),
          undefined};
}

Value Composer::Construct(Type type, absl::Span<const Value> parts) {
  Args operands;
  uint64_t undefined = 0;
  uint32_t count = 0;
  for (const Value& part : parts) {
    operands.emplace_back(part.inst);
    undefined |= part.undefined << count;
    count += CountScalars(part.type());
  }
  return {Emit(Op::OpCompositeConstruct, type, operands), undefined};
}

bool Composer::CanSelect(Type type) const {
  return type.is_scalar() || b_.features().version >= Version(1, 4);
}

Value Composer::Select(Inst condition, Value yes, Value no) {
  return {Emit(Op::OpSelect, yes.type(), {condition, yes.inst, no.inst}),
          yes.undefined | no.undefined};
}

Value Composer::Changed(Value value) {
  const Path path = random_.Pick(ScalarPaths(value.type()));
  Value scalar = Extract(value, path);
  const Type type = scalar.type();
  scalar.inst = type.is_bool()
                    ? b_.Emit(Op::OpLogicalNot, type, {scalar.inst})
                    : b_.Binary(type.is_int() ? Op::OpIAdd : Op::OpFAdd, scalar.inst, Plain(type));
  return Insert(scalar, value, path);
}

Value Composer::Defined(Value value, uint64_t spared) {
  if ((value.undefined & ~spared) == 0) return value;
  const std::vector<Path> paths = ScalarPaths(value.type());
  for (size_t i = 0; i < paths.size(); ++i) {
    if (((value.undefined & ~spared) >> i & 1) == 0) continue;
    value = Insert(Fresh(value.type().ComponentAt(paths[i])), value, paths[i]);
  }
  return value;
}

Value Composer::Copied(Value value) {
  if (HasLayout(value.type()) || random_.Percent(40)) {
    return {b_.Emit(Op::OpCopyObject, value.type(), {value.inst}), value.undefined};
  }
  if (random_.Percent(20)) return InFunction(value, [](Value same) { return same; });
  const Inst variable = b_.Variable(
      random_.Percent(70) ? StorageClass::Private : StorageClass::Function, value.type());
  b_.Store(variable, value.inst);
  return {b_.Load(variable), value.undefined};
}

Value Composer::InLoop(Value value, Step step) {
  const Inst variable = b_.Local(value.inst);
  const bool is_counted = random_.Coin();
  uint64_t undefined = value.undefined;
  b_.Repeat(is_counted ? b_.U32(random_.Between(2, 3)) : b_.HiddenBelow(b_.Uint(), 4), [&](Inst) {
    // The next iteration counts on all that this one did.
    const Value next = Defined(step({b_.Load(variable), value.undefined}), value.undefined);
    b_.Store(variable, next.inst);
    if (is_counted) undefined = next.undefined;
  });
  return {b_.Load(variable), undefined};
}

Value Composer::InControlFlow(Value value, Step step) {
  if (random_.Percent(40)) return InLoop(value, step);
  const Inst condition = b_.HiddenBelow(b_.Bool(), 2);
  if (CanSelect(value.type()) && random_.Percent(40)) {
    const Value next = step(value);
    return random_.Coin() ? Select(condition, next, value) : Select(condition, value, next);
  }
  const Inst variable = b_.Local(value.inst);
  uint64_t undefined = 0;
  const auto arm = [&] {
    const Value next = step(value);
    b_.Store(variable, next.inst);
    undefined |= next.undefined;
  };
  if (random_.Percent(35)) {
    b_.If(condition, arm, arm);
  } else {
    b_.If(condition, arm);
    undefined |= value.undefined;
  }
  return {b_.Load(variable), undefined};
}

Value Composer::InFunction(Value value, Step step) {
  uint64_t undefined = 0;
  const Inst function = b_.Define(value.type(), {value.type()}, [&](auto parameters) {
    const Value result = step({parameters[0], value.undefined});
    undefined = result.undefined;
    b_.Emit(Op::OpReturnValue, {result.inst});
  });
  return {b_.Call(function, {value.inst}), undefined};
}

void Composer::Observe(Value value) {
  // A compiler takes extracts apart by one set of rules, and a use of the whole by another.
  if (value.type().is_composite() && random_.Percent(35)) value = Copied(value);
  if (value.undefined == 0 && !uses_spec_ops_ && random_.Percent(40)) return b_.Observe(value.inst);
  const std::vector<Path> paths = ScalarPaths(value.type());
  for (size_t i = 0; i < paths.size(); ++i) {
    if ((value.undefined >> i & 1) == 0) b_.Observe(Extract(value, paths[i]).inst);
  }
}

}  // namespace morph::generator::composites
