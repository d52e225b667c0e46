// abs(x) * exp2(y) > 0,   floor(float(i) * 0.5),   clamp(fract(x) + 0.5, 0, 1)

#include "generators/expressions/analysis.h"

namespace morph::generator {
namespace {

bool Generate(ProbeBuilder& b) {
  // clang-format off
  static const absl::NoDestructor analysis(Analysis{
      .sources = ParsePatterns({
          "(FAbs ?)", "(FAbs ?)", "(FNegate (FAbs ?))", "(FMul x x)", "(Exp|Exp2|Sqrt|InverseSqrt ?)", "(Sin|Cos|Fract ?)",
          "(FClamp ? 0 1)", "(FClamp ? # #)", "(minmax ? #)", "(max ? 1)", "(min ? -1)", "(FAdd (FAbs ?) 1)",
          "(round ?)", "(round ?)", "(tofloat ?)", "(tofloat (And ? 7))", "(SToF (ISub (And ? 7) 4))", "(FSign ?)",
          "(Step ? ?)", "(merge ? 1 0)", "(merge ? 1 -1)", "(merge ? # #)", "(Length|Dot x x)", "(Copy ?)"}),
      .transfers = ParsePatterns({
          "(addsub * *)", "(addsub * *)", "(addsub * #)", "(FMul * *)", "(FMul * #)", "(FMul * ?)", "(FDiv * *)", "(FDiv # *)",
          "(mod * *)", "(minmax * *)", "(minmax * #)", "(minmax * ?)", "(FNegate *)", "(unary *)", "(Exp2 *)", "(function *)",
          "(Pow * *)", "(Fma|FMix * * *)", "(FClamp * 0 1)", "(merge ? * *)", "(FConvert *)", "(Ldexp * #)"}),
      .tests = ParsePatterns({
          "(fcmp * 0)", "(fcmp * 0)", "(fcmp 0 *)", "(eq * 0)", "(fcmp * k)", "(fcmp * 1)", "(fcmp * *)", "(FAbs|FSign *)",
          "(FAbs|FSign *)", "(round|Fract *)", "(round|Fract *)", "(FClamp * 0 1)", "(minmax * 0)", "(minmax * 1)",
          "(classify *)", "(tofloat (toint *))"}),
  });
  // clang-format on
  return ProbeAnalysis(b, *analysis);
}

const RegisterGenerator kGenerator({
    .name = "float_ranges",
    .summary = "A float of known sign or wholeness, arithmetic on it, and a test of the result.",
    .family = "expressions",
    .weight = 20,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
