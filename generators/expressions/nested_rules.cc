// The left-hand sides of rules that look three operations deep, or across lanes.

#include <vector>

#include "generators/expressions/expression.h"

namespace morph::generator {
namespace {

bool Generate(ProbeBuilder& b) {
  // clang-format off
  static const absl::NoDestructor patterns(ParsePatterns({
      // Moving a negation, an absolute value or a complement through an operation.
      "(minmax (neg (minmax x y)) z)", "(minmax (neg (minmax x c)) d)", "(minmax (neg (minmax' x y)) x)",
      "(minmax (abs (minmax' x y)) z)", "(neg (minmax (neg x) (neg y)))", "(ring (neg (ring' x y)) z)",
      "(ring (neg (ring x c)) d)", "(muldiv (neg (muldiv' x c)) d)", "(bitwise (Not (bitwise' x y)) x)",
      "(bitwise (Not (bitwise' x c)) d)", "(Not (bitwise (Not x) y))", "(Not (shift (Not x) c))",
      "(cmp (neg (minmax x y)) 0)", "(cmp (neg (addsub x y)) 0)", "(cmp (abs (addsub x y)) 0)", "(cmp (neg (abs x)) k)",
      "(LogicalNot (cmp (neg x) y))", "(LogicalNot (logic (cmp x y) (cmp' x z)))", "(logic (LogicalNot (cmp x y)) (cmp' x y))",
      "(clamp (neg (clamp x c d)) # #)", "(round (neg (round' x)))", "(unary (convert (unary' x)))",
      "(convert (neg|abs (convert' x)))", "(neg (Select x (neg y) z))", "(abs (Select x y (neg y)))",
      // Reassociating and distributing.
      "(ring (ring' (ring'' x c) y) d)", "(ring (ring' (ring'' x y) z) x)", "(addsub (addsub' (addsub'' x c) y) x)",
      "(bitwise (bitwise' (bitwise'' x c) y) d)", "(minmax (minmax' (minmax'' x c) y) d)",
      "(minmax (minmax' x y) (minmax'' x z))", "(shift (ring (shift' x c) y) c)", "(shift (ring (mul x p) d) c)",
      "(div (addsub (mul x c) y) c)", "(mod (addsub (mul x c) y) c)", "(mul (div (mul x c) d) e)",
      "(addsub (mul (addsub' x c) d) e)", "(addsub (shift x c) (mul x d))", "(mul (shift x c) (shift y d))",
      "(And (shift (bitwise x c) d) e)", "(shr (And (Shl x c) d) e)", "(Or (shift (And x c) d) (And y e))",
      "(cmp (addsub (mul x c) d) k)", "(cmp (And (shift x c) m) k)", "(cmp (shift (And x c) d) 0)",
      "(cmp (div (addsub x c) d) k)", "(cmp (Select (cmp' x y) x y) x)", "(Select (cmp (addsub x y) 0) x y)",
      "(Select (cmp (And x p) 0) (bitwise y q) y)", "(Select (cmp x y) (ring x z) (ring y z))",
      "(Select (cmp x c) (Select (cmp' x d) y z) u)", "(Select (eq x c) c (any x))", "(Select (eq x y) (any x) (any y))",
      "(tofloat (Select (cmp x y) 1 0))", "(mul (tofloat (Select x 1 0)) y)", "(toint (mul (tofloat x) c))",
      "(toint (addsub (tofloat x) (tofloat y)))", "(cmp (tofloat x) (tofloat y))",
      // Making one operation of those on several lanes, or the reverse.
      "(Pair (arith (Lane x) y) (arith (Lane x) z))", "(Pair (ring (Lane x) (Lane y)) (ring (Lane x) (Lane y)))",
      "(Pair (arith (Lane x) c) (arith (Lane x) d))", "(Pair (any (Lane x)) (any (Lane x)))", "(Pair (any x) (any y))",
      "(Pair (ring x y) (ring' x y))", "(Pair (neg (Lane x)) (Lane x))", "(Lane (any (Swizzle x)))",
      "(ring (Swizzle x) (neg (Swizzle x)))", "(any (Swizzle x) (Swizzle x))", "(any (Splat x) (Splat y))",
      "(Swizzle (any (Swizzle x) c))", "(Dot (Pair x 0) y)", "(Dot (Splat x) y)", "(reduce (cmp (Swizzle x) c))",
      "(addsub (mul (Lane x) (Lane y)) (mul (Lane x) (Lane y)))", "(logic (Lane x) (Lane x))", "(reshape (Pair x 0))",
      "(reshape (Pair (Lane (reshape' x)) y))", "(pack (Pair x c))", "(GetLane (SetLane x y z) z)", "(GetLane (SetLane x y z) #)",
  }));
  // clang-format on
  return ProbeAnyOf(b, *patterns, {.departures_percent = 4});
}

const RegisterGenerator kGenerator({
    .name = "nested_rules",
    .summary = "What optimisers rewrite three operations deep, or across lanes.",
    .family = "expressions",
    .weight = 30,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
