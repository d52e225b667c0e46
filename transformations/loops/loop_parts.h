// What the steps on loops share.

#ifndef TRANSFORMATIONS_LOOPS_LOOP_PARTS_H_
#define TRANSFORMATIONS_LOOPS_LOOP_PARTS_H_

#include <vector>

#include "core/fresh_ids.h"
#include "core/plugin.h"
#include "transformations/constructs.h"

namespace morph {

struct Loop {
  // Takes any block.
  Loop(const Context& context, Block header);

  // Whether it is a small loop in a shader, with one way in and no unreachable block, whose merge
  // block follows nothing else.
  explicit operator bool() const { return static_cast<bool>(latch); }
  // With the labels, in layout order.
  std::vector<Inst> Instructions() const;
  // Whether the use is after the loop, and not by a phi of its merge block.
  bool IsEscaping(Use use) const;

  Block header;
  Block merge;
  Block continue_target;
  Walk walk;
  // The header's two predecessors.
  Block entrance;
  Block latch;
};

// One more trip, as code that is not itself a loop.
class TripCopy {
 public:
  TripCopy(const Loop& loop, const google::protobuf::RepeatedPtrField<proto::UInt32Pair>& ids)
      : loop_(loop), ids_(ids) {}

  Verdict Check(const Context& context) const;

  // The copy of a label or a result in the loop, and otherwise its own id.
  Id IdOf(Context& context, Inst inst);
  // Adds it after `anchor`. It takes the values that the header took from `source`, with `parent`
  // as its predecessor. It then leads to the header, or breaks to `exit`.
  void Add(Context& context, Inst anchor, Block source, Id parent, Id exit);
  // What a phi of the merge block takes from the copy.
  SmallVector<Operand> EntriesFor(Context& context, Inst phi);

 private:
  const Loop& loop_;
  FreshIdMap ids_;
};

}  // namespace morph

#endif  // TRANSFORMATIONS_LOOPS_LOOP_PARTS_H_
