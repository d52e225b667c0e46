// The outline of an expression, written as a list: "(neg (div c x))".
//
// A list starts with an operation, a group, or several such as "IAdd|shift". The same word twice is
// the same operation, unless a ' after it tells them apart. Operands that are left out
// are `_`, and those that are given then stand anywhere among them. "t=(...)" gives a value the
// name t.
//
//   x y z u v   a hidden value          c d e   an edge constant, or one related to an earlier one
//   p q         any power of two        m       any mask of low bits
//   s           a small number
//   k           a constant at or beside a value that the other operand has
//   0 -1 0.5    that number             lowest highest   the ends of the signed or float range
//   top         the width less one      rest    the width less the latest constant
//   ? #         like x and c, but another each time
//   _           a hidden value, a constant, or anything that the expression has used already

#ifndef GENERATORS_EXPRESSIONS_PATTERN_H_
#define GENERATORS_EXPRESSIONS_PATTERN_H_

#include <initializer_list>
#include <string_view>
#include <vector>

#include "generators/expressions/operations.h"

namespace morph::generator {

struct Pattern {
  bool is_leaf() const { return choices.empty(); }

  // The leaf, or the word that gave the choices.
  std::string_view word;
  std::vector<const Operation*> choices = {};
  std::vector<Pattern> operands = {};
  std::string_view name = {};
};

// The texts must outlive them. One that is malformed is a fatal error.
std::vector<Pattern> ParsePatterns(std::initializer_list<std::string_view> texts);

}  // namespace morph::generator

#endif  // GENERATORS_EXPRESSIONS_PATTERN_H_
