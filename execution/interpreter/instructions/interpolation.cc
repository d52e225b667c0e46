// InterpolateAtOffset and InterpolateAtSample.
//
// A pixel has one sample, at its centre. Away from there we follow the slope across the quad, while
// a driver snaps the offset to a grid and divides for perspective, so for one the result is
// fragile.

#include <algorithm>
#include <cstdint>

#include "execution/interpreter/instructions/families.h"
#include "execution/interpreter/machine.h"

namespace morph::interpreter {
namespace {

// The operands of these two are the value at the centre and the offset or the sample. The literal
// is the doubts to add.
void AtSample(const Instruction& op, Invocation& self) {
  kCopyObject(op, self);
  const Int sample(*self[op.in[1]], op.in[1].width);
  self.AddDoubts(op.result, sample.doubts | (sample.u != 0 ? op.literal : 0));
}

void AtOffset(const Instruction& op, const Group& quad) {
  const FloatRules& rules = op.floats;
  const bool is_whole = std::ranges::count(quad.lanes, nullptr) == 0;
  for (uint32_t lane = 0; lane < quad.lanes.size(); ++lane) {
    if (quad.lanes[lane] == nullptr) continue;
    Invocation& self = *quad.lanes[lane];
    for (uint32_t i = 0; i < op.result.count; ++i) {
      const auto at = [&](uint32_t other) { return rules.Load((*quad.lanes[other])[op.in[0]][i]); };
      Real value = at(lane);
      for (uint32_t axis = 0; is_whole && axis < 2; ++axis) {
        const Real slope = rules.Subtract(at(lane | 1 << axis), at(lane & ~(1 << axis)));
        const Real offset = FloatRules{.width = op.in[1].width}.Load(self[op.in[1]][axis]);
        value = rules.Add(value, rules.Multiply(slope, offset));
      }
      self[op.result][i] = rules.Store(value);
    }
    self.AddDoubts(op.result, op.literal | quad.doubts | FragileIf(!is_whole));
  }
}

}  // namespace

Handler DecodeInterpolation(Decoder& decoder, const Operation& operation, Instruction& op) {
  const bool has_offset = operation.function == GLSLstd450InterpolateAtOffset;
  if (!has_offset && operation.function != GLSLstd450InterpolateAtSample) return nullptr;
  op.in[0] = EmitLoad(decoder, operation.operand(0), operation.inst.type());
  op.literal = FragileIf(IsDriver(decoder.freedoms()));
  return has_offset ? RunTogether(op, Scope::kQuad, AtOffset) : AtSample;
}

}  // namespace morph::interpreter
