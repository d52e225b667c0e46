// These have a folder of their own in most compilers, and translators print them by other code.

#include <vector>

#include "generators/expressions/expression.h"

namespace morph::generator {
namespace {

bool Generate(ProbeBuilder& b) {
  // clang-format off
  static const absl::NoDestructor patterns(ParsePatterns({
      "(spec)", "(spec)", "(spec # # #)", "(spec (spec'))", "(spec (spec') (spec''))", "(any (spec))",
  }));
  // clang-format on
  return ProbeAnyOf(b, *patterns,
                    {.constants = Constants::kOnlySpecialization, .ignores_weights = true});
}

const RegisterGenerator kGenerator({
    .name = "spec_constants",
    .summary = "Operations as OpSpecConstantOp.",
    .family = "expressions",
    .weight = 10,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator
