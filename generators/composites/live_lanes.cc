// v = mix(a + b, c, vec3(0, 1, t)).zxy; observe(v.y);
//
// Only some lanes of a chain of operations are read. Most operations work lane by lane, so that a
// compiler may drop the other lanes, and some only look as if they did.

#include <array>
#include <cstdint>
#include <vector>

#include "generator/generator.h"
#include "generators/composites/composer.h"

namespace morph::generator::composites {
namespace {

struct Operation {
  semantics::Opcode opcode;
  uint32_t operands;
};

constexpr Operation kOnIntegers[] = {
    {Op::OpIAdd, 2},    {Op::OpIAdd, 2},       {Op::OpISub, 2},
    {Op::OpIMul, 2},    {Op::OpBitwiseXor, 2}, {Op::OpNot, 1},
    {Op::OpSNegate, 1}, {GLSLstd450UMin, 2},   {GLSLstd450SMax, 2},
};
constexpr Operation kOnFloats[] = {
    {Op::OpFAdd, 2},     {Op::OpFAdd, 2},     {Op::OpFSub, 2},     {Op::OpFNegate, 1},
    {GLSLstd450FAbs, 1}, {GLSLstd450FMin, 2}, {GLSLstd450FMax, 2},
};
constexpr Operation kOnBools[] = {
    {Op::OpLogicalNot, 1}, {Op::OpLogicalEqual, 2}, {Op::OpLogicalNotEqual, 2}};
// A chain has one of these at most, or a 16-bit float would overflow.
constexpr Operation kProducts[] = {{Op::OpFMul, 2}, {GLSLstd450Fma, 3}, {GLSLstd450Cross, 2}};

class Lanes {
 public:
  explicit Lanes(ProbeBuilder& b) : b_(b), random_(b.random()), composer_(b, DrawOrigin(b)) {}

  void Run() {
    const Type scalar = random_.Percent(30) ? DrawFloat(b_) : DrawScalar(b_);
    Value value = composer_.Fresh(b_.Vector(scalar, random_.Between(2, 4)));
    std::vector<Value> chain;
    const uint32_t count = random_.Between(1, 4);
    const uint32_t special = random_.Coin() ? count - 1 : random_.Below(count + 1);
    for (uint32_t i = 0; i < count; ++i) {
      if (i == special) {
        value = {scalar.is_float() ? OnFloats(value.inst) : OnIntegers(value.inst)};
      } else if (random_.Percent(25)) {
        value = composer_.InControlFlow(value, [&](Value from) { return Move(LaneWise(from)); });
      } else {
        value = random_.Percent(60) ? LaneWise(value) : Move(value);
      }
      chain.push_back(value);
    }
    for (uint32_t reads = random_.Between(1, LanesOf(value.type()) - 1); reads > 0; --reads) {
      ObserveLane(value);
    }
    if (random_.Percent(30)) ObserveLane(random_.Pick(chain));
  }

 private:
  static Composer::Origin DrawOrigin(ProbeBuilder& b) {
    return b.random().Percent(70) ? Composer::Origin::kHidden : Composer::Origin::kMixed;
  }

  Inst Fresh(Type type) { return composer_.Fresh(type).inst; }

  Inst Apply(const Operation& operation, Inst vector) {
    Args operands = {vector};
    while (operands.size() < operation.operands) operands.emplace_back(Fresh(vector.type()));
    random_.Shuffle(operands);
    return b_.Emit(operation.opcode, vector.type(), operands);
  }

  Value LaneWise(Value value) {
    const Type scalar = value.type().scalar();
    return {Apply(scalar.is_int()     ? random_.Pick(absl::MakeSpan(kOnIntegers))
                  : scalar.is_float() ? random_.Pick(absl::MakeSpan(kOnFloats))
                                      : random_.Pick(absl::MakeSpan(kOnBools)),
                  value.inst)};
  }

  // In a loop, lanes that are dead at first come to life.
  Value Move(Value value) {
    const uint32_t length = LanesOf(value.type());
    if (random_.Percent(40)) {
      const Value lane = random_.Coin() ? composer_.Fresh(value.type().scalar())
                                        : composer_.Extract(value, {random_.Below(length)});
      return composer_.Insert(lane, value, {random_.Below(length)});
    }
    SmallVector<uint32_t> lanes;
    const uint32_t turn = random_.Between(1, length - 1);
    for (uint32_t i = 0; i < length; ++i) lanes.push_back((i + turn) % length);
    if (random_.Coin()) lanes[random_.Below(length)] += length;
    const Value other = random_.Coin() ? value : composer_.Fresh(value.type());
    return composer_.Shuffle(value, other, lanes);
  }

  // Each lane is 0, 1 or something else, in a constant, a construction or an insert.
  Inst DrawWeights(Type type) {
    const Type scalar = type.scalar();
    std::vector<Inst> lanes;
    for (uint32_t i = 0; i < LanesOf(type); ++i) {
      const double weight = random_.Pick(std::array{0.0, 0.0, 1.0, 1.0, 1.0, 0.5, 0.25});
      lanes.push_back(weight == 0 && random_.Percent(25) ? b_.Null(scalar)
                                                         : b_.Number(scalar, weight));
    }
    const Inst constant = random_.Percent(5) ? b_.Null(type) : b_.Composite(type, lanes);
    if (random_.Percent(40)) return constant;
    if (random_.Percent(15)) return composer_.Copied({constant}).inst;
    const uint32_t lane = random_.Below(lanes.size());
    lanes[lane] = b_.Hidden(
        scalar, [&](uint32_t row, uint32_t) { return FloatBits(row % 4 / 4.0, scalar.width()); });
    return random_.Coin()
               ? b_.Emit(Op::OpCompositeInsert, type, {lanes[lane], constant, Literal(lane)})
               : b_.Emit(Op::OpCompositeConstruct, type, Args(lanes.begin(), lanes.end()));
  }

  Inst OnFloats(Inst vector) {
    const Type type = vector.type(), scalar = type.scalar();
    switch (random_.Below(10)) {
      case 0:
        return b_.Emit(Op::OpVectorTimesScalar, type, {vector, Fresh(scalar)});
      case 1: {
        const Inst dot = b_.Emit(Op::OpDot, scalar, {vector, DrawWeights(type)});
        return composer_.Insert({dot}, {vector}, {random_.Below(LanesOf(type))}).inst;
      }
      case 2: {
        const uint32_t columns = random_.Between(2, 4);
        std::vector<Inst> weights;
        while (weights.size() < columns) weights.push_back(DrawWeights(type));
        const Inst matrix = b_.Emit(Op::OpCompositeConstruct, b_.Matrix(type, columns),
                                    Args(weights.begin(), weights.end()));
        return b_.Emit(Op::OpVectorTimesMatrix, b_.Vector(scalar, columns), {vector, matrix});
      }
      case 3:
      case 4:
        return Apply(kProducts[LanesOf(type) == 3 && random_.Coin() ? 2 : random_.Below(2)],
                     vector);
      case 5:
        return Converted(vector, Op::OpFConvert, DrawFloat(b_));
      default:
        return b_.Emit(GLSLstd450FMix, type, {vector, Fresh(type), DrawWeights(type)});
    }
  }

  Inst OnIntegers(Inst vector) {
    const Type type = vector.type(), scalar = type.scalar();
    if (scalar.is_bool()) {
      const Inst all = b_.Emit(random_.Coin() ? Op::OpAny : Op::OpAll, scalar, {vector});
      return composer_.Insert({all}, {vector}, {random_.Below(LanesOf(type))}).inst;
    }
    const uint32_t width = random_.Pick(b_.features().int_widths);
    const uint32_t bits = LanesOf(type) * scalar.width();
    if (bits % width == 0 && bits / width >= 2 && bits / width <= 4 && random_.Percent(70)) {
      return b_.Bitcast(b_.Vector(b_.Integer(width, !scalar.is_signed()), bits / width), vector);
    }
    if (width != scalar.width()) return Converted(vector, Op::OpSConvert, b_.Int(width));
    const Inst condition = b_.Compare(Op::OpSLessThan, vector, Fresh(type));
    return b_.Emit(Op::OpSelect, type, {condition, Fresh(type), Fresh(type)});
  }

  Inst Converted(Inst vector, Op opcode, Type scalar) {
    if (scalar == vector.type().scalar()) return vector;
    return b_.Emit(opcode, b_.Vector(scalar, LanesOf(vector.type())), {vector});
  }

  void ObserveLane(Value vector) {
    b_.Observe(b_.Extract(vector.inst, {random_.Below(LanesOf(vector.type()))}));
  }

  ProbeBuilder& b_;
  Random& random_;
  Composer composer_;
};

bool Generate(ProbeBuilder& b) {
  Lanes(b).Run();
  return true;
}

const RegisterGenerator kGenerator({
    .name = "live_lanes",
    .summary = "Operations on vectors, of which only some lanes are read.",
    .family = "composites",
    .weight = 4,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator::composites
