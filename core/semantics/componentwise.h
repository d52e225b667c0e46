// Makes an evaluator of a function on scalars, which takes one, two or three of them.

#ifndef CORE_SEMANTICS_COMPONENTWISE_H_
#define CORE_SEMANTICS_COMPONENTWISE_H_

#include <cstdint>
#include <type_traits>

#include "core/semantics/cell.h"
#include "core/semantics/computation.h"
#include "core/semantics/real.h"

namespace morph::semantics {

using Rules = const FloatRules&;

// Calls the function with `first` and as many of in(0), in(1) and in(2) as it takes.
template <auto Function, typename In, typename... First>
[[gnu::always_inline]] inline auto CallWithOperands(const In& in, const First&... first) {
  using F = decltype(Function);
  using T = decltype(in(0));
  if constexpr (std::is_invocable_v<F, const First&..., T>) {
    return Function(first..., in(0));
  } else if constexpr (std::is_invocable_v<F, const First&..., T, T>) {
    return Function(first..., in(0), in(1));
  } else {
    return Function(first..., in(0), in(1), in(2));
  }
}

// The function returns an integer, which takes on its operands' doubts, or a cell with its own.
template <auto Function, typename In>
Cell ApplyToIntegers(const In& in) {
  Doubts doubts = 0;
  const auto result = CallWithOperands<Function>([&](int n) {
    const Int operand = in(n);
    doubts |= operand.doubts;
    return operand;
  });
  if constexpr (std::is_same_v<decltype(result), const Cell>) {
    return result;
  } else {
    return Result(static_cast<uint64_t>(result), doubts);
  }
}

template <auto Function>
void OnEachInteger(const Computation& op, Cell* cells) {
  const uint64_t mask = Mask(op.result.width);
  const uint32_t count = op.result.count;
  uint32_t i = 0;
  do {
    Cell result = ApplyToIntegers<Function>(
        [&](int n) { return Int(cells[op.in[n].slot + i], op.in[n].width); });
    result.bits &= mask;
    cells[op.result.slot + i] = result;
  } while (++i < count);
}

template <auto Function>
inline constexpr Evaluator OnIntegers = kInlined<OnEachInteger<Function>>;

inline Cell ToCell(Rules rules, const Real& result) { return rules.Store(result); }
inline Cell ToCell(Rules, const Cell& result) { return result; }

// The function takes the rules and then reals. It returns a real, or a cell if it is not a float.
template <auto Function>
void OnFloats(const Computation& op, Cell* cells) {
  Rules rules = op.floats;
  for (uint32_t i = 0; i < op.result.count; ++i) {
    const auto in = [&](int n) { return rules.Load(cells[op.in[n].slot + i]); };
    cells[op.result.slot + i] = ToCell(rules, CallWithOperands<Function>(in, rules));
  }
}

}  // namespace morph::semantics

#endif  // CORE_SEMANTICS_COMPONENTWISE_H_
