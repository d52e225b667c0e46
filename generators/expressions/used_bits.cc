// uint8((x & 255) / y),   ((x | 256) >> n) & 255
//
// A compiler drops what changes only bits that nobody uses, or does the arithmetic in fewer bits.

#include "generators/expressions/analysis.h"

namespace morph::generator {
namespace {

bool Generate(ProbeBuilder& b) {
  // clang-format off
  static const absl::NoDestructor analysis(Analysis{
      .sources = ParsePatterns({
          "(And ? m)", "(And ? m)", "(bitwise ? #)", "(Or|Xor|IAdd ? p)", "(resize ?)", "(resize ?)", "(resize (resize' ?))",
          "(extract ? 0 #)", "(shr (Shl ? c) c)"}),
      .transfers = ParsePatterns({
          "(arith|bitwise|shift|minmax * ?)", "(arith|bitwise|shift|minmax * #)", "(arith|bitwise|shift|minmax * *)",
          "(shift ? *)", "(unary|count *)", "(merge ? * *)", "(any *)"}),
      .tests = ParsePatterns({
          "(And * m)", "(And * m)", "(And * #)", "(resize *)", "(resize *)", "(shift * #)", "(extract * # #)", "(shift ? *)",
          "(BitFieldInsert ? * # #)", "(reshape *)"}),
  });
  // clang-format on
  return ProbeAnalysis(b, *analysis);
}

const RegisterGenerator kGenerator({
    .name = "used_bits",
    .summary = "Masks and extensions whose bits a later operation may not use.",
    .family = "expressions",
    .weight = 8,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
