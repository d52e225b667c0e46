// The left-hand sides of rules that only floats have, and their near misses.

#include <vector>

#include "generators/expressions/expression.h"

namespace morph::generator {
namespace {

bool Generate(ProbeBuilder& b) {
  // clang-format off
  static const absl::NoDestructor patterns(ParsePatterns({
      "(FMix x y 0)", "(FMix x y 1)", "(FMix x y c)", "(FMix x x y)", "(FMix 0 x y)", "(FMix x 0 y)",
      "(FMix c d x)", "(FMix x y (Select z 1 0))", "(FMix x y (Step z u))", "(Lane (FMix x y 0))",
      "(Lane (FMix x y 1))", "(FAdd (FMul x (FSub 1 z)) (FMul y z))", "(FAdd x (FMul z (FSub y x)))",
      "(Fma x c y)", "(Fma x y c)", "(Fma c d x)", "(Fma x 1 y)", "(Fma x 0 y)", "(Fma x y 0)",
      "(Fma (neg x) y z)", "(neg (Fma x y z))", "(FAdd|FSub (FMul x c) d)",
      "(FMod|FRem x 1)", "(FMod|FRem x c)", "(FMod|FRem x y)", "(FMod|FRem 0 x)", "(FMod|FRem (neg x) c)",
      "(FSub x (round x))", "(FSub x (Fract x))", "(FSub x (FMul y (round (FDiv x y))))",
      "(round x)", "(round (round' x))", "(round (neg x))", "(neg (round (neg x)))", "(Fract (unary x))",
      "(round (FAdd x 0.5))", "(round (FAdd x c))", "(round (tofloat x))", "(toint (round x))",
      "(toint (tofloat x))", "(tofloat (toint x))", "(toint (neg x))", "(tofloat (unary x))",
      "(FMul (tofloat x) c)", "(tofloat (shr|And x c))", "(Quantize x)", "(Quantize (Quantize|ring x))",
      "(FClamp x 0 1)", "(FClamp (unary|ring x) 0 1)", "(FClamp (FClamp x 0 1) c d)", "(unary (FClamp x 0 1))",
      "(min (max x 0) 1)", "(max (min x 1) 0)", "(min (max x -1) 0)", "(FSub 1 (FClamp x 0 1))",
      "(FMul (FClamp x 0 1) (FClamp y 0 1))", "(Step c x)", "(Step x c)", "(Step x x)", "(SmoothStep c d x)",
      "(Pow x c)", "(Pow x 2)", "(Pow x 0.5)", "(Pow 2 x)", "(Pow c x)", "(Pow (FAbs x) y)",
      "(Sqrt (FMul x x))", "(FMul t=(Sqrt x) t)", "(FDiv 1 (function x))", "(FDiv 1 (FDiv 1 x))",
      "(Exp|Exp2 (Log|Log2 x))", "(Log|Log2 (Exp|Exp2 x))", "(Exp2 (FMul (Log2 x) c))",
      "(function (unary x))", "(function (FMul x c))", "(FMul (function x) (function y))", "(function x)",
      "(Ldexp x c)", "(Ldexp x y)", "(Ldexp (Significand x) (Exponent x))", "(ModfFraction|ModfWhole x)",
      "(Significand|Exponent x)", "(Dot x c)", "(Dot x 0)", "(Dot x (SetLane 0 1 #))", "(Dot x x)",
      "(Dot (neg x) y)", "(Scale x c)", "(Scale c x)", "(Scale x 0)", "(Scale 0 x)", "(Scale (Scale x c) d)",
      "(geometry x)", "(geometry (neg x))", "(pack x)", "(unpack x)", "(pack (unpack x))", "(unpack (pack x))",
      "(Bitcast (bitwise (Bitcast' x) c))", "(Bitcast (neg|abs x))", "(Bitcast (Bitcast' x))",
      "(FSub (FAdd x 8388608) 8388608)", "(FSub (FAdd x 12582912) 12582912)",
  }));
  // clang-format on
  return ProbeAnyOf(b, *patterns, {.departures_percent = 5});
}

const RegisterGenerator kGenerator({
    .name = "float_rules",
    .summary = "What optimisers rewrite in the functions of floats.",
    .family = "expressions",
    .weight = 14,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
