// Where a compiler keeps ids, what it left alone can be told from what it did not.

#ifndef CAMPAIGN_REDUCTION_CHANGES_H_
#define CAMPAIGN_REDUCTION_CHANGES_H_

#include "core/ir/module.h"

namespace morph::campaign {

class Changes {
 public:
  explicit Changes(const Module& emitted) : emitted_(emitted) {}

  // Whether it is gone, has moved, has been made anew, or computes something else. One that has
  // only been given what stands for a changed operand has not changed itself.
  bool IsChanged(Inst inst) const;

 private:
  bool IsRemade(Inst operand, Id replacement) const;
  // The same instruction in what was emitted, or null.
  Inst TwinOf(Inst inst) const;

  const Module& emitted_;
};

}  // namespace morph::campaign

#endif  // CAMPAIGN_REDUCTION_CHANGES_H_
