// Makes a handler of a function on scalars, which takes one, two or three of them.

#ifndef EXECUTION_INTERPRETER_INSTRUCTIONS_COMPONENTWISE_H_
#define EXECUTION_INTERPRETER_INSTRUCTIONS_COMPONENTWISE_H_

#include <cstdint>
#include <type_traits>

#include "execution/interpreter/cell.h"
#include "execution/interpreter/invocation.h"
#include "execution/interpreter/program.h"
#include "execution/interpreter/real.h"

namespace morph::interpreter {

// An integer or a bool.
struct Int {
  Int(const Cell& cell, uint32_t width)
      : u(cell.bits), width(width), doubts(BitDoubts(cell.doubts)) {}

  int64_t s() const { return SignExtend(u, width); }
  bool IsCertainly(uint64_t bits) const { return doubts == 0 && u == (bits & Mask(width)); }

  uint64_t u;
  uint32_t width;
  Doubts doubts;
};

inline Cell Result(uint64_t bits, uint32_t doubts) {
  return {bits, 0, static_cast<Doubts>(doubts)};
}

// The function returns an integer, which takes on its operands' doubts, or a cell with its own.
template <auto Function, typename... Ints>
Cell ApplyToIntegers(Ints... operands) {
  if constexpr (std::is_same_v<decltype(Function(operands...)), Cell>) {
    return Function(operands...);
  } else {
    return Result(static_cast<uint64_t>(Function(operands...)), (operands.doubts | ...));
  }
}

template <auto Function>
void OnIntegers(const Instruction& op, Invocation& self) {
  const uint64_t mask = Mask(op.result.width);
  Cell* const cells = self.cells;
  uint32_t i = 0;
  do {
    const auto in = [&](int n) { return Int(cells[op.in[n].slot + i], op.in[n].width); };
    Cell result;
    if constexpr (std::is_invocable_v<decltype(Function), Int>) {
      result = ApplyToIntegers<Function>(in(0));
    } else if constexpr (std::is_invocable_v<decltype(Function), Int, Int>) {
      result = ApplyToIntegers<Function>(in(0), in(1));
    } else {
      result = ApplyToIntegers<Function>(in(0), in(1), in(2));
    }
    result.bits &= mask;
    cells[op.result.slot + i] = result;
  } while (++i < op.result.count);
}

using Rules = const FloatRules&;

inline Cell ToCell(Rules rules, const Real& result) { return rules.Store(result); }
inline Cell ToCell(Rules, const Cell& result) { return result; }

// The function takes the rules and then reals. It returns a real, or a cell if it is not a float.
template <auto Function>
void OnFloats(const Instruction& op, Invocation& self) {
  Rules rules = op.floats;
  for (uint32_t i = 0; i < op.result.count; ++i) {
    const auto in = [&](int n) { return rules.Load(self[op.in[n]][i]); };
    if constexpr (std::is_invocable_v<decltype(Function), Rules, Real>) {
      self[op.result][i] = ToCell(rules, Function(rules, in(0)));
    } else if constexpr (std::is_invocable_v<decltype(Function), Rules, Real, Real>) {
      self[op.result][i] = ToCell(rules, Function(rules, in(0), in(1)));
    } else {
      self[op.result][i] = ToCell(rules, Function(rules, in(0), in(1), in(2)));
    }
  }
}

}  // namespace morph::interpreter

#endif  // EXECUTION_INTERPRETER_INSTRUCTIONS_COMPONENTWISE_H_
