// Writes the loop that a Plan describes, and what the generators of loops put in and around it.

#ifndef GENERATORS_LOOPS_LOOP_H_
#define GENERATORS_LOOPS_LOOP_H_

#include <cstdint>
#include <functional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "generator/generator.h"
#include "generators/loops/plan.h"  // IWYU pragma: export

namespace morph::generator::loops {

// Any may be left out.
struct Parts {
  // Straight code that comes before the test, and so dominates all that follows the loop.
  std::function<void()> first = {};
  std::function<void()> body = {};
  // In the continue construct, before the step.
  std::function<void()> last = {};
  // Another reason to leave, which is joined to the test. It needs Body::kJumps.
  std::function<Inst()> leaves = {};
};

class Loop {
 public:
  // Loads here what the plan hides.
  Loop(ProbeBuilder& b, const Plan& plan);

  Inst bound() const { return bound_; }
  // Puts other values in place of the plan's, unless they are null. The loop must still end.
  void Override(Inst start, Inst bound);

  // It may be written more than once.
  void Emit(const Parts& parts);
  // The counter, in the loop or after it.
  Inst Count();
  // For the body. They need Body::kJumps, and `on_the_way` may be empty.
  void BreakIf(Inst condition, const std::function<void()>& on_the_way = {});
  void ContinueIf(Inst condition, const std::function<void()>& on_the_way = {});

 private:
  Inst Value(Source source, uint64_t Run::* field, Type type);
  Inst InLanes(Inst value);
  Inst Next();
  Inst Test(Inst counter, const Parts& parts);
  void Step();
  void DeclareMerge();
  void BranchOn(Inst test, Label onward);
  void JumpIf(Inst condition, Label target, const std::function<void()>& on_the_way);
  void EmitTestedInside(const Parts& parts, Label header);
  void EmitTestedOnBackEdge(const Parts& parts, Label header);

  ProbeBuilder& b_;
  Plan plan_;
  bool follows_plan_ = true;
  // The counter may be one lane of a vector.
  uint32_t lanes_ = 1, lane_ = 0;
  Inst start_, step_, bound_, variable_;
  Label continue_, merge_;
};

// A hash of the values that it is given, in their order. It is kept in a Function or Private
// variable, or in the output itself.
class Log {
 public:
  explicit Log(ProbeBuilder& b);

  // A scalar or a vector. Floats must be multiples of a quarter.
  void Add(Inst value);
  // A constant that no other call adds.
  void Mark() { Add(b_.U32(marks_ += 1009)); }
  Inst Get() { return b_.Load(pointer_); }
  void Observe() { b_.Observe(Get()); }

 private:
  ProbeBuilder& b_;
  Inst pointer_;
  uint32_t marks_ = 0;
};

// An operation or a comparison with a constant of x's type.
Inst With(ProbeBuilder& b, Op op, Inst x, uint64_t bits);

struct Term {
  Inst value;
  int64_t factor;
};
// The sum of the terms and the constant, spelt in one of many ways. All have the type's width.
Inst Affine(ProbeBuilder& b, Type type, std::vector<Term> terms, int64_t constant);

// An array of uints, or of such arrays, that are all different.
Inst DistinctConstants(ProbeBuilder& b, Type array);

// Half of the time the code gets a function of its own, since one loop that a pass cannot handle
// may make it give up the whole function.
void HereOrInFunction(ProbeBuilder& b, absl::FunctionRef<void()> code);

}  // namespace morph::generator::loops

#endif  // GENERATORS_LOOPS_LOOP_H_
