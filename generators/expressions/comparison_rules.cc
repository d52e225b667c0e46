// The left-hand sides of rules about comparisons and bools, and their near misses.

#include <vector>

#include "generators/expressions/expression.h"

namespace morph::generator {
namespace {

bool Generate(ProbeBuilder& b) {
  // clang-format off
  static const absl::NoDestructor patterns(ParsePatterns({
      "(cmp x x)", "(cmp x y)", "(cmp x c)", "(cmp c x)", "(cmp x 0)", "(cmp 0 x)", "(icmp x -1)", "(icmp -1 x)",
      "(icmp x lowest)", "(icmp x highest)", "(icmp lowest x)", "(icmp highest x)",
      "(LogicalNot (cmp x y))", "(LogicalNot (fcmp x y))", "(LogicalNot (cmp x c))",
      "(LogicalNot (logic x y))", "(LogicalNot (LogicalNot x))",
      // Moving a term across.
      "(cmp (addsub x c) k)", "(cmp (addsub c x) k)", "(cmp k (addsub x c))", "(cmp (addsub x y) 0)",
      "(cmp (addsub x c) x)", "(cmp (addsub x y) x)", "(cmp x (addsub x y))",
      "(cmp (addsub x z) (addsub y z))", "(cmp (addsub x c) (addsub' y d))", "(cmp (addsub x 1) y)",
      "(cmp (muldiv x c) k)", "(cmp (muldiv x c) 0)", "(cmp (mul x c) (mul y c))", "(cmp (mul x x) 0)",
      "(cmp (mul x y) 0)", "(cmp (mod x c) 0)", "(cmp (mod x p) k)", "(cmp (neg x) k)", "(cmp (neg x) x)",
      "(cmp (neg x) (neg y))", "(cmp (unary x) 0)", "(cmp (unary x) k)", "(cmp (unary x) (unary y))",
      "(cmp (abs x) 0)", "(cmp (abs x) x)", "(cmp (neg (abs x)) 0)", "(icmp (shift x c) k)",
      "(icmp (shift x c) 0)", "(icmp (shift x c) (shift y c))", "(icmp (bitwise x c) k)",
      "(icmp (And x c) c)", "(icmp (And x p) 0)", "(icmp (bitwise x y) 0)", "(icmp (bitwise x y) x)",
      "(icmp (count x) k)", "(cmp (convert x) k)", "(cmp (convert x) (convert y))", "(cmp (convert x) c)",
      "(cmp (minmax x c) k)", "(cmp (minmax x c) c)", "(cmp (minmax x y) x)", "(cmp (minmax x y) z)",
      "(order (clamp x c d) k)", "(order k (clamp x c d))", "(order (clamp x c d) c)", "(order d (clamp x c d))",
      "(order (FClamp x c d) e)", "(order e (FClamp x c d))", "(order (FClamp x c y) k)", "(order k (FClamp x y d))",
      // Logic.
      "(logic x 0)", "(logic x 1)", "(logic c x)", "(logic x x)", "(logic x (LogicalNot x))",
      "(logic (LogicalNot x) (LogicalNot y))", "(logic x (logic' x y))", "(logic (cmp x y) c)",
      "(logic (cmp x c) (cmp' x d))", "(logic (cmp x c) (cmp x d))", "(logic (cmp x y) (cmp' x y))",
      "(logic (cmp x y) (cmp' y x))", "(logic (cmp x z) (cmp y z))", "(logic (cmp x 0) (cmp y 0))",
      "(logic (classify x) (fcmp x y))", "(classify (arith|unary x))", "(reduce (cmp x y))",
      "(reduce (LogicalNot (cmp x c)))", "(LogicalNot (reduce (eq x y)))",
      // Selection.
      "(Select (cmp x y) x y)", "(Select (cmp x y) y x)", "(Select (cmp x c) x c)", "(Select (cmp x c) c x)",
      "(Select (cmp x c) x d)", "(Select (cmp x 0) (neg x) x)", "(Select (cmp x 0) x 0)",
      "(Select (cmp x y) (sub x y) 0)", "(Select (cmp x y) 1 0)", "(Select (cmp x y) 0 1)",
      "(Select (cmp x 0) -1 0)", "(Select x 1 0)", "(Select x 0 1)", "(Select x y y)", "(Select x c c)",
      "(Select x 0 0)", "(Select c x y)", "(Select x x y)", "(Select x y x)", "(Select (LogicalNot x) y z)",
      "(Select x (Select x y z) u)", "(Select x u (Select x y z))", "(Select x (Select v y z) z)",
      "(Select (logic x v) y z)", "(Select x (any y) y)", "(Select x (arith y c) (arith y d))",
      "(arith|bitwise|shift|Scale (Select x c d) e)", "(arith|bitwise|shift|Scale e (Select x c d))",
      "(cmp|logic (Select x c d) k)", "(cmp|logic k (Select x c d))", "(any (Select x c d))",
      "(ring|bitwise (Select x 1 0) y)", "(ring|bitwise|minmax (Select x 1 0) (Select y 1 0))",
      "(unary (Select x 1 0))", "(cmp (ring (Select x 1 0) (Select y 1 0)) k)",
      "(any (Phi x c d))", "(Phi (cmp x y) x y)", "(Phi x (any y) (any z))", "(Phi x 1 0)",
      "(arith (Select x y c) (Select x z d))", "(div|mod y (Select x c d))",
  }));
  // clang-format on
  return ProbeAnyOf(b, *patterns, {.departures_percent = 5});
}

const RegisterGenerator kGenerator({
    .name = "comparison_rules",
    .summary = "What optimisers rewrite in comparisons, selections and logic.",
    .family = "expressions",
    .weight = 24,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
