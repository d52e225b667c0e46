// Arithmetic and relational instructions on floats, and GLSL.std.450's common functions.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>

#include "execution/interpreter/instructions/componentwise.h"
#include "execution/interpreter/instructions/families.h"

namespace morph::interpreter {
namespace {

double Floor(double x) { return std::floor(x); }
double Ceil(double x) { return std::ceil(x); }
double Trunc(double x) { return std::trunc(x); }
double RoundEven(double x) { return std::nearbyint(x); }
double Sign(double x) { return (x > 0) - (x < 0); }

template <double (*Function)(double)>
Real Stepped(Rules, Real x) {
  return Stepwise(x, Function);
}

// A half goes the way that the driver chooses.
Real Round(Rules, Real x) {
  return WithDoubts(Stepwise(x, RoundEven), FragileIf(std::fabs(x.value - Trunc(x.value)) == 0.5));
}

// Inherited from x - y * whole(x / y).
Real Remainder(Rules f, double exact, Real x, Real y, double (*whole)(double)) {
  if (y.value == 0 && y.error == 0) return {.doubts = kUndefined};
  return f.Inherit(exact, f.Subtract(x, f.Multiply(y, Stepwise(f.Divide(x, y), whole))));
}

Real FRem(Rules f, Real x, Real y) {
  return Remainder(f, std::fmod(x.value, y.value), x, y, Trunc);
}

Real FMod(Rules f, Real x, Real y) {
  const double remainder = std::fmod(x.value, y.value);
  const bool has_wrong_sign = remainder != 0 && (remainder < 0) != (y.value < 0);
  return Remainder(f, has_wrong_sign ? remainder + y.value : remainder, x, y, Floor);
}

template <typename Relation, bool IfUnordered>
Cell Compare(Rules, Real a, Real b) {
  const bool is_unordered = std::isunordered(a.value, b.value);
  return Result(is_unordered ? IfUnordered : Relation()(a.value, b.value), OrderDoubts(a, b));
}

// Unlike NMin and its kin, these may give either operand if one is a NaN.
Doubts NanDoubts(Real a, Real b) { return FragileIf(std::isunordered(a.value, b.value)); }
Real FMin(Rules, Real a, Real b) { return WithDoubts(Min(a, b), NanDoubts(a, b)); }
Real FMax(Rules, Real a, Real b) { return WithDoubts(Max(a, b), NanDoubts(a, b)); }

Real NClamp(Rules, Real x, Real low, Real high) {
  if (low.lowest() > high.highest()) return {.doubts = kUndefined};
  return WithDoubts(Clamp(x, low, high), FragileIf(low.highest() > high.lowest()));
}

Real FClamp(Rules f, Real x, Real low, Real high) {
  return WithDoubts(NClamp(f, x, low, high), NanDoubts(x, low) | NanDoubts(x, high));
}

// Drivers use either formula.
Real Mix(Rules f, Real x, Real y, Real a) {
  return Either(f.Add(f.Multiply(x, f.Subtract({1}, a)), f.Multiply(y, a)),
                f.Add(x, f.Multiply(f.Subtract(y, x), a)));
}

Real Step(Rules, Real edge, Real x) {
  return {x.value < edge.value ? 0.0 : 1.0, 0, OrderDoubts(edge, x)};
}

Real SmoothStep(Rules f, Real low, Real high, Real x) {
  const Real t = Clamp(f.Divide(f.Subtract(x, low), f.Subtract(high, low)), {0}, {1});
  const Real result = f.Multiply(f.Multiply(t, t), f.Subtract({3}, f.Multiply({2}, t)));
  return WithDoubts(result, OrderDoubts(low, high) | UndefinedIf(low.lowest() >= high.highest()));
}

// The result is the fused one, and the error allows for a driver that rounds the product.
Real Fma(Rules f, Real a, Real b, Real c) {
  return f.Inherit(std::fma(a.value, b.value, c.value), f.Add(f.Multiply(a, b), c));
}

int LargestExponent(uint32_t width) { return width == 16 ? 16 : width == 32 ? 128 : 1024; }

void Ldexp(const Instruction& op, Invocation& self) {
  Rules f = op.floats;
  const int largest = LargestExponent(f.width);
  for (uint32_t i = 0; i < op.result.count; ++i) {
    const Real x = f.Load(self[op.in[0]][i]);
    const Int exponent(self[op.in[1]][i], op.in[1].width);
    const int n = static_cast<int>(std::clamp<int64_t>(exponent.s(), -4096, 4096));
    Real result = f.Round({std::ldexp(x.value, n), std::ldexp(x.error, n), x.doubts});
    // With an exponent below the normal ones, the result may be flushed whatever it is.
    if (n < 2 - largest) result = Either(result, {0});
    const bool overflows = n > largest || (std::isinf(result.value) && std::isfinite(x.value));
    self[op.result][i] = f.Store(WithDoubts(result, exponent.doubts | UndefinedIf(overflows)));
  }
}

double Exponent(double x) {
  int exponent = 0;
  std::frexp(x, &exponent);
  return exponent;
}

// The significands, and then the exponents, whose width is the literal.
void Frexp(const Instruction& op, Invocation& self) {
  const uint32_t count = op.in[0].count;
  for (uint32_t i = 0; i < count; ++i) {
    const Real x = op.floats.Load(self[op.in[0]][i]);
    const Real exponent = Stepwise(x, Exponent);
    const Doubts doubts = ValueDoubts(exponent) | UndefinedIf(!std::isfinite(x.value)) |
                          FragileIf(x.error > 0 && x.error >= std::fabs(x.value));
    const int n = std::isfinite(x.value) ? static_cast<int>(exponent.value) : 0;
    self[op.result][i] =
        op.floats.Store({std::ldexp(x.value, -n), std::ldexp(x.error, -n), doubts});
    self[op.result][count + i] = Result(static_cast<int64_t>(n) & Mask(op.literal), doubts);
  }
}

// The fractions, and then the whole parts.
void Modf(const Instruction& op, Invocation& self) {
  const uint32_t count = op.in[0].count;
  for (uint32_t i = 0; i < count; ++i) {
    const Real x = op.floats.Load(self[op.in[0]][i]);
    const Real whole = Stepwise(x, Trunc);
    const double fraction = std::isinf(x.value) ? 0 : x.value - whole.value;
    self[op.result][i] = op.floats.Store({std::copysign(fraction, x.value), x.error, whole.doubts});
    self[op.result][count + i] = op.floats.Store(whole);
  }
}

// Modf and Frexp give the second half of their struct through a pointer.
Handler SplitThroughPointer(Decoder& decoder, const Operation& operation, Instruction& op,
                            Handler split) {
  const Inst pointer = operation.operand(1);
  const Type second_type = pointer.type().pointee();
  if (!second_type) Unsupported("Modf and Frexp through untyped pointers");
  const uint32_t count = op.result.count;
  Instruction whole = op;
  whole.run = split;
  whole.result = decoder.Temporary(2 * count);
  whole.literal = second_type.scalar().width();
  decoder.Emit(whole);
  EmitStore(decoder, pointer, second_type, {whole.result.slot + count, count});
  op.in[0] = whole.result;
  return CopyObject;
}

// clang-format off
Handler CoreHandler(Op opcode) {
  switch (opcode) {
    case Op::OpFNegate: return OnFloats<[](Rules, Real x) { return -x; }>;
    case Op::OpFAdd: return OnFloats<[](Rules f, Real a, Real b) { return f.Add(a, b); }>;
    case Op::OpFSub: return OnFloats<[](Rules f, Real a, Real b) { return f.Subtract(a, b); }>;
    case Op::OpFMul: return OnFloats<[](Rules f, Real a, Real b) { return f.Multiply(a, b); }>;
    case Op::OpFDiv: return OnFloats<[](Rules f, Real a, Real b) { return f.Divide(a, b); }>;
    case Op::OpFRem: return OnFloats<FRem>;
    case Op::OpFMod: return OnFloats<FMod>;
    case Op::OpFmaKHR: return OnFloats<Fma>;

    case Op::OpIsNan:
      return OnFloats<[](Rules, Real x) { return Result(std::isnan(x.value), ValueDoubts(x)); }>;
    case Op::OpIsInf:
      return OnFloats<[](Rules, Real x) { return Result(std::isinf(x.value), ValueDoubts(x)); }>;
    case Op::OpFOrdEqual: return OnFloats<Compare<std::equal_to<>, false>>;
    case Op::OpFUnordEqual: return OnFloats<Compare<std::equal_to<>, true>>;
    case Op::OpFOrdNotEqual: return OnFloats<Compare<std::not_equal_to<>, false>>;
    case Op::OpFUnordNotEqual: return OnFloats<Compare<std::not_equal_to<>, true>>;
    case Op::OpFOrdLessThan: return OnFloats<Compare<std::less<>, false>>;
    case Op::OpFUnordLessThan: return OnFloats<Compare<std::less<>, true>>;
    case Op::OpFOrdGreaterThan: return OnFloats<Compare<std::greater<>, false>>;
    case Op::OpFUnordGreaterThan: return OnFloats<Compare<std::greater<>, true>>;
    case Op::OpFOrdLessThanEqual: return OnFloats<Compare<std::less_equal<>, false>>;
    case Op::OpFUnordLessThanEqual: return OnFloats<Compare<std::less_equal<>, true>>;
    case Op::OpFOrdGreaterThanEqual: return OnFloats<Compare<std::greater_equal<>, false>>;
    case Op::OpFUnordGreaterThanEqual: return OnFloats<Compare<std::greater_equal<>, true>>;
    default: return nullptr;
  }
}

Handler GlslHandler(GLSLstd450 instruction) {
  switch (instruction) {
    case GLSLstd450Round: return OnFloats<Round>;
    case GLSLstd450RoundEven: return OnFloats<Stepped<RoundEven>>;
    case GLSLstd450Trunc: return OnFloats<Stepped<Trunc>>;
    case GLSLstd450Floor: return OnFloats<Stepped<Floor>>;
    case GLSLstd450Ceil: return OnFloats<Stepped<Ceil>>;
    case GLSLstd450FSign: return OnFloats<Stepped<Sign>>;
    case GLSLstd450FAbs: return OnFloats<[](Rules, Real x) { return Abs(x); }>;
    case GLSLstd450Fract:
      return OnFloats<[](Rules f, Real x) { return f.Subtract(x, Stepwise(x, Floor)); }>;
    case GLSLstd450FMin: return OnFloats<FMin>;
    case GLSLstd450FMax: return OnFloats<FMax>;
    case GLSLstd450FClamp: return OnFloats<FClamp>;
    case GLSLstd450NMin: return OnFloats<[](Rules, Real a, Real b) { return Min(a, b); }>;
    case GLSLstd450NMax: return OnFloats<[](Rules, Real a, Real b) { return Max(a, b); }>;
    case GLSLstd450NClamp: return OnFloats<NClamp>;
    case GLSLstd450FMix: return OnFloats<Mix>;
    case GLSLstd450Step: return OnFloats<Step>;
    case GLSLstd450SmoothStep: return OnFloats<SmoothStep>;
    case GLSLstd450Fma: return OnFloats<Fma>;
    case GLSLstd450Ldexp: return Ldexp;
    case GLSLstd450ModfStruct: return Modf;
    default: return nullptr;
  }
}
// clang-format on

}  // namespace

Handler DecodeFloat(Decoder& decoder, const Operation& operation, Instruction& op) {
  switch (const GLSLstd450 instruction = GlslInstruction(operation)) {
    case GLSLstd450Bad:
      return CoreHandler(operation.opcode);
    case GLSLstd450Modf:
      return SplitThroughPointer(decoder, operation, op, Modf);
    case GLSLstd450Frexp:
      return SplitThroughPointer(decoder, operation, op, Frexp);
    case GLSLstd450FrexpStruct:
      op.literal = operation.inst.type().component(1).scalar().width();
      return Frexp;
    default:
      return GlslHandler(instruction);
  }
}

}  // namespace morph::interpreter
