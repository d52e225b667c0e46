// Two to four operations of any kind. An operand is an edge constant, a hidden value, or something
// that the tree has used already.

#include <vector>

#include "generators/expressions/expression.h"

namespace morph::generator {
namespace {

bool Generate(ProbeBuilder& b) {
  // clang-format off
  static const absl::NoDestructor patterns(ParsePatterns({
      "(any)", "(any (any'))", "(any (any))", "(any (any' (any'')))", "(any (any') (any''))",
      "(any (any') (any'))", "(any (any' (any)))", "(unary (unary' (any)))", "(any (move|merge (any')))", "(any (any' (any'') (any''')))",
  }));
  // clang-format on
  const bool ignores_weights = b.random().Percent(40);
  return ProbeAnyOf(b, *patterns, {.ignores_weights = ignores_weights});
}

const RegisterGenerator kGenerator({
    .name = "trees",
    .summary = "Small trees of any operations, whose operands come back.",
    .family = "expressions",
    .weight = 16,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
