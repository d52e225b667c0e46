// ((x & 255) * 0x1010101) < c,   min(x % 7 - y % 3, c),   ((x << 4) | (y << 8)) & 15

#include "generators/expressions/analysis.h"

namespace morph::generator {
namespace {

bool Generate(ProbeBuilder& b) {
  // clang-format off
  static const absl::NoDestructor analysis(Analysis{
      .sources = ParsePatterns({
          "(And ? m)", "(And ? m)", "(And ? m)", "(And ? #)", "(UMin ? #)", "(UMin ? m)", "(UMod|UDiv ? #)",
          "(UMin|UMod ? s)", "(UMin|UMod ? s)", "(And ? s)", "(merge ? s s)", "(LShr ? #)", "(LShr ? #)", "(bound ? #)", "(bound)", "(merge ? # #)", "(merge ? m 1)", "(clamp ? # #)",
          "(minmax ? #)", "(resize ?)", "(Or (And ? m) 1)", "(IAdd (And ? m) 1)", "(Or ? #)", "(Shl ? #)", "(IMul ? p)",
          "(SAbs ?)", "(count ?)", "(toint (minmax|clamp ? #))", "(toint (FClamp ? 0 #))", "(Copy ?)"}),
      .transfers = ParsePatterns({
          "(ring * #)", "(ring * s)", "(bitwise * *)", "(ring * *)", "(ring * *)", "(ISub # *)", "(Shl * #)", "(shift * #)", "(shift * *)",
          "(shift # *)", "(div|mod * #)", "(div|mod * *)", "(div|mod * *)", "(div|mod # *)", "(div|mod ? *)",
          "(bitwise * #)", "(bitwise * *)", "(minmax * #)", "(minmax * *)", "(minmax * ?)", "(unary *)", "(resize *)",
          "(resize *)", "(merge ? * #)", "(merge ? # *)", "(merge ? * *)", "(move *)", "(field *)", "(extended * *)",
          "(toint (tofloat *))", "(any *)"}),
      .tests = ParsePatterns({
          "(order * k)", "(order * k)", "(order * k)", "(order * #)", "(order * m)", "(order k *)", "(icmp * 0)",
          "(eq * k)", "(order * *)", "(And * m)", "(And * m)", "(And * #)", "(UMin * k)", "(minmax * k)", "(minmax * #)",
          "(UMod|UDiv * k)", "(div|mod * p)", "(shr * #)", "(abs|signum|resize|tofloat *)", "(shift ? *)",
          "(Carry|Borrow|UMulHigh|SMulHigh|IMul * *)", "(Or|Xor|IAdd * *)", "(extract * # #)"}),
  });
  // clang-format on
  return ProbeAnalysis(b, *analysis);
}

const RegisterGenerator kGenerator({
    .name = "ranges",
    .summary = "A bounded integer, arithmetic that may wrap, and a test of the result.",
    .family = "expressions",
    .weight = 42,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
