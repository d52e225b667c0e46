// Mistakes with the parts of composites and their layout.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "testing/planted/fault.h"
#include "testing/planted/shader.h"

namespace morph::planted {
namespace {

// SPIRV-Tools fixed the folding of an insertion that feeds an extraction.
bool ExtractPastDeeperInsert(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpCompositeExtract)) return false;
  const Inst& insert = shader.Source(inst.arg(0));
  if (!insert.Is(Op::OpCompositeInsert) || insert.args.size() - 2 <= inst.args.size() - 1)
    return false;
  if (!std::equal(inst.args.begin() + 1, inst.args.end(), insert.args.begin() + 2)) return false;
  inst.args[0] = insert.arg(1);
  return true;
}

// SPIRV-Tools fixed a size error in the folding of vector shuffles.
bool ShuffleOfResizingShuffle(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpVectorShuffle)) return false;
  const Inst& inner = shader.Source(inst.arg(0));
  if (!inner.Is(Op::OpVectorShuffle)) return false;
  const uint32_t old_size = shader.ShapeOf(inner.type).lanes;
  const uint32_t new_size = shader.ShapeOf(inner.arg(0)).lanes;
  const uint32_t total = new_size + shader.ShapeOf(inst.arg(1)).lanes;
  std::vector<uint32_t> args = {inner.arg(0), inst.arg(1)};
  bool uses_second = false;
  for (size_t i = 2; i < inst.args.size(); ++i) {
    const bool is_second = inst.args[i] >= old_size;
    args.push_back(is_second ? inst.args[i] : inner.arg(2 + inst.args[i]));
    if (args.back() >= (is_second ? total : new_size)) return false;
    uses_second |= is_second;
  }
  if (old_size == new_size || !uses_second) return false;
  inst.args = args;
  return true;
}

// SPIRV-Cross fixed the load of a whole struct that holds a row-major matrix.
bool RowMajorInLoadedStruct(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpCompositeExtract)) return false;
  const Inst* load = &shader.Source(inst.arg(0));
  if (load->Is(Op::OpCopyLogical)) load = &shader.Source(load->arg(0));
  if (!load->Is(Op::OpLoad) ||
      !shader.MemberDecoration(load->type, inst.arg(1), spv::Decoration::RowMajor))
    return false;
  const Id type = shader.MemberType(load->type, inst.arg(1));
  const Inst& matrix = shader.Def(type);
  if (!matrix.Is(Op::OpTypeMatrix) || matrix.arg(1) != shader.MemberCount(matrix.arg(0)))
    return false;
  const Id member = shader.Insert(inst, inst.op, type, {inst.arg(0), inst.arg(1)});
  std::vector<uint32_t> args = {shader.Insert(inst, Op::OpTranspose, type, {member})};
  args.insert(args.end(), inst.args.begin() + 2, inst.args.end());
  shader.Rewrite(inst, args.size() == 1 ? Op::OpCopyObject : inst.op, args);
  return true;
}

// A lane's number is used as an operand's number, though an earlier operand fills several lanes.
bool ExtractFromMixedConstruct(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpCompositeExtract)) return false;
  const Inst& construct = shader.Source(inst.arg(0));
  if (!construct.Is(Op::OpCompositeConstruct) || shader.ShapeOf(construct.type).lanes == 0)
    return false;
  const uint32_t lane = inst.arg(1);
  if (shader.Def(construct.arg(lane)).type != inst.type) return false;
  const auto is_vector = [&](Id id) { return shader.ShapeOf(id).lanes > 1; };
  if (std::none_of(construct.args.begin(), construct.args.begin() + lane, is_vector)) return false;
  shader.Forward(inst, construct.arg(lane));
  return true;
}

const RegisterFaults kCompositesFaults({
    {"5/extract-past-deeper-insert", kComposites,
     "Overlooks an insertion into the part that is extracted", AtEachInst<ExtractPastDeeperInsert>},
    {"5/shuffle-of-resizing-shuffle", kComposites,
     "Keeps the second vector's lane numbers when the first changes length",
     AtEachInst<ShuffleOfResizingShuffle>},
    {"5/row-major-in-loaded-struct", kComposites,
     "Leaves a square row-major matrix in a loaded struct transposed",
     AtEachInst<RowMajorInLoadedStruct>},
    {"5/extract-from-mixed-construct", kComposites,
     "Counts a vector operand of a construct as one lane", AtEachInst<ExtractFromMixedConstruct>},
});

}  // namespace
}  // namespace morph::planted
