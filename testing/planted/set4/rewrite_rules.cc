// Algebraic rules that hold for most operands, but not for all.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "testing/planted/fault.h"
#include "testing/planted/shader.h"

namespace morph::planted {
namespace {

// Two divisions by constants are merged, though the product of the divisors wraps.
bool MergedDivisors(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpUDiv)) return false;
  const Inst& inner = shader.Source(inst.arg(0));
  if (!inner.Is(Op::OpUDiv)) return false;
  const uint64_t mask = shader.ShapeOf(inst.type).Mask();
  const uint64_t a = shader.Bits(inner.arg(1)).value_or(0);
  const uint64_t b = shader.Bits(inst.arg(1)).value_or(0);
  const uint64_t product = (a * b) & mask;
  if (product == 0 || a <= mask / b) return false;
  inst.args = {inner.arg(0), shader.Constant(inst.type, product)};
  return true;
}

// After SPIRV-Cross's fix to the brackets in the distance between scalars.
//
//   distance(a, b + c)   =>   abs(a - b + c)
bool UnbracketedDistance(Shader& shader, Inst& inst) {
  if (shader.Glsl(inst) != GLSLstd450Distance) return false;
  const Inst& sum = shader.Source(inst.arg(3));
  if (!sum.Is(Op::OpFAdd, Op::OpFSub) || sum.type != inst.type) return false;
  const Id first = shader.Insert(inst, Op::OpFSub, inst.type, {inst.arg(2), sum.arg(0)});
  const Id second = shader.Insert(inst, sum.op, inst.type, {first, sum.arg(1)});
  shader.Rewrite(inst, Op::OpExtInst, {inst.arg(0), GLSLstd450FAbs, second});
  return true;
}

// After SPIRV-Cross's fix to which selects it takes for the cast of a bool. Here only the first
// lanes are checked to be one and zero.
bool SelectAsCast(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpSelect) || !shader.ShapeOf(inst.type).IsInt()) return false;
  const std::vector<uint64_t> yes = shader.Lanes(inst.arg(1));
  const std::vector<uint64_t> no = shader.Lanes(inst.arg(2));
  if (yes.empty() || no.empty() || yes[0] != 1 || no[0] != 0) return false;
  if (shader.Bits(inst.arg(1)) && shader.Bits(inst.arg(2))) return false;
  inst.args = {inst.arg(0), shader.Constant(inst.type, 1), shader.Constant(inst.type, 0)};
  return true;
}

// After Mesa's fix to minima and maxima of a bool that was converted to a float.
//
//   min(c ? 1.0 : 0.0, x)   =>   c ? min(1.0, x) : 0.0
bool MinimumOfBool(Shader& shader, Inst& inst) {
  constexpr uint64_t kOne = 0x3f800000;
  if (shader.Glsl(inst) != GLSLstd450FMin || shader.ShapeOf(inst.type).width != 32) return false;
  for (size_t i = 2; i < 4; ++i) {
    const Inst& select = shader.Source(inst.arg(i));
    if (!select.Is(Op::OpSelect) || shader.Bits(select.arg(1)) != kOne ||
        shader.Bits(select.arg(2)) != 0)
      continue;
    const Id minimum = shader.Insert(inst, inst.op, inst.type, inst.args);
    shader.Rewrite(inst, Op::OpSelect, {select.arg(0), minimum, select.arg(2)});
    return true;
  }
  return false;
}

// The constants of two subtractions of vectors are merged with the wrong sign.
//
//   c - (x - d)   =>   (c - d) - x
bool MergedSubtractions(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpISub) || shader.Lanes(inst.arg(0)).size() < 2) return false;
  const Inst& inner = shader.Source(inst.arg(1));
  if (!inner.Is(Op::OpISub) || shader.IsConstant(inner.arg(0)) || !shader.IsConstant(inner.arg(1)))
    return false;
  const Id merged = shader.Insert(inst, Op::OpISub, inst.type, {inst.arg(0), inner.arg(1)});
  shader.Rewrite(inst, Op::OpISub, {merged, inner.arg(0)});
  return true;
}

const RegisterFaults kRegistered({
    {"4/merged-divisors", kRewriteRules,
     "Merges two unsigned divisions whose divisors have a product that wraps",
     AtEachInst<MergedDivisors>},
    {"4/unbracketed-distance", kRewriteRules,
     "Spells out a scalar's distance from a sum without brackets", AtEachInst<UnbracketedDistance>},
    {"4/select-as-cast", kRewriteRules,
     "Takes a select for a cast of bools by the first lanes of its constants",
     AtEachInst<SelectAsCast>},
    {"4/minimum-of-bool", kRewriteRules,
     "Gives zero for the minimum of a converted false and a negative float",
     AtEachInst<MinimumOfBool>},
    {"4/merged-subtractions", kRewriteRules, "Subtracts both constants of c - (x - d) on vectors",
     AtEachInst<MergedSubtractions>},
});

}  // namespace
}  // namespace morph::planted
