// What goes wrong away from 32 bits: narrow results that are not wrapped, constants that are not
// extended, halves that are lost, and conversions that are merged.

#include <utility>
#include <vector>

#include "generators/expressions/expression.h"

namespace morph::generator {
namespace {

bool Generate(ProbeBuilder& b) {
  // clang-format off
  static const absl::NoDestructor patterns(ParsePatterns({
      "(any)", "(any x c)", "(convert x)", "(convert #)", "(resize (resize' x))", "(resize (resize x))",
      "(resize (resize' (resize'' x)))", "(convert (convert' x))", "(resize (any))", "(any (resize x))",
      "(resize (arith|shift|bitwise|unary|minmax))", "(resize (shift x c))", "(resize (And x m))",
      "(arith|bitwise|minmax|cmp (resize x) (resize y))", "(arith|bitwise|cmp (resize x) (resize' y))",
      "(arith|bitwise|minmax|cmp|shift (resize x) c)", "(cmp (resize x) k)",
      "(resize (arith|bitwise|minmax (resize' x) (resize' y)))", "(resize (arith|shift|unary (resize' x)))",
      "(resize (shr (mul (resize' x) (resize' y)) c))", "(resize (clamp x c d))",
      "(resize (merge x (Lane y) (Lane z)))", "(resize (merge x (any) #))", "(merge x (resize (Lane y)) (resize (Lane z)))",
      "(merge x (resize y) (resize z))", "(resize (Lane x))", "(Lane (resize x))",
      "(resize (Select x (resize' y) c))", "(Or (resize x) (Shl (resize y) c))",
      "(cmp|shr|div|mod|minmax|tofloat (ring|Shl|unary))", "(cmp (ring|Shl|unary) k)",
      "(shift x y)", "(shift x c)", "(shift c x)", "(shift x (resize y))", "(shift x (And y m))",
      "(And (shift x c) d)", "(shift (shift' x c) d)", "(extended)", "(count (resize x))",
      "(reshape x)", "(reshape #)", "(reshape (reshape' x))", "(Lane (reshape x))", "(Lane (reshape #))",
      "(reshape (any))", "(any (reshape))", "(reshape (Swizzle x))", "(Bitcast #)",
      "(resize|cmp|shr|tofloat (Bitcast #))",
  }));
  // clang-format on
  Theme theme = Theme::Draw(b.random(), b.features());
  if (theme.int_widths[0] == 32 && b.random().Percent(70))
    std::swap(theme.int_widths[0], theme.int_widths[1]);
  if (theme.float_widths[0] == 32 && b.random().Percent(70))
    std::swap(theme.float_widths[0], theme.float_widths[1]);
  theme.mixed_widths_percent = 50;
  return ProbeAnyOf(b, *patterns, {.theme = theme, .departures_percent = 3});
}

const RegisterGenerator kGenerator({
    .name = "widths",
    .summary = "Types of 8, 16 and 64 bits, with conversions and bitcasts.",
    .family = "expressions",
    .weight = 22,
    .suits = [](const Features& f) { return f.int_widths.size() + f.float_widths.size() > 2; },
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
