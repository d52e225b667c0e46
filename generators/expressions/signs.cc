// An operation takes its sign from its opcode. A compiler, and above all a translator to a typed
// language, may take it from a type instead.

#include <vector>

#include "generators/expressions/expression.h"

namespace morph::generator {
namespace {

bool Generate(ProbeBuilder& b) {
  // clang-format off
  static const absl::NoDestructor patterns(ParsePatterns({
      "(sign)", "(sign)", "(sign x y z)", "(sign x c)", "(sign c x)", "(sign # # # #)", "(sign (Bitcast x))",
      "(sign (ring|bitwise|unary))", "(sign (sign'))", "(sign (unary x) (unary y))", "(any (sign))",
      "(Bitcast (sign))",
  }));
  // clang-format on
  Theme theme = Theme::Draw(b.random(), b.features());
  theme.mixed_signs_percent = b.random().Coin() ? 0 : 40;
  return ProbeAnyOf(b, *patterns, {.theme = theme, .ignores_weights = true});
}

const RegisterGenerator kGenerator({
    .name = "signs",
    .summary = "Signed operations on unsigned types, and the reverse.",
    .family = "expressions",
    .weight = 12,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
