// The left-hand sides of rules about bits, and their near misses.

#include <vector>

#include "generators/expressions/expression.h"

namespace morph::generator {
namespace {

bool Generate(ProbeBuilder& b) {
  // clang-format off
  static const absl::NoDestructor patterns(ParsePatterns({
      "(bitwise|shift x 0)", "(bitwise|shift 0 x)", "(bitwise x -1)", "(shift -1 x)", "(shift c x)",
      "(bitwise x x)", "(bitwise x (Not x))", "(bitwise x c)", "(shift x c)", "(Not (Not x))",
      // Shifts.
      "(shift (shift x c) d)", "(shift (shift' x c) d)", "(shift (shift' x c) c)", "(shift (shift' x y) y)",
      "(shift (shift x c) rest)", "(shift (shift x y) z)", "(shift (shift' c x) d)",
      "(shift (bitwise (shift' x c) d) e)", "(shift (bitwise x c) d)", "(shift (And x m) c)",
      "(bitwise (shift x c) d)", "(And (shift x c) m)", "(And (shift x c) p)", "(shift (ring x c) d)",
      "(ring (shift x c) d)", "(muldiv (shift x c) p)", "(shift (muldiv x p) c)", "(shift (unary x) c)",
      "(unary (shr x top))", "(shr (unary x) top)", "(bitwise|ring (shr x top) x)",
      "(shift x (And y top))", "(shift x (And y m))", "(shift x (UMod|UMin y c))", "(shift x (addsub y c))",
      "(bitwise|addsub (shift x c) (shift y c))", "(bitwise|addsub (shift x c) (shift x d))",
      "(Or|Xor|IAdd (Shl x c) (shr x rest))", "(Or|Xor|IAdd (Shl x c) (shr y rest))",
      "(Or|Xor|IAdd (Shl x c) (shr x d))", "(Or (Shl x t=(And y top)) (shr x (And (neg t) top)))",
      "(Or (Shl x y) (shr x (ISub 32 y)))", "(Select (ULess y 32) (shift x y) c)",
      "(ISub (Xor x t=(AShr x top)) t)", "(ISub (Shl 1 x) 1)", "(And x (ISub (Shl 1 y) 1))",
      "(And (shr x y) (ISub (Shl 1 z) 1))",
      // Masks.
      "(bitwise (bitwise x c) d)", "(bitwise (bitwise' x c) d)", "(bitwise (bitwise' x c) c)",
      "(bitwise (bitwise' x y) x)", "(bitwise (bitwise x c) (bitwise y d))",
      "(bitwise (bitwise' x c) (bitwise' x d))", "(bitwise (bitwise' x y) (bitwise'' x z))",
      "(bitwise|addsub (bitwise' x y) (bitwise'' x y))", "(Not (bitwise x y))", "(Not (bitwise x c))",
      "(bitwise (Not x) (Not y))", "(bitwise (Not x) y)", "(Or|Xor|IAdd (And x y) (And z (Not y)))",
      "(Or|Xor|IAdd (And x c) (And y d))", "(Xor (And (Xor x y) z) y)", "(And (addsub x p) m)",
      "(And (addsub x c) d)", "(And (ring x c) m)", "(And (addsub x p) q)", "(ring (bitwise x c) d)",
      "(bitwise x (addsub x 1))", "(bitwise x (neg x))", "(And (addsub x m) (Not m))",
      "(div|mod (And|Or x c) p)", "(neg (And x 1))",
      // Fields and counts.
      "(extract x c d)", "(extract x c rest)", "(extract x 0 c)", "(extract x c 0)", "(extract x y z)",
      "(extract x 0 32)", "(extract x 8 8)", "(extract x 16 16)", "(extract x 24 8)",
      "(extract (shift|bitwise x #) c d)", "(shift|bitwise (extract x c d) #)",
      "(extract (extract' x c d) # #)", "(extract (BitFieldInsert x y c d) c d)",
      "(extract (BitFieldInsert x y c d) # #)", "(BitFieldInsert x y c d)", "(BitFieldInsert x y z u)",
      "(BitFieldInsert 0 y c d)", "(BitFieldInsert x -1 c d)", "(BitFieldInsert x y 0 32)",
      "(BitFieldInsert x y c 0)", "(BitFieldInsert x (extract y c d) c d)",
      "(BitFieldInsert (BitFieldInsert x y c d) z # #)", "(BitReverse (BitReverse x))", "(count x)",
      "(count (unary|shift|bitwise x))", "(ISub 31 (count x))", "(Select (eq x 0) c (count x))",
      "(minmax (count x) c)", "(BitReverse (shift x c))",
      "(Or (Shl (And x 255) 8) (And (LShr x 8) 255))", "(Or (And x 65535) (Shl y 16))",
  }));
  // clang-format on
  return ProbeAnyOf(b, *patterns, {.departures_percent = 5});
}

const RegisterGenerator kGenerator({
    .name = "bit_rules",
    .summary = "What optimisers rewrite in shifts, masks and bit fields.",
    .family = "expressions",
    .weight = 22,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
