#include "generators/expressions/expression.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <numeric>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "generators/expressions/known_values.h"

namespace morph::generator {
namespace {

using Form = Operation::Form;
using spv::Decoration;

constexpr uint32_t kCandidates = 20;

const Pattern& AnyLeaf() {
  static const absl::NoDestructor<Pattern> leaf(Pattern{"_"});
  return *leaf;
}

class Expression {
 public:
  Expression(ProbeBuilder& builder, const ExpressionOptions& options)
      : b_(builder),
        random_(builder.random()),
        options_(options),
        theme_(options.theme ? *options.theme : Theme::Draw(random_, builder.features())),
        typing_(random_, builder.features(), theme_),
        known_(builder, options.constants == Constants::kSome ? kCandidates : 1),
        leaves_(builder, known_, options.constants),
        has_temporaries_(random_.Percent(builder.features().temporaries_percent)),
        // Infinities and NaNs are preserved only through what is NoContraction.
        precise_percent_(b_.features().Has(spv::Capability::SignedZeroInfNanPreserve) &&
                                 random_.Coin()
                             ? 100
                             : random_.Pick(std::array{0, 0, 0, 0, 0, 0, 50, 100})) {}

  bool Probe(const Pattern& pattern) {
    const Operation* const root = Choose(pattern, std::nullopt);
    const Shape shape = typing_.DrawResult(*root);
    const Inst value = typing_.CanGive(*root, shape) ? Build(pattern, *root, shape) : b_.none();
    if (!value) return false;
    // A rule may take it for granted that nothing else uses what it rewrites.
    if (inner_.size() > 1 && random_.Percent(8)) Observe(random_.Pick(inner_));
    Observe(value);
    return known_.ChooseRows();
  }

 private:
  bool Departs() { return random_.Percent(options_.departures_percent); }

  // Null if none can give the result.
  const Operation* Choose(const Pattern& pattern, const std::optional<Shape>& result) {
    const auto fits = [&](const Operation* one) {
      return !result || typing_.CanGive(*one, *result);
    };
    const auto earlier = chosen_.find(pattern.word);
    if (earlier != chosen_.end() && fits(earlier->second) && !Departs()) return earlier->second;
    const auto weight_of = [&](const Operation* one) {
      return !fits(one) ? 0 : options_.ignores_weights ? 1 + one->weight / 6 : one->weight;
    };
    uint32_t total = 0;
    for (const Operation* one : pattern.choices) total += weight_of(one);
    uint32_t draw = random_.Below(total);
    for (const Operation* one : pattern.choices) {
      if (draw < weight_of(one)) return pattern.word.empty() ? one : chosen_[pattern.word] = one;
      draw -= weight_of(one);
    }
    return nullptr;
  }

  // One for each of the operation's operands.
  SmallVector<const Pattern*> Arrange(const Pattern& pattern, const Operation& operation) {
    const size_t count = operation.operands.size();
    const size_t given = std::min(pattern.operands.size(), count);
    SmallVector<const Pattern*> operands(count, &AnyLeaf());
    const size_t first = random_.Percent(60) ? 0 : random_.Below(count - given + 1);
    for (size_t i = 0; i < given; ++i) operands[first + i] = &pattern.operands[i];
    if (count < 2 || options_.departures_percent == 0) return operands;
    if (Departs() || (random_.Percent(30) && operation.IsIn("swap"))) {
      std::swap(operands[count - 2], operands[count - 1]);
    }
    for (const Pattern*& operand : operands) {
      if (operand->is_leaf() && Departs()) operand = &AnyLeaf();
    }
    return operands;
  }

  Inst Build(const Pattern& pattern, const Operation& operation, const Shape& result) {
    const std::optional<SmallVector<Shape>> shapes = typing_.Signature(operation, result);
    if (!shapes) return b_.none();
    const SmallVector<const Pattern*> patterns = Arrange(pattern, operation);
    SmallVector<Inst> operands(patterns.size(), b_.none());
    Inst sibling = b_.none();
    // New leaves come last, so that they can be drawn to suit the rest.
    for (const int turn : {0, 1, 2}) {
      for (size_t i = 0; i < patterns.size(); ++i) {
        if (operands[i] || TurnOf(*patterns[i]) > turn) continue;
        const Slot& slot = operation.operands[i];
        const Shape& shape = (*shapes)[i + 1];
        operands[i] = Operand(*patterns[i], {shape, slot.role, (*shapes)[1], result, sibling});
        if (!operands[i]) return b_.none();
        if (slot.role == Slot::Role::kValue && shape.scalar != kBools) sibling = operands[i];
        if (slot.is_same || operation.opcode == Op::OpBitcast)
          operands[i] = WithSign(operands[i], shape);
      }
    }
    if (operation.IsIn("clamp")) OrderBounds(operation, operands);
    const Inst value = Apply(operation, shapes->front().Declare(b_), operands);
    leaves_.Remember(pattern.name, value);
    return known_.candidates().empty() ? b_.none() : inner_.emplace_back(value);
  }

  int TurnOf(const Pattern& pattern) const {
    if (!pattern.is_leaf() || leaves_.IsNamed(pattern.word)) return 0;
    return pattern.word == "_" || pattern.word == "?" || pattern.word == "k" ||
                   pattern.word[0] >= 'u'
               ? 2
               : 1;
  }

  Inst Operand(const Pattern& pattern, const Site& site) {
    if (pattern.is_leaf()) return Carried(leaves_.Make(pattern.word, site));
    if (options_.inner_shape && !site.shape.IsLike(*options_.inner_shape)) return b_.none();
    const Operation* const operation = Choose(pattern, site.shape);
    return operation ? Carried(Build(pattern, *operation, site.shape)) : b_.none();
  }

  Inst WithSign(Inst value, const Shape& shape) {
    const Type type = shape.Declare(b_);
    return value.type() == type ? value : known_.AddMoved(b_.Bitcast(type, value), value);
  }

  // Half of all pairs of constants would make it undefined.
  void OrderBounds(const Operation& clamp, SmallVector<Inst>& operands) {
    if (known_.candidates().empty()) return;
    const Type scalar = operands[1].type().scalar();
    const auto number = [&](Inst bound) -> long double {
      const uint64_t bits = known_.Of(bound, known_.candidates()[0])[0].bits;
      if (scalar.is_float()) return semantics::FloatFromBits(bits, scalar.width());
      if (clamp.opcode == GLSLstd450UClamp) return bits;
      return semantics::SignExtend(bits, scalar.width());
    };
    if (number(operands[1]) > number(operands[2])) std::swap(operands[1], operands[2]);
  }

  // As a front end would: through a variable, which may be set on both sides of a branch.
  Inst Carried(Inst value) {
    if (!value || !has_temporaries_ || options_.constants == Constants::kOnlySpecialization)
      return value;
    const Inst variable = b_.Local(value);
    if (random_.Percent(10)) b_.If(b_.Hidden(b_.Bool()), [&] { b_.Store(variable, value); });
    return known_.AddMoved(b_.Load(variable), value);
  }

  Inst Emit(const Operation& operation, Type type, absl::Span<const Inst> operands,
            absl::Span<const uint32_t> literals = {}) {
    const bool is_specialization =
        options_.constants == Constants::kOnlySpecialization && operation.IsIn("spec") &&
        std::ranges::all_of(operands, &Inst::IsConstant) &&
        (operation.opcode != Op::OpUConvert || b_.features().version >= Version(1, 4));
    Args args;
    if (is_specialization) args.emplace_back(Literal(operation.opcode.core));
    args.insert(args.end(), operands.begin(), operands.end());
    for (uint32_t literal : literals) args.emplace_back(Literal(literal));
    if (is_specialization) return b_.AddGlobal(Op::OpSpecConstantOp, type, args);
    const Inst value = b_.Emit(operation.opcode, type, args);
    if (type.scalar().is_float() && ClassOf(value.opcode()) == OpcodeClass::kArithmetic &&
        random_.Percent(precise_percent_)) {
      b_.Decorate(value, Decoration::NoContraction);
    }
    if (b_.features().version >= Version(1, 4) && random_.Percent(4) && operation.IsIn("wrap")) {
      const bool is_signed = value.Is(Op::OpSNegate) || random_.Coin();
      b_.Decorate(value, is_signed ? Decoration::NoSignedWrap : Decoration::NoUnsignedWrap);
    }
    return value;
  }

  Inst MemberOf(const Operation& operation, Type type, absl::Span<const Inst> operands) {
    const uint32_t member = operation.form == Form::kSecondMember, lanes = LanesOf(type);
    Type second = type;
    if (operation.opcode == GLSLstd450FrexpStruct && member == 0)
      second = b_.Vector(b_.Int(), lanes);
    const Inst pair = Emit(operation, b_.Struct({operands[0].type(), second}), operands);
    known_.AddComputed(pair, operands);
    SmallVector<uint32_t> scalars(lanes);
    std::iota(scalars.begin(), scalars.end(), member * lanes);
    return known_.AddMoved(b_.Extract(pair, {member}), pair, scalars);
  }

  // What OpSelect would give of these operands.
  Inst Phi(Form form, absl::Span<const Inst> operands) {
    const Inst condition = operands[0], if_true = operands[1], if_false = operands[2];
    const Label before = b_.block();
    if (form == Form::kPhi) {
      Label yes, no = before;
      const auto then = [&] { yes = b_.block(); };
      random_.Coin() ? b_.If(condition, then) : b_.If(condition, then, [&] { no = b_.block(); });
      return b_.Emit(Op::OpPhi, if_true.type(), {if_true, yes, if_false, no});
    }
    const Label header = b_.NewLabel(), latch = b_.NewLabel(), merge = b_.NewLabel();
    const Inst never = b_.Constant(b_.Bool(), 0);
    b_.Branch(header);
    b_.Begin(header);
    const Inst goes_on = b_.Emit(Op::OpPhi, b_.Bool(), {condition, before, never, latch});
    const Inst value = b_.Emit(Op::OpPhi, if_true.type(), {if_false, before, if_true, latch});
    b_.Emit(Op::OpLoopMerge, {merge, latch, Literal(0)});
    b_.Emit(Op::OpBranchConditional, {goes_on, latch, merge});
    b_.Begin(latch);
    b_.Branch(header);
    b_.Begin(merge);
    return value;
  }

  Inst Apply(const Operation& operation, Type type, absl::Span<const Inst> operands) {
    const Inst first = operands[0];
    SmallVector<uint32_t> lanes(LanesOf(type));
    switch (operation.form) {
      case Form::kFirstMember:
      case Form::kSecondMember:
        return MemberOf(operation, type, operands);
      case Form::kLane:
      case Form::kSwizzle:
        for (uint32_t& lane : lanes) lane = random_.Below(LanesOf(first.type()));
        return known_.AddMoved(
            Emit(operation, type, SmallVector<Inst>(type.is_vector() ? 2 : 1, first), lanes), first,
            lanes);
      case Form::kSplat:
        return known_.AddMoved(Emit(operation, type, SmallVector<Inst>(lanes.size(), first)), first,
                               lanes);
      case Form::kPair:
        return known_.AddJoined(Emit(operation, type, operands), operands);
      case Form::kPacked:
        return known_.AddComputed(Emit(operation, type, operands, {0}), operands);
      case Form::kPhi:
      case Form::kLoopPhi:
        return known_.AddComputed(Phi(operation.form, operands), operands);
      case Form::kPlain:
        break;
    }
    const Inst value = Emit(operation, type, operands);
    return value.Is(Op::OpCopyObject) ? known_.AddMoved(value, first)
                                      : known_.AddComputed(value, operands);
  }

  void Observe(Inst value) {
    known_.RequireCertain(value);
    const Shape shape = Shape::Of(value.type());
    if (shape == Shape{kBools, 1, 1} && random_.Percent(15)) {
      const Inst word = b_.OutputWord();
      return b_.If(value, [&] { b_.Store(word, b_.U32(1)); });
    }
    if (shape == Shape{kFloats, 64, 1} && known_.IsExact(value) &&
        !b_.features().Has(spv::Capability::SignedZeroInfNanPreserve)) {
      return b_.Observe(b_.Bitcast(b_.Vector(b_.Uint(), 2), value));
    }
    if (shape.scalar == kFloats && shape.width != 32) {
      const Type single = b_.Vector(b_.Float(), shape.lanes);
      value = known_.AddComputed(b_.Emit(Op::OpFConvert, single, {value}), {value});
      known_.RequireCertain(value);
    }
    b_.Observe(value);
  }

  ProbeBuilder& b_;
  Random& random_;
  const ExpressionOptions& options_;
  const Theme theme_;
  Typing typing_;
  KnownValues known_;
  Leaves leaves_;
  const bool has_temporaries_;
  const uint32_t precise_percent_;
  std::map<std::string_view, const Operation*> chosen_;
  std::vector<Inst> inner_;
};

}  // namespace

bool ProbeExpression(ProbeBuilder& builder, const Pattern& pattern,
                     const ExpressionOptions& options) {
  return Expression(builder, options).Probe(pattern);
}

bool ProbeAnyOf(ProbeBuilder& builder, const std::vector<Pattern>& patterns,
                const ExpressionOptions& options) {
  return ProbeExpression(builder, patterns[builder.random().Below(patterns.size())], options);
}

}  // namespace morph::generator
