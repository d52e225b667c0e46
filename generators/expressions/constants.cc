// A compiler folds these with arithmetic of its own, which must agree with the device's.

#include <vector>

#include "generators/expressions/expression.h"

namespace morph::generator {
namespace {

bool Generate(ProbeBuilder& b) {
  // clang-format off
  static const absl::NoDestructor patterns(ParsePatterns({
      "(any)", "(any)", "(any)", "(any)", "(any # # # #)", "(any (any'))", "(any (any') (any''))",
      "(resize|cmp|shr|Bitcast (any))", "(div|mod|shift|minmax|clamp|convert)", "(Quantize|function|FMix|Dot|Scale)",
  }));
  // clang-format on
  const bool ignores_weights = b.random().Percent(70);
  return ProbeAnyOf(b, *patterns,
                    {.constants = Constants::kOnly, .ignores_weights = ignores_weights});
}

const RegisterGenerator kGenerator({
    .name = "constants",
    .summary = "Every operation on constants alone.",
    .family = "expressions",
    .weight = 24,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
