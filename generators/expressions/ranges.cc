// A compiler that tracks ranges or known bits may drop the last operation, and must get the first
// ones right for that.

#include <vector>

#include "generators/expressions/expression.h"

namespace morph::generator {
namespace {

bool Generate(ProbeBuilder& b) {
  // clang-format off
  static const absl::NoDestructor patterns(ParsePatterns({
      "(icmp (bound x c) k)", "(icmp (bound x c) d)", "(icmp (bound x c) c)", "(icmp (bound) 0)",
      "(icmp (ring|Shl (bound x c) d) k)", "(icmp (ring|Shl (And x m) c) k)", "(icmp (ring|Shl (And x m) c) d)",
      "(icmp (ISub c (bound x d)) k)", "(icmp (ring|Shl (bound x c) d) 0)", "(icmp (unary (bound x c)) k)",
      "(icmp (ring|Shl (UMin|UMod|UDiv|LShr x c) d) k)", "(icmp (ring|Shl (Select x c d) e) k)",
      "(icmp (ring|Shl (clamp x c d) e) k)", "(icmp (ring|bitwise|minmax (bound x c) (bound' y d)) k)",
      "(icmp (shift c (And x m)) k)", "(icmp (ring (ring' (bound x c) d) e) k)",
      "(icmp (arith|bitwise|shift|minmax (bound x c) d) k)", "(icmp (arith|shift (Or|max x c) d) k)",
      "(icmp (convert (ring (bound x c) d)) k)", "(icmp (ring (resize x) c) k)",
      "(order (resize (bound x c)) #)", "(order (resize (And x m)) k)", "(order (any (And|UMin x m)) #)",
      "(And|UMin (resize (bound x c)) m)", "(And|UMin (resize (And x m)) m)", "(And|UMin (any (bound x c)) m)",
      "(icmp (any (bound x c)) k)", "(minmax (any (bound x c)) k)", "(And|UMin (Select x (bound y c) d) m)",
      "(icmp (merge x (bound y c) d) k)", "(order (merge x (merge' y c d) e) #)", "(order (merge x c (bound y d)) #)",
      "(And|UMin (merge x (merge' y c d) e) m)", "(And|UMin (merge x (bound y c) (bound' z d)) m)",
      "(order (move (bound x c)) #)", "(And|UMin (move (bound x c)) m)", "(order (Lane (merge x c d)) k)",
      "(order (toint (minmax|clamp x c)) #)", "(And|UMin (toint (min|clamp x c)) m)",
      "(And (bound x c) m)", "(And (ring|Shl (bound x c) d) m)", "(And (ring|Shl (And x m) c) #)",
      "(And (ring|bitwise (bound x c) (bound' y d)) m)", "(And (unary (bound x c)) m)",
      "(And (ring|bitwise (Shl x c) d) m)", "(And (Select x c d) m)",
      "(minmax (bound x c) k)", "(minmax (ring|Shl (bound x c) d) k)", "(minmax (ring|Shl (And x m) c) k)",
      "(div|mod|shr (bound x c) d)", "(div|mod|shr (ring|Shl (bound x c) d) e)", "(mod (ring (And x m) c) k)",
      "(abs|signum|resize|tofloat (bound x c))", "(abs|signum|resize|tofloat (ring|Shl (bound x c) d))",
      "(Carry|Borrow|UMulHigh|SMulHigh (bound x c) (bound' y d))", "(mul (bound x c) (bound' y d))",
      "(icmp (toint (FClamp x c d)) k)", "(fcmp (ring (tofloat (bound x c)) d) k)",
      "(fcmp (FAbs|Fract|FSign|function x) k)", "(fcmp (ring|FDiv (FAbs x) c) 0)", "(fcmp (ring (FMul x x) c) 0)",
      "(fcmp (ring|minmax (FAbs x) (unary y)) 0)", "(fcmp (ring|unary (FClamp x c d)) k)",
      "(FAbs|FSign (ring|minmax (FAbs|FClamp x) c))", "(FClamp (ring (FClamp x 0 1) c) 0 1)",
      "(fcmp (round (minmax x c)) 0)",
  }));
  // clang-format on
  Theme theme = Theme::Draw(b.random(), b.features());
  if (b.random().Percent(70)) theme.lanes = 1;
  return ProbeAnyOf(b, *patterns, {.theme = theme, .departures_percent = 2});
}

const RegisterGenerator kGenerator({
    .name = "ranges",
    .summary = "A bounded value, arithmetic that may wrap, and a test of the result.",
    .family = "expressions",
    .weight = 18,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
