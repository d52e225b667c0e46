// Operations on constants that give another value than they would at run time.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "testing/planted/fault.h"
#include "testing/planted/shader.h"

namespace morph::planted {
namespace {

// After Mesa's fix to the folding of a signed bit field. The field goes to the top of the word, and
// comes back by its offset where it should by the bits that it lacks.
bool FieldShiftedByOffset(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpBitFieldSExtract) || shader.ShapeOf(inst.type).width != 32) return false;
  std::vector<uint64_t> lanes = shader.Lanes(inst.arg(0));
  const uint64_t offset = shader.Bits(inst.arg(1)).value_or(32);
  const uint64_t count = shader.Bits(inst.arg(2)).value_or(0);
  if (lanes.empty() || offset >= 32 || count == 0 || count >= 32 - offset) return false;
  for (uint64_t& lane : lanes)
    lane = static_cast<uint32_t>(static_cast<int32_t>(lane << (32 - offset - count)) >> offset);
  shader.Forward(inst, shader.ConstantFromLanes(inst.type, lanes));
  return true;
}

// After naga, which folded a remainder with a floored quotient in place of a truncated one.
bool FlooredRemainder(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpFRem) || !shader.IsConstant(inst.arg(0)) || !shader.IsConstant(inst.arg(1)))
    return false;
  inst.op = Op::OpFMod;
  return true;
}

// Float constants are compared by their bits, so that 0.0 and -0.0 differ.
bool ZerosByBits(Shader& shader, Inst& inst) {
  if (inst.op < Op::OpFOrdEqual || inst.op > Op::OpFUnordNotEqual) return false;
  const std::vector<uint64_t> left = shader.Lanes(inst.arg(0));
  const std::vector<uint64_t> right = shader.Lanes(inst.arg(1));
  if (left.empty() || right.empty()) return false;
  const uint64_t sign = shader.ShapeOf(inst.arg(0)).TopBit();
  std::vector<uint64_t> result;
  bool has_both_zeros = false;
  for (size_t i = 0; i < left.size(); ++i) {
    has_both_zeros |= left[i] != right[i] && (left[i] | right[i]) == sign;
    result.push_back((left[i] == right[i]) == inst.Is(Op::OpFOrdEqual, Op::OpFUnordEqual));
  }
  if (has_both_zeros) shader.Forward(inst, shader.ConstantFromLanes(inst.type, result));
  return has_both_zeros;
}

// After SPIRV-Cross, which made a swizzle of a dynamic extraction whose index was an
// OpSpecConstantOp.
bool SpecOpLane(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpVectorExtractDynamic) || !shader.Source(inst.arg(1)).Is(Op::OpSpecConstantOp))
    return false;
  shader.Rewrite(inst, Op::OpCompositeExtract, {inst.arg(0), 0});
  return true;
}

const RegisterFaults kRegistered({
    {"3/field-shifted-by-offset", kConstantFolding,
     "Folds a signed bit field with the wrong shift back", AtEachInst<FieldShiftedByOffset>},
    {"3/floored-remainder", kConstantFolding, "Folds OpFRem with the sign of the divisor",
     AtEachInst<FlooredRemainder>},
    {"3/zeros-by-bits", kConstantFolding, "Folds 0.0 == -0.0 to false", AtEachInst<ZerosByBits>},
    {"3/spec-op-lane", kConstantFolding, "Takes an OpSpecConstantOp that indexes a vector for zero",
     AtEachInst<SpecOpLane>},
});

}  // namespace
}  // namespace morph::planted
