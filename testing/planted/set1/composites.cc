// Wrong members of composites, in values and in memory.

#include <cstdint>
#include <map>
#include <vector>

#include "testing/planted/fault.h"
#include "testing/planted/shader.h"

namespace morph::planted {
namespace {

// After SPIRV-Tools' fixes to the indices of a shuffle that a shuffle feeds. Going straight to the
// inner one's operand changes where the second vector starts.
bool UnshiftedShuffle(Shader& shader, Inst& inst) {
  constexpr uint32_t kUndefinedLane = 0xFFFFFFFF;
  if (!inst.Is(Op::OpVectorShuffle)) return false;
  const Inst& inner = shader.Source(inst.arg(0));
  if (!inner.Is(Op::OpVectorShuffle)) return false;
  const uint32_t old_start = shader.MemberCount(inner.type);
  const uint32_t new_start = shader.MemberCount(inner.arg(0));
  const uint32_t second_lanes = shader.MemberCount(inst.arg(1));
  if (new_start >= old_start || second_lanes == 0) return false;
  bool changed = false;
  for (size_t i = 2; i < inst.args.size(); ++i) {
    uint32_t& index = inst.args[i];
    if (index == kUndefinedLane || index < old_start) continue;
    const uint32_t wrong = old_start + (index - new_start) % second_lanes;
    changed |= wrong != index;
    index = wrong;
  }
  return changed;
}

// After SPIRV-Tools' fixes to extraction from a vector that is built of vectors.
//
//   vec3(a, v).y   =>   v.y
bool ExtractFromPieces(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpCompositeExtract)) return false;
  const Inst& construct = shader.Source(inst.arg(0));
  if (!construct.Is(Op::OpCompositeConstruct) || shader.ShapeOf(construct.type).lanes == 0)
    return false;
  const uint32_t index = inst.arg(1);
  uint32_t start = 0;
  for (Id piece : construct.args) {
    const uint32_t lanes = shader.ShapeOf(piece).lanes;
    if (index < start + lanes) {
      if (index % lanes == index - start) return false;
      shader.Rewrite(inst, inst.op, {piece, index % lanes});
      return true;
    }
    start += lanes;
  }
  return false;
}

bool IsRowMajor(const Shader& shader, Id pointer) {
  const Access access = shader.AccessOf(pointer);
  Id type = shader.Pointee(access.root->id).id;
  bool is_row_major = false;
  for (Id index : access.indices) {
    const auto member = static_cast<uint32_t>(shader.Bits(index).value_or(0));
    if (shader.Def(type).Is(Op::OpTypeStruct))
      is_row_major = shader.MemberDecoration(type, member, spv::Decoration::RowMajor).has_value();
    type = shader.MemberType(type, member);
  }
  return is_row_major;
}

// After SPIRV-Cross, which lost the pending transposition of a row-major matrix once it had to keep
// it in a temporary.
bool RowMajorTemporary(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpLoad)) return false;
  const Inst& type = shader.Def(inst.type);
  if (!type.Is(Op::OpTypeMatrix) || shader.MemberCount(type.arg(0)) != type.arg(1)) return false;
  if (!shader.HasArithmetic(type.arg(0)) || shader.Users(inst.id).size() < 2) return false;
  if (!IsRowMajor(shader, inst.arg(0))) return false;
  shader.Rewrite(inst, Op::OpTranspose, {shader.Insert(inst, inst.op, inst.type, inst.args)});
  return true;
}

// After SPIRV-Cross's fixes to insertions that it made in place while the old value was still live.
bool InsertInPlace(Shader& shader) {
  // By the composite and the indices.
  std::map<std::vector<uint32_t>, const Inst*> insertions;
  bool changed = false;
  for (Inst* inst : shader.code()) {
    if (inst->Is(Op::OpCompositeInsert) &&
        shader.Def(inst->arg(1)).Is(Op::OpCompositeInsert, Op::OpPhi))
      insertions[{inst->args.begin() + 1, inst->args.end()}] = inst;
    if (!inst->Is(Op::OpCompositeExtract)) continue;
    const auto found = insertions.find(inst->args);
    if (found == insertions.end() || !shader.IsAvailable(found->second->id, *inst)) continue;
    inst->args[0] = found->second->id;
    changed = true;
  }
  return changed;
}

const RegisterFaults kRegistered({
    {"1/unshifted-shuffle", kComposites,
     "Merges two shuffles and leaves the second vector's indices as they were",
     AtEachInst<UnshiftedShuffle>},
    {"1/extract-from-pieces", kComposites,
     "Indexes a piece of a vector without subtracting where it starts",
     AtEachInst<ExtractFromPieces>},
    {"1/row-major-temporary", kComposites,
     "Transposes a square row-major matrix that is loaded once and used twice",
     AtEachInst<RowMajorTemporary>},
    {"1/insert-in-place", kComposites, "Overwrites a composite that is read after the insertion",
     InsertInPlace},
});

}  // namespace
}  // namespace morph::planted
