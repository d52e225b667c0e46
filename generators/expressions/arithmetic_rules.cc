// The left-hand sides of rules about arithmetic, on integers and floats, and their near misses.

#include <vector>

#include "generators/expressions/expression.h"

namespace morph::generator {
namespace {

bool Generate(ProbeBuilder& b) {
  // clang-format off
  static const absl::NoDestructor patterns(ParsePatterns({
      // Identities.
      "(arith x 0)", "(arith 0 x)", "(arith x 1)", "(arith 1 x)", "(arith x -1)", "(arith -1 x)",
      "(arith x x)", "(arith x c)", "(arith c x)", "(arith x lowest)", "(arith lowest x)",
      "(mul|div|mod x p)", "(div|mod x (neg p))", "(div|mod x -2)", "(div|mod x -8)", "(mul x -4)",
      "(div|mod x (Shl 1 y))", "(mul x (Shl 1 y))", "(div|mod x (Shl p y))",
      // Negation.
      "(neg (neg x))", "(neg (arith x c))", "(neg (arith c x))", "(neg (arith x y))",
      "(neg (muldiv x c))", "(neg (muldiv c x))", "(neg (muldiv x lowest))", "(neg (muldiv lowest x))",
      "(arith (neg x) c)", "(arith c (neg x))", "(arith (neg x) y)", "(arith x (neg y))",
      "(arith (neg x) (neg' y))", "(arith (neg x) x)", "(arith x (neg x))", "(Scale (neg x) (neg y))",
      "(sub 0 (arith x c))", "(mul (arith x c) -1)", "(neg (minmax x y))", "(neg (minmax (neg x) c))",
      "(abs (neg x))", "(neg (abs x))", "(abs (abs x))", "(abs (muldiv x y))", "(abs (sub x y))",
      "(mul (abs x) (abs y))", "(mul (signum x) (abs x))", "(mul x (signum x))", "(signum (neg x))",
      "(signum (mul x c))", "(max x (neg x))", "(minmax (abs x) (neg x))",
      "(neg|abs (neg|abs' (arith|minmax)))", "(neg|abs (arith|minmax (neg|abs' x)))", "(arith|minmax (neg|abs (neg|abs' x)))",
      "(arith|minmax (neg|abs x) (neg|abs' y))", "(neg|abs (merge x (neg|abs' y) c))",
      // Merging constants.
      "(addsub (addsub' x c) d)", "(addsub (addsub' c x) d)", "(addsub d (addsub' x c))",
      "(addsub d (addsub' c x))", "(muldiv (muldiv' x c) d)", "(muldiv (muldiv' c x) d)",
      "(muldiv d (muldiv' x c))", "(muldiv d (muldiv' c x))", "(muldiv (muldiv' x c) c)",
      "(div (div x p) q)", "(div (mul x p) q)", "(mod (mod' x c) d)", "(mod (mul x c) c)",
      "(mod (add x c) c)", "(div (add x c) c)", "(mul (addsub x c) d)", "(addsub (mul x c) x)",
      "(FDiv (FDiv x highest) highest)", "(FDiv (FDiv|FMul c x) highest)", "(FDiv (FMul x highest) highest)",
      "(FDiv highest (FDiv|FMul x highest))", "(FMul (FDiv x highest) highest)", "(FDiv (FNegate x) highest)",
      "(addsub (addsub' x c) (addsub'' y d))", "(addsub (addsub' c x) (addsub'' y d))",
      "(addsub (addsub' x c) (addsub'' d y))", "(addsub (addsub' c x) (addsub'' d y))",
      "(muldiv (muldiv' x c) (muldiv'' y d))", "(muldiv (muldiv' c x) (muldiv'' y d))",
      "(muldiv (muldiv' x c) (muldiv'' d y))", "(muldiv (muldiv' c x) (muldiv'' d y))",
      // Inverses and factors.
      "(addsub (addsub' x y) y)", "(addsub (addsub' x y) x)", "(addsub x (addsub' x y))",
      "(addsub y (addsub' x y))", "(muldiv (muldiv' x y) y)", "(muldiv (muldiv' x y) x)",
      "(muldiv y (muldiv' x y))", "(addsub (addsub' x y) (addsub'' x z))",
      "(addsub (mul x y) (mul x z))", "(addsub (mul x c) (mul x d))", "(addsub (muldiv x c) (muldiv y c))",
      "(addsub (mul x y) z)", "(addsub z (mul x y))", "(sub x (mul (div x y) y))",
      "(sub x (mul (div x c) c))", "(add (mul (div x c) c) (mod x c))", "(sub x (mod x c))",
      "(div (add x y) 2)", "(IAdd (Not x) c)", "(Not (addsub x c))", "(Not (neg x))", "(neg (Not x))",
      "(extended x c)", "(extended x y)", "(extended x p)", "(extended x x)", "(idot)",
      // Minima and maxima.
      "(minmax (minmax' x c) d)", "(minmax (minmax' x y) x)", "(minmax x x)", "(minmax x c)",
      "(minmax (addsub x c) (addsub y c))", "(minmax (mul x c) (mul y c))", "(minmax (neg x) (neg y))",
      "(clamp (clamp' x c d) # #)", "(clamp x c d)", "(clamp c d x)", "(clamp c x d)", "(clamp x y z)",
      "(minmax (clamp x c d) e)", "(sub (max x y) y)", "(sub x (min x y))",
  }));
  // clang-format on
  return ProbeAnyOf(b, *patterns, {.departures_percent = 5});
}

const RegisterGenerator kGenerator({
    .name = "arithmetic_rules",
    .summary = "What optimisers rewrite in sums, products and quotients.",
    .family = "expressions",
    .weight = 28,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
