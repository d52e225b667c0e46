// The constants and hidden values of an expression. Rewrite rules fire on operands that are
// related, so each is drawn with an eye on those before it.

#ifndef GENERATORS_EXPRESSIONS_LEAVES_H_
#define GENERATORS_EXPRESSIONS_LEAVES_H_

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "generator/probe.h"
#include "generators/expressions/known_values.h"
#include "generators/expressions/typing.h"

namespace morph::generator {

// Where a leaf goes.
struct Site {
  Shape shape;
  Slot::Role role;
  // The operation's first operand, whose width or lanes limit a count.
  Shape first;
  Shape result;
  // Another of its operands, if one has been made.
  Inst sibling;
};

enum class Constants { kSome, kOnly, kOnlySpecialization };

class Leaves {
 public:
  Leaves(ProbeBuilder& builder, KnownValues& known, Constants constants);

  // For a word of pattern.h. Null if it names a value of another type, or one that is yet to be
  // made.
  Inst Make(std::string_view word, const Site& site);
  // So that later leaves may be this value, which has that name unless it is empty.
  void Remember(std::string_view name, Inst value);
  bool IsNamed(std::string_view word) const { return values_.contains(word); }

 private:
  using Bits = SmallVector<uint64_t>;

  Inst Hidden(const Site& site);
  Inst Anything(const Site& site);
  uint64_t DrawConstant(std::string_view word, const Site& site, Type scalar);
  uint64_t DrawHidden(const Site& site, Type scalar, uint32_t candidate, uint32_t lane);
  uint64_t DrawConvertible(const Site& site);
  uint64_t DrawForRole(const Site& site);
  Inst Constant(Type type, const Bits& bits);
  Inst Scalar(Type type, uint64_t bits, bool is_specialization);

  ProbeBuilder& builder_;
  Random& random_;
  KnownValues& known_;
  Constants constants_;
  uint32_t specials_percent_;
  std::map<std::string_view, Inst> values_;
  std::vector<Inst> used_;
  // The first lane of each so far.
  std::vector<std::pair<Shape, uint64_t>> drawn_;
};

}  // namespace morph::generator

#endif  // GENERATORS_EXPRESSIONS_LEAVES_H_
