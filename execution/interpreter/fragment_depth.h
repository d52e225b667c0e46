// The depth of a fragment, and the test of it against the depth attachment.

#ifndef EXECUTION_INTERPRETER_FRAGMENT_DEPTH_H_
#define EXECUTION_INTERPRETER_FRAGMENT_DEPTH_H_

#include <cstdint>

#include "execution/interpreter/cell.h"
#include "execution/interpreter/invocation.h"
#include "execution/interpreter/machine.h"
#include "execution/interpreter/rasterizer.h"
#include "execution/test_case.h"

namespace morph::interpreter {

constexpr bool Holds(CompareOp compare, double reference, double test) {
  const CompareOp order = reference < test    ? CompareOp::kLess
                          : reference == test ? CompareOp::kEqual
                                              : CompareOp::kGreater;
  return (static_cast<uint32_t>(compare) & static_cast<uint32_t>(order)) != 0;
}

class FragmentDepth {
 public:
  FragmentDepth(const DepthState& state, const Program& program, Machine& machine);

  // At a pixel's centre, in the viewport's range and with the bias.
  Real At(const Triangle& triangle, uint32_t x, uint32_t y) const;

  bool is_tested_before_shading() const { return is_tested_ && is_early_; }
  bool is_tested_after_shading() const { return is_tested_ && !is_early_; }

  // Each gives whether the fragment passes, as a bool that may be fragile, and writes its depth if
  // it does. `depth` is the rasterizer's, which a shader may replace.
  Cell Test(uint32_t x, uint32_t y, const Real& depth);
  Cell TestShaded(Invocation& lane, const Real& depth);

  // For fragments that a driver may draw or not.
  void Doubt(uint32_t x, uint32_t y);
  void DoubtAll();

 private:
  Real Bias(const Triangle& triangle, uint32_t x, uint32_t y) const;
  Real Resolution(const Triangle& triangle) const;
  Real InRange(Real depth) const;
  uint32_t OffsetOf(uint32_t x, uint32_t y) const;

  const DepthState& state_;
  const Program& program_;
  // Both are null without an attachment.
  const Resource* image_ = nullptr;
  Memory* memory_ = nullptr;
  bool is_tested_;
  bool is_early_;
};

}  // namespace morph::interpreter

#endif  // EXECUTION_INTERPRETER_FRAGMENT_DEPTH_H_
