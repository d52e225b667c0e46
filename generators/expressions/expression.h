// Makes a probe of a pattern: chooses its operations, types and constants, and then inputs on which
// it is defined and certain.

#ifndef GENERATORS_EXPRESSIONS_EXPRESSION_H_
#define GENERATORS_EXPRESSIONS_EXPRESSION_H_

#include <cstdint>
#include <optional>

// IWYU pragma: begin_exports
#include "absl/base/no_destructor.h"
#include "generator/generator.h"
#include "generators/expressions/leaves.h"
#include "generators/expressions/pattern.h"
#include "generators/expressions/typing.h"
// IWYU pragma: end_exports

namespace morph::generator {

struct ExpressionOptions {
  // By default it is drawn.
  std::optional<Theme> theme = {};
  Constants constants = Constants::kSome;
  // The chance of each small departure from the pattern, so that a rule also meets code that it
  // must leave alone.
  uint32_t departures_percent = 0;
  // Whether a rare operation is drawn as often as a common one.
  bool ignores_weights = false;
  // If it is set, the pattern is given up unless its first inner operation gives that, but for the
  // sign.
  std::optional<Shape> inner_shape = {};
};

// False if its parts do not fit, or no input suits it.
bool ProbeExpression(ProbeBuilder& builder, const Pattern& pattern,
                     const ExpressionOptions& options = {});

// The same for any one of them.
bool ProbeAnyOf(ProbeBuilder& builder, const std::vector<Pattern>& patterns,
                const ExpressionOptions& options = {});

}  // namespace morph::generator

#endif  // GENERATORS_EXPRESSIONS_EXPRESSION_H_
