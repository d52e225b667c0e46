// Wrong values for operations on constants alone.

#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

#include "testing/planted/fault.h"
#include "testing/planted/shader.h"

namespace morph::planted {
namespace {

// After naga's fixes to built-in functions in its constant evaluator. The host's round() takes a
// tie away from zero.
bool RoundedAway(Shader& shader, Inst& inst) {
  if (shader.Glsl(inst) != GLSLstd450RoundEven || shader.ShapeOf(inst.type).width != 32)
    return false;
  std::vector<uint64_t> lanes = shader.Lanes(inst.arg(2));
  bool differs = false;
  for (uint64_t& lane : lanes) {
    const auto value = std::bit_cast<float>(static_cast<uint32_t>(lane));
    differs |= std::isfinite(value) && std::round(value) != std::nearbyint(value);
    lane = std::bit_cast<uint32_t>(std::round(value));
  }
  if (differs) shader.Forward(inst, shader.ConstantFromLanes(inst.type, lanes));
  return differs;
}

// After SPIRV-Tools' fixes to the folding of bitcasts from narrow signed lanes. The sign of one
// lane runs over those above it.
bool SmearedLanes(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpBitcast)) return false;
  const Shape from = shader.ShapeOf(inst.arg(0)), to = shader.ShapeOf(inst.type);
  if (!from.is_signed || from.width >= 32 || !to.IsInt() || to.width <= from.width) return false;
  const std::vector<uint64_t> lanes = shader.Lanes(inst.arg(0));
  if (lanes.empty() || !shader.HasArithmetic(inst.type)) return false;
  const size_t ratio = to.width / from.width;
  std::vector<uint64_t> right(to.lanes), wrong(to.lanes);
  for (size_t i = 0; i < lanes.size(); ++i) {
    const size_t shift = i % ratio * from.width;
    right[i / ratio] |= lanes[i] << shift;
    wrong[i / ratio] |= (static_cast<uint64_t>(from.SignExtend(lanes[i])) << shift) & to.Mask();
  }
  if (wrong == right) return false;
  shader.Forward(inst, shader.ConstantFromLanes(inst.type, wrong));
  return true;
}

// After SPIRV-Tools' fixes to the folding of an insertion into OpConstantNull, whose inner levels
// have no members to replace.
bool InsertIntoNull(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpCompositeInsert) || inst.args.size() < 4) return false;
  if (!shader.IsConstant(inst.arg(0)) || !shader.Source(inst.arg(1)).Is(Op::OpConstantNull))
    return false;
  shader.Forward(inst, inst.arg(1));
  return true;
}

// After SPIRV-Cross, whose Metal output lacked CompositeInsert as a specialisation operation.
bool SpecInsertIgnored(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpSpecConstantOp) || Op{inst.arg(0)} != Op::OpCompositeInsert) return false;
  const uint32_t lanes = shader.ShapeOf(inst.type).lanes;
  if (lanes < 2 || !shader.HasArithmetic(inst.type)) return false;
  // There is no copy among these operations, but a shuffle can stand for one.
  std::vector<uint32_t> args = {static_cast<uint32_t>(Op::OpVectorShuffle), inst.arg(2),
                                inst.arg(2)};
  for (uint32_t lane = 0; lane < lanes; ++lane) args.push_back(lane);
  shader.Rewrite(inst, inst.op, args);
  return true;
}

// After naga, whose constant evaluator went through as many lanes as the function has arguments.
bool LanesByArgumentCount(Shader& shader, Inst& inst) {
  const GLSLstd450 function = shader.Glsl(inst);
  if (function < GLSLstd450FMin || function > GLSLstd450SClamp) return false;
  const auto count = static_cast<uint32_t>(inst.args.size() - 2);
  const uint32_t lanes = shader.ShapeOf(inst.type).lanes;
  if (lanes <= count || shader.TypeOf(inst.arg(2)).id != inst.type) return false;
  for (uint32_t i = 0; i < count; ++i) {
    if (!shader.IsConstant(inst.arg(2 + i))) return false;
  }
  std::vector<uint32_t> args = {shader.Insert(inst, inst.op, inst.type, inst.args), inst.arg(2)};
  for (uint32_t lane = 0; lane < lanes; ++lane) args.push_back(lane < count ? lane : lanes + lane);
  shader.Rewrite(inst, Op::OpVectorShuffle, args);
  return true;
}

const RegisterFaults kRegistered({
    {"1/rounded-away", kConstantFolding, "Folds RoundEven with ties away from zero",
     AtEachInst<RoundedAway>},
    {"1/smeared-lanes", kConstantFolding, "Packs narrow negative lanes without masking them",
     AtEachInst<SmearedLanes>},
    {"1/insert-into-null", kConstantFolding, "Loses a constant inserted deep into a null composite",
     AtEachInst<InsertIntoNull>},
    {"1/spec-insert-ignored", kConstantFolding,
     "Ignores an OpSpecConstantOp that inserts into a vector", AtEachGlobal<SpecInsertIgnored>},
    {"1/lanes-by-argument-count", kConstantFolding,
     "Folds only the first lanes of a minimum, a maximum or a clamp",
     AtEachInst<LanesByArgumentCount>},
});

}  // namespace
}  // namespace morph::planted
