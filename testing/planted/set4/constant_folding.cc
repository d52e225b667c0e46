// Wrong values for operations on constants.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "testing/planted/fault.h"
#include "testing/planted/shader.h"

namespace morph::planted {
namespace {

// After SPIRV-Tools' fix to the early exit in its folding of a clamp. Here a constant above a
// constant lower bound is the result, whatever the upper bound.
bool ClampEarlyOut(Shader& shader, Inst& inst) {
  const GLSLstd450 kind = shader.Glsl(inst);
  if (kind != GLSLstd450SClamp && kind != GLSLstd450FClamp) return false;
  if (!shader.IsConstant(inst.arg(2)) || !shader.IsConstant(inst.arg(3)) ||
      shader.IsConstant(inst.arg(4)))
    return false;
  inst.args[1] = kind == GLSLstd450SClamp ? GLSLstd450SMax : GLSLstd450FMax;
  inst.args.pop_back();
  return true;
}

// The borrow is computed as "not greater", so equal constants borrow.
bool BorrowOfEquals(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpISubBorrow)) return false;
  const std::vector<uint64_t> a = shader.Lanes(inst.arg(0));
  const std::vector<uint64_t> b = shader.Lanes(inst.arg(1));
  if (a.empty() || a.size() != b.size()) return false;
  std::vector<uint64_t> differences, borrows;
  bool has_tie = false;
  for (size_t i = 0; i < a.size(); ++i) {
    differences.push_back(a[i] - b[i]);
    borrows.push_back(a[i] <= b[i] ? 1 : 0);
    has_tie |= a[i] == b[i];
  }
  if (!has_tie) return false;
  const Id type = shader.MemberType(inst.type, 0);
  shader.Rewrite(
      inst, Op::OpCompositeConstruct,
      {shader.ConstantFromLanes(type, differences), shader.ConstantFromLanes(type, borrows)});
  return true;
}

// The most negative byte unpacks to -128 / 127, as the clamp to -1.0 is missing.
bool UnclampedSnorm(Shader& shader, Inst& inst) {
  constexpr uint64_t kBelowMinusOne = 0xbf810204;
  if (shader.Glsl(inst) != GLSLstd450UnpackSnorm4x8) return false;
  const uint64_t packed = shader.Bits(inst.arg(2)).value_or(0);
  Id value = 0;
  for (uint32_t lane = 0; lane < 4; ++lane) {
    if (((packed >> (8 * lane)) & 0xff) != 0x80) continue;
    if (value == 0) value = shader.Insert(inst, inst.op, inst.type, inst.args);
    value = shader.Insert(inst, Op::OpCompositeInsert, inst.type,
                          {shader.Constant(shader.FloatType(32), kBelowMinusOne), value, lane});
  }
  if (value == 0) return false;
  shader.Forward(inst, value);
  return true;
}

// In a shuffle of constants, the second vector is taken to start at its own length.
bool UnevenConstantShuffle(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpVectorShuffle)) return false;
  const size_t first = shader.Lanes(inst.arg(0)).size();
  const size_t second = shader.Lanes(inst.arg(1)).size();
  if (first == 0 || second == 0 || first == second) return false;
  bool changed = false;
  for (size_t i = 2; i < inst.args.size(); ++i) {
    const size_t index = inst.args[i];
    if (index < first || index >= first + second) continue;
    inst.args[i] = static_cast<uint32_t>(first + (index % second));
    changed |= inst.args[i] != index;
  }
  return changed;
}

const RegisterFaults kRegistered({
    {"4/clamp-early-out", kConstantFolding,
     "Folds a clamp of constants without its variable upper bound", AtEachInst<ClampEarlyOut>},
    {"4/borrow-of-equals", kConstantFolding, "Folds OpISubBorrow of equal constants with a borrow",
     AtEachInst<BorrowOfEquals>},
    {"4/unclamped-snorm", kConstantFolding,
     "Folds UnpackSnorm4x8 of the byte -128 to less than -1.0", AtEachInst<UnclampedSnorm>},
    {"4/uneven-constant-shuffle", kConstantFolding,
     "Folds a shuffle of constants of two lengths with the wrong lanes of the second",
     AtEachInst<UnevenConstantShuffle>},
});

}  // namespace
}  // namespace morph::planted
