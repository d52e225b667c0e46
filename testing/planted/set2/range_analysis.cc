// Upper bounds that are too low, and the simplifications that trust them.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

#include "testing/planted/fault.h"
#include "testing/planted/shader.h"

namespace morph::planted {
namespace {

// The greatest value of an integer, read as unsigned, if that is known.
using Bound = std::optional<uint64_t>;

Bound FirstLane(const Shader& shader, Id constant) {
  const std::vector<uint64_t> lanes = shader.Lanes(constant);
  return lanes.empty() ? Bound() : lanes[0];
}

// What one instruction tells of its result's first lane. This much is sound.
Bound PlainBound(const Shader& shader, Id value) {
  const Inst& inst = shader.Source(value);
  if (shader.Glsl(inst) == GLSLstd450UMin) return FirstLane(shader, inst.arg(3));
  if (!inst.Is(Op::OpBitwiseAnd, Op::OpUMod, Op::OpShiftRightLogical))
    return FirstLane(shader, value);
  const Bound operand = FirstLane(shader, inst.arg(1));
  if (!operand || inst.Is(Op::OpBitwiseAnd)) return operand;
  const Shape shape = shader.ShapeOf(value);
  if (inst.Is(Op::OpUMod)) return (*operand - 1) & shape.Mask();
  return *operand < shape.width ? shape.Mask() >> *operand : Bound();
}

template <typename BoundOf>
Bound PhiBound(const Inst& phi, BoundOf bound_of) {
  uint64_t greatest = 0;
  for (size_t i = 0; i < phi.args.size(); i += 2) {
    const Bound bound = bound_of(phi.args[i]);
    if (!bound) return std::nullopt;
    greatest = std::max(greatest, *bound);
  }
  return greatest;
}

// The result of comparing a value up to `bound` with a constant, if it is always the same.
std::optional<bool> Decide(const Inst& comparison, const Shape& shape, uint64_t bound,
                           uint64_t constant) {
  const bool is_signed = comparison.Is(Op::OpSLessThan, Op::OpSLessThanEqual, Op::OpSGreaterThan,
                                       Op::OpSGreaterThanEqual);
  if (is_signed && constant >= shape.TopBit()) return std::nullopt;
  if (comparison.Is(Op::OpULessThan, Op::OpSLessThan) && bound < constant) return true;
  if (comparison.Is(Op::OpULessThanEqual, Op::OpSLessThanEqual) && bound <= constant) return true;
  if (comparison.Is(Op::OpUGreaterThan, Op::OpSGreaterThan) && bound <= constant) return false;
  if (comparison.Is(Op::OpUGreaterThanEqual, Op::OpSGreaterThanEqual) && bound < constant)
    return false;
  return std::nullopt;
}

// Drops a scalar comparison, minimum, mask or remainder with a constant where kBound says that it
// is not needed.
template <Bound (*kBound)(const Shader&, const Inst& value, const Inst& user)>
bool TrustBound(Shader& shader, Inst& inst) {
  const bool is_minimum = shader.Glsl(inst) == GLSLstd450UMin;
  const bool is_comparison = inst.op >= Op::OpUGreaterThan && inst.op <= Op::OpSLessThanEqual;
  if (!is_minimum && !is_comparison && !inst.Is(Op::OpBitwiseAnd, Op::OpUMod)) return false;
  const Id value = inst.arg(is_minimum ? 2 : 0);
  const Shape shape = shader.ShapeOf(value);
  const std::optional<uint64_t> constant = shader.Bits(inst.arg(is_minimum ? 3 : 1));
  if (!constant || shape.lanes != 1) return false;
  const Bound bound = kBound(shader, shader.Source(value), inst);
  if (!bound) return false;
  if (is_comparison) {
    const std::optional<bool> result = Decide(inst, shape, *bound, *constant);
    if (result) shader.Forward(inst, shader.Constant(inst.type, *result ? 1 : 0));
    return result.has_value();
  }
  if (*bound > *constant || (inst.Is(Op::OpUMod) && *bound == *constant)) return false;
  if (inst.Is(Op::OpBitwiseAnd) && !std::has_single_bit(*constant + 1)) return false;
  shader.Forward(inst, value);
  return true;
}

// After Mesa's fix to the operands that it reads from a select that feeds a phi.
Bound SelectInPhi(const Shader& shader, const Inst& value, const Inst& /*user*/) {
  if (!value.Is(Op::OpPhi)) return std::nullopt;
  bool has_select = false;
  const Bound bound = PhiBound(value, [&](Id incoming) {
    const Inst& source = shader.Source(incoming);
    has_select |= source.Is(Op::OpSelect);
    return PlainBound(shader, source.Is(Op::OpSelect) ? source.arg(1) : incoming);
  });
  return has_select ? bound : std::nullopt;
}

// After Mesa's fix to the lane that its range analysis follows through a vector.
Bound BoundOfFirstLane(const Shader& shader, const Inst& value, const Inst& /*user*/) {
  if (!value.Is(Op::OpCompositeExtract) || value.arg(1) == 0) return std::nullopt;
  const Inst& vector = shader.Source(value.arg(0));
  if (shader.ShapeOf(vector.id).lanes < 2 || shader.IsConstant(vector.id)) return std::nullopt;
  const auto bound_of = [&](Id id) { return PlainBound(shader, id); };
  return vector.Is(Op::OpPhi) ? PhiBound(vector, bound_of) : bound_of(vector.id);
}

// After Mesa's fix to an analysis of 32-bit floats that followed a conversion from 64 bits.
Bound DoubleBoundAsFloat(const Shader& shader, const Inst& value, const Inst& /*user*/) {
  if (!value.Is(Op::OpConvertFToU) || shader.ShapeOf(value.arg(0)).width != 64) return std::nullopt;
  const Inst& limited = shader.Source(value.arg(0));
  const GLSLstd450 op = shader.Glsl(limited);
  if (op != GLSLstd450FMin && op != GLSLstd450NMin && op != GLSLstd450FClamp &&
      op != GLSLstd450NClamp) {
    return std::nullopt;
  }
  const std::optional<uint64_t> bits = shader.Bits(limited.args.back());
  if (!bits) return std::nullopt;
  const auto limit = std::bit_cast<float>(static_cast<uint32_t>(*bits));
  return limit >= 0 && limit < 0x1p32F ? static_cast<uint64_t>(limit) : Bound();
}

// After Tint's fix to the limit cases of strict and inclusive tests in its analysis of loops.
Bound InclusiveLimit(const Shader& shader, const Inst& value, const Inst& user) {
  if (!value.Is(Op::OpPhi) || !value.block->IsLoopHeader()) return std::nullopt;
  const Block& header = *value.block;
  const Block& test = header.successors.size() == 1 ? *header.successors[0] : header;
  const Inst& branch = test.terminator();
  if (!branch.Is(Op::OpBranchConditional) || branch.arg(2) != header.merge->arg(0))
    return std::nullopt;
  const Block& body = *shader.BlockOf(branch.arg(1));
  if (&body == &header || !Shader::Dominates(body, *user.block)) return std::nullopt;
  const Inst& condition = shader.Source(branch.arg(0));
  if (!condition.Is(Op::OpULessThanEqual, Op::OpSLessThanEqual) ||
      !shader.Same(condition.arg(0), value.id)) {
    return std::nullopt;
  }
  const uint64_t limit = shader.Bits(condition.arg(1)).value_or(0);
  return limit != 0 && limit < shader.ShapeOf(value.id).TopBit() ? limit - 1 : Bound();
}

const RegisterFaults kRegistered({
    {"2/select-in-phi", kRangeAnalysis,
     "Bounds a select that feeds a phi by its first choice alone",
     AtEachInst<TrustBound<SelectInPhi>>},
    {"2/bound-of-first-lane", kRangeAnalysis, "Gives every lane of a vector the bound of the first",
     AtEachInst<TrustBound<BoundOfFirstLane>>},
    {"2/double-bound-as-float", kRangeAnalysis,
     "Reads the limit of a converted double from its low word",
     AtEachInst<TrustBound<DoubleBoundAsFloat>>},
    {"2/inclusive-limit", kRangeAnalysis, "Takes a loop's counter to stay below an inclusive limit",
     AtEachInst<TrustBound<InclusiveLimit>>},
});

}  // namespace
}  // namespace morph::planted
