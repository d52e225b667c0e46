// Derivatives over a quad, whose lanes are its top row and then its bottom row.

#include <algorithm>
#include <cstdint>

#include "execution/interpreter/instructions/families.h"
#include "execution/interpreter/machine.h"

namespace morph::interpreter {
namespace {

// The bit of a lane's index that is its column, and its row.
constexpr uint32_t kX = 1;
constexpr uint32_t kY = 2;

Real Difference(const Instruction& op, const Group& quad, uint32_t lane, uint32_t axis,
                uint32_t component) {
  const auto at = [&](uint32_t i) { return op.floats.Load((*quad.lanes[i])[op.in[0]][component]); };
  return op.floats.Subtract(at(lane | axis), at(lane & ~axis));
}

// With both axes, it is Fwidth.
template <uint32_t Axes, bool IsFine>
void Derivative(const Instruction& op, const Group& quad) {
  const bool is_whole = std::ranges::count(quad.lanes, nullptr) == 0;
  // Vulkan wants the whole primitive here, though a driver seldom needs more than the quad.
  const bool is_divergent =
      is_whole && !quad.lanes[0]->program->has_quad_derivatives &&
      quad.lanes[0]->stage->machine().uniformity().IsDivergent(op, *quad.lanes[0]);
  const Doubts doubts = quad.doubts | FragileIf(is_divergent);
  for (uint32_t lane = 0; lane < quad.lanes.size(); ++lane) {
    const Invocation* self = quad.lanes[lane];
    if (self == nullptr) continue;
    if (!is_whole) {
      self->Fill(op.result, kPoisonCell);
      continue;
    }
    for (uint32_t i = 0; i < op.result.count; ++i) {
      const auto along = [&](uint32_t axis) {
        const Real own = Difference(op, quad, lane, axis, i);
        // A coarse derivative may be taken along the other row or column.
        return IsFine ? own : Either(own, Difference(op, quad, lane ^ (kX | kY), axis, i));
      };
      const Real result =
          Axes == (kX | kY) ? op.floats.Add(Abs(along(kX)), Abs(along(kY))) : along(Axes);
      (*self)[op.result][i] = op.floats.Store(WithDoubts(result, doubts));
    }
  }
}

// clang-format off
GroupHandler HandlerFor(Op opcode) {
  switch (opcode) {
    case Op::OpDPdx: case Op::OpDPdxCoarse: return Derivative<kX, false>;
    case Op::OpDPdy: case Op::OpDPdyCoarse: return Derivative<kY, false>;
    case Op::OpFwidth: case Op::OpFwidthCoarse: return Derivative<kX | kY, false>;
    case Op::OpDPdxFine: return Derivative<kX, true>;
    case Op::OpDPdyFine: return Derivative<kY, true>;
    case Op::OpFwidthFine: return Derivative<kX | kY, true>;
    default: return nullptr;
  }
}
// clang-format on

}  // namespace

Handler DecodeDerivative(Decoder& decoder, const Operation& operation, Instruction& op) {
  const GroupHandler handler = HandlerFor(operation.opcode);
  if (handler == nullptr) return nullptr;
  if (decoder.program().stage != spv::ExecutionModel::Fragment) {
    Unsupported("derivatives outside fragment shaders");
  }
  return RunTogether(op, Scope::kQuad, handler);
}

}  // namespace morph::interpreter
