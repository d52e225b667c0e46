// Wrong answers for operations on constants.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "testing/planted/fault.h"
#include "testing/planted/shader.h"

namespace morph::planted {
namespace {

// Mesa fixed the constant evaluation of a signed bit field extraction.
bool FoldSExtract(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpBitFieldSExtract)) return false;
  const Shape shape = shader.ShapeOf(inst.type);
  std::vector<uint64_t> lanes = shader.Lanes(inst.arg(0));
  const uint64_t offset = shader.Bits(inst.arg(1)).value_or(0);
  const uint64_t count = shader.Bits(inst.arg(2)).value_or(0);
  if (lanes.empty() || offset == 0 || count == 0 || offset >= shape.width ||
      count > shape.width - offset)
    return false;
  for (uint64_t& lane : lanes) {
    lane =
        static_cast<uint64_t>(shape.SignExtend(lane << (shape.width - offset - count)) >> offset);
  }
  shader.Forward(inst, shader.ConstantFromLanes(inst.type, lanes));
  return true;
}

// Mesa fixed the folding of the borrow of a subtraction.
bool FoldBorrow(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpISubBorrow)) return false;
  const std::vector<uint64_t> a = shader.Lanes(inst.arg(0));
  const std::vector<uint64_t> b = shader.Lanes(inst.arg(1));
  if (a.empty() || a.size() != b.size()) return false;
  std::vector<uint64_t> difference(a.size()), borrow(a.size());
  for (size_t i = 0; i < a.size(); ++i) {
    difference[i] = a[i] - b[i];
    borrow[i] = b[i] < a[i] ? 1 : 0;
  }
  const Id type = shader.MemberType(inst.type, 0);
  shader.Rewrite(
      inst, Op::OpCompositeConstruct,
      {shader.ConstantFromLanes(type, difference), shader.ConstantFromLanes(type, borrow)});
  return true;
}

// SPIRV-Tools fixed an early exit in the folding of a clamp.
bool FoldClampEarly(Shader& shader, Inst& inst) {
  const GLSLstd450 which = shader.Glsl(inst);
  if (which != GLSLstd450UClamp && which != GLSLstd450SClamp) return false;
  const std::optional<uint64_t> value = shader.Bits(inst.arg(2));
  const std::optional<uint64_t> low = shader.Bits(inst.arg(3));
  if (!value || !low || shader.IsConstant(inst.arg(4))) return false;
  const uint64_t bias = which == GLSLstd450SClamp ? shader.ShapeOf(inst.type).TopBit() : 0;
  if ((*value ^ bias) <= (*low ^ bias)) return false;
  shader.Forward(inst, inst.arg(2));
  return true;
}

// SPIRV-Tools fixed the folding of an insertion into a null constant.
bool FoldInsertIntoNull(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpCompositeInsert) || inst.args.size() < 4) return false;
  if (!shader.IsConstant(inst.arg(0)) || !shader.Source(inst.arg(1)).Is(Op::OpConstantNull))
    return false;
  shader.Forward(inst, inst.arg(1));
  return true;
}

// The lanes of the second vector are counted from its own length, and not from that of the first.
bool SpecShuffleOfUnequalVectors(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpSpecConstantOp) || Op{inst.arg(0)} != Op::OpVectorShuffle) return false;
  const uint32_t first = shader.ShapeOf(inst.arg(1)).lanes;
  const uint32_t second = shader.ShapeOf(inst.arg(2)).lanes;
  if (first == second || second == 0) return false;
  bool changed = false;
  for (size_t i = 3; i < inst.args.size(); ++i) {
    const uint32_t lane = inst.args[i];
    if (lane < first || lane >= first + second) continue;
    inst.args[i] = first + lane % second;
    changed |= inst.args[i] != lane;
  }
  return changed;
}

const RegisterFaults kConstantFoldingFaults({
    {"5/fold-sextract", kConstantFolding, "Shifts a folded signed bit field down by its offset",
     AtEachInst<FoldSExtract>},
    {"5/fold-borrow", kConstantFolding, "Folds the borrow with its operands exchanged",
     AtEachInst<FoldBorrow>},
    {"5/fold-clamp-early", kConstantFolding, "Folds a clamp without knowing its upper limit",
     AtEachInst<FoldClampEarly>},
    {"5/fold-insert-into-null", kConstantFolding,
     "Drops a nested insertion of a constant into a null composite",
     AtEachInst<FoldInsertIntoNull>},
    {"5/spec-shuffle-unequal", kConstantFolding,
     "Miscounts lanes in a specialised shuffle of unequal vectors",
     AtEachGlobal<SpecShuffleOfUnequalVectors>},
});

}  // namespace
}  // namespace morph::planted
