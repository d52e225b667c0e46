// Members, lanes and matrices that are taken from the wrong place.

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "testing/planted/fault.h"
#include "testing/planted/shader.h"

namespace morph::planted {
namespace {

// After SPIRV-Tools' fixes to an extraction from an insertion whose path has another length.
//
//   b = insert x into a at 1, 0; extract b at 1   =>   extract a at 1
bool ExtractAroundInsert(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpCompositeExtract)) return false;
  const Inst& insert = shader.Source(inst.arg(0));
  if (!insert.Is(Op::OpCompositeInsert) || insert.args.size() - 2 <= inst.args.size() - 1)
    return false;
  if (!std::equal(inst.args.begin() + 1, inst.args.end(), insert.args.begin() + 2)) return false;
  inst.args[0] = insert.arg(1);
  return true;
}

// After SPIRV-Cross's fix to the load of a whole structure that has a row-major matrix in it.
bool RowMajorInStruct(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpLoad) || !shader.Def(inst.type).Is(Op::OpTypeStruct)) return false;
  const spv::StorageClass storage = shader.StorageOf(inst.arg(0));
  if (storage != spv::StorageClass::StorageBuffer && storage != spv::StorageClass::Uniform)
    return false;
  bool changed = false;
  for (uint32_t member = 0; member < shader.MemberCount(inst.type); ++member) {
    const Id type = shader.MemberType(inst.type, member);
    if (!shader.Def(type).Is(Op::OpTypeMatrix)) continue;
    if (shader.MemberCount(type) != shader.MemberCount(shader.MemberType(type, 0))) continue;
    if (!shader.MemberDecoration(inst.type, member, spv::Decoration::RowMajor)) continue;
    const Id whole = shader.Insert(inst, inst.op, inst.type, inst.args);
    const Id matrix = shader.Insert(inst, Op::OpCompositeExtract, type, {whole, member});
    const Id transposed = shader.Insert(inst, Op::OpTranspose, type, {matrix});
    shader.Rewrite(inst, Op::OpCompositeInsert, {transposed, whole, member});
    changed = true;
  }
  return changed;
}

// A product is written for transposed matrices without swapping them. Only square ones compile.
bool CommutedMatrices(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpMatrixTimesMatrix) || shader.Same(inst.arg(0), inst.arg(1))) return false;
  if (shader.TypeOf(inst.arg(0)).id != shader.TypeOf(inst.arg(1)).id) return false;
  inst.args = {inst.arg(1), inst.arg(0)};
  return true;
}

// After Mesa's vectoriser, which took any two operands that are not constants for the same.
//
//   (v.x + p, v.y + q)   =>   (v.x + p, v.y + p)
bool VectorizedStrangers(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpCompositeConstruct) || shader.ShapeOf(inst.type).lanes == 0) return false;
  const auto vector_of = [&](Id lane) -> Id {
    const Inst& extract = shader.Source(lane);
    const bool is_lane =
        extract.Is(Op::OpCompositeExtract) && shader.ShapeOf(extract.arg(0)).lanes != 0;
    return is_lane ? shader.Source(extract.arg(0)).id : 0;
  };
  for (size_t i = 0; i + 1 < inst.args.size(); ++i) {
    const Inst& a = shader.Source(inst.arg(i));
    const Inst& b = shader.Source(inst.arg(i + 1));
    if (a.op != b.op ||
        !a.Is(Op::OpIAdd, Op::OpISub, Op::OpIMul, Op::OpFAdd, Op::OpFSub, Op::OpFMul))
      continue;
    if (vector_of(a.arg(0)) == 0 || vector_of(a.arg(0)) != vector_of(b.arg(0))) continue;
    if (shader.IsConstant(a.arg(1)) || shader.IsConstant(b.arg(1)) ||
        shader.Same(a.arg(1), b.arg(1)))
      continue;
    if (vector_of(a.arg(1)) != 0 && vector_of(a.arg(1)) == vector_of(b.arg(1))) continue;
    inst.args[i + 1] = shader.Insert(inst, b.op, b.type, {b.arg(0), a.arg(1)});
    return true;
  }
  return false;
}

const RegisterFaults kRegistered({
    {"3/extract-around-insert", kComposites,
     "Extracts a member as it was before an insertion into a part of it",
     AtEachInst<ExtractAroundInsert>},
    {"3/row-major-in-struct", kComposites,
     "Transposes a square row-major matrix in a structure that is loaded whole",
     AtEachInst<RowMajorInStruct>},
    {"3/commuted-matrices", kComposites, "Swaps the square matrices of a product",
     AtEachInst<CommutedMatrices>},
    {"3/vectorized-strangers", kComposites,
     "Gives two lanes' operations the same operand when it makes one of them",
     AtEachInst<VectorizedStrangers>},
});

}  // namespace
}  // namespace morph::planted
