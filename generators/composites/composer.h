// Makes composites whose scalars all differ, takes them apart and puts them together. It knows
// which scalars are undefined, and observes only the others.

#ifndef GENERATORS_COMPOSITES_COMPOSER_H_
#define GENERATORS_COMPOSITES_COMPOSER_H_

#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "generator/generator.h"
#include "generators/composites/shapes.h"  // IWYU pragma: export

namespace morph::generator::composites {

// It has at most 64 scalars.
struct Value {
  Type type() const { return inst.type(); }

  Inst inst;
  // A bit for each scalar, in order.
  uint64_t undefined = 0;
};

inline constexpr uint32_t kUndefinedLane = 0xFFFFFFFF;

// One of the constants, by a hidden index. It is short, and no compiler sees through it.
Inst HiddenChoice(ProbeBuilder& b, absl::Span<const Inst> constants);
// An index that is less than the bound, of any integer type, and as a rule hidden.
Inst DrawIndex(ProbeBuilder& b, uint32_t bound);

class Composer {
 public:
  // Where new values come from.
  enum class Origin { kHidden, kMixed, kConstant, kSpecialized };
  using Step = absl::FunctionRef<Value(Value)>;

  // It draws the origin, which is not kSpecialized.
  explicit Composer(ProbeBuilder& b);
  Composer(ProbeBuilder& b, Origin origin);

  bool allows_undefined() const { return allows_undefined_; }

  // All defined. Floats are whole numbers of at most 20.
  Value Fresh(Type type);
  Inst Constant(Type type);
  // Something to insert into, which may also be null, or undefined in whole or in part.
  Value Base(Type type);

  // On constants, these may give specialization constants.
  Value Extract(Value from, const Path& path);
  Value Insert(Value part, Value into, const Path& path);
  Value Shuffle(Value first, Value second, absl::Span<const uint32_t> lanes);
  Value Construct(Type type, absl::Span<const Value> parts);
  // The condition is a scalar, or has a lane for each of theirs.
  Value Select(Inst condition, Value yes, Value no);
  bool CanSelect(Type type) const;

  // The value with one scalar changed, so that it differs in each iteration of a loop.
  Value Changed(Value value);
  // The value with fresh scalars for its undefined ones, except for those in `spared`.
  Value Defined(Value value, uint64_t spared = 0);
  // The same value, by way of a copy, a variable or a call.
  Value Copied(Value value);
  // Takes the step, which keeps the type, under a hidden condition or in a loop. What the step
  // computes is not available afterwards.
  Value InControlFlow(Value value, Step step);
  // Takes it in a new function, so it may use no other value.
  Value InFunction(Value value, Step step);

  void Observe(Value value);

 private:
  uint64_t Bits(Type scalar, uint32_t card) const;
  Inst Plain(Type type);
  Inst Hidden(Type type);
  Inst Assembled(Type type);
  Inst Emit(Op opcode, Type type, Args operands);
  Value InLoop(Value value, Step step);

  ProbeBuilder& b_;
  Random& random_;
  Origin origin_;
  bool allows_null_, allows_undefined_, uses_spec_ops_;
  // Scalars are dealt from it in turn.
  std::vector<int> deck_;
  uint32_t dealt_ = 0;
  // It is odd, so that integers still differ.
  uint64_t scale_;
};

}  // namespace morph::generator::composites

#endif  // GENERATORS_COMPOSITES_COMPOSER_H_
