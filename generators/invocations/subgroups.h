// Observes subgroup instructions, whoever shares a subgroup.
//
// An optimiser's subgroups are fixed, so a result is simply written out. A driver forms its own.
// There each invocation publishes its lane and its value in Workgroup memory, works out from those
// what the result must be, and writes out the difference.

#ifndef GENERATORS_INVOCATIONS_SUBGROUPS_H_
#define GENERATORS_INVOCATIONS_SUBGROUPS_H_

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "generator/generator.h"

namespace morph::generator {

// An operand that is constant, uniform, divergent, or divergent though it looks uniform. Sums of
// its floats are exact, and so are products if `is_factor`.
Inst DrawSubgroupValue(ProbeBuilder& b, Type type, bool is_factor = false);

// Comes where control flow is uniform.
class Subgroup {
 public:
  // More than any subgroup has.
  static constexpr uint32_t kAllLanes = 128;

  struct Expected {
    Inst value;
    // Whether this invocation's result is defined. Null if it always is.
    Inst is_defined;
  };

  Subgroup(ProbeBuilder& b, Inst value);

  // If so, Check needs no expected value, and the subgroup is the whole workgroup, in order.
  bool is_fixed() const { return !values_; }
  Inst lane() const { return lane_; }

  // Unless it is fixed: folds over the active lanes among `count` from `first`, in no given order.
  Inst Fold(Inst initial, Inst first, Inst count,
            absl::FunctionRef<Inst(Inst sum, Inst value, Inst lane)> step);
  Inst FoldAll(Inst initial, absl::FunctionRef<Inst(Inst sum, Inst value, Inst lane)> step);
  // The value in that lane.
  Expected At(Inst source);

  // Emits the instruction, whose operands follow its scope, and observes it.
  void Check(Op opcode, Type type, const Args& operands, const Expected& expected);

 private:
  Inst Run(Op opcode, Type type, const Args& operands);

  ProbeBuilder& b_;
  Inst lane_;
  // A seat is a lane plus a base, which is far from that of any other subgroup.
  Inst base_, seats_, values_;
};

// A bool for each lane of two values of any type.
Inst AreEqual(ProbeBuilder& b, Inst x, Inst y);

}  // namespace morph::generator

#endif  // GENERATORS_INVOCATIONS_SUBGROUPS_H_
