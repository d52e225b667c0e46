// What the generators of control flow share: values to carry along edges, a running hash to log
// them in, the literals of a switch, and the hints on a branch.

#ifndef GENERATORS_CONTROL_FLOW_PARTS_H_
#define GENERATORS_CONTROL_FLOW_PARTS_H_

#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "generator/generator.h"

namespace morph::generator {

// Mostly uint; otherwise a scalar of any kind, a vector, or a small struct or array.
Type DrawCarriedType(ProbeBuilder& b);
// Values of such a type, which seldom equal any other. Floats are small, positive and whole.
Inst DrawCarriedConstant(ProbeBuilder& b, Type type);
Inst HiddenCarried(ProbeBuilder& b, Type type);
// Another value, which depends on this one.
Inst Altered(ProbeBuilder& b, Inst value);

// The hash with every scalar of the value mixed in, so that order matters.
Inst Hashed(ProbeBuilder& b, Inst hash, Inst value);
// The same for a hash in memory.
void Log(ProbeBuilder& b, Inst pointer, Inst value);
// Logs a new constant, to show that control came this way.
void LogVisit(ProbeBuilder& b, Inst pointer);

// An integer of any width and sign.
Type DrawSelectorType(ProbeBuilder& b);
// Distinct, and of one kind: a run, a progression, edge values, or alike but for their high bits.
std::vector<uint64_t> DrawCaseLiterals(Random& random, Type selector, uint32_t count);
// A value that a careless comparison would take for the literal.
uint64_t DrawNearMiss(Random& random, Type selector, uint64_t literal);

// These draw a selection control and branch weights.
void EmitSelectionMerge(ProbeBuilder& b, Label merge);
void EmitConditional(ProbeBuilder& b, Inst condition, Label if_true, Label if_false);
// The first target is the default.
void EmitSwitch(ProbeBuilder& b, Inst selector, absl::Span<const uint64_t> literals,
                absl::Span<const Label> targets);

struct Incoming {
  Inst value;
  Label from;
};
// Gives a phi its operands, in any order.
void FillPhi(ProbeBuilder& b, Inst phi, std::vector<Incoming> incoming);

}  // namespace morph::generator

#endif  // GENERATORS_CONTROL_FLOW_PARTS_H_
