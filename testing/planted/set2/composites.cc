// Wrong members of vectors, matrices and structures, in values and in memory.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "testing/planted/fault.h"
#include "testing/planted/shader.h"

namespace morph::planted {
namespace {

uint32_t IndexOrZero(const Shader& shader, Id index) {
  return static_cast<uint32_t>(shader.Bits(index).value_or(0));
}

// The type that each index of the access selects from.
std::vector<Id> ContainersOf(const Shader& shader, const Access& access) {
  std::vector<Id> containers;
  Id type = shader.Pointee(access.root->id).id;
  for (Id index : access.indices) {
    containers.push_back(type);
    type = shader.MemberType(type, IndexOrZero(shader, index));
  }
  return containers;
}

Id InsertChain(Shader& shader, const Inst& place, Id pointer_type, Access access) {
  access.indices.insert(access.indices.begin(), access.root->id);
  return shader.Insert(place, Op::OpAccessChain, pointer_type, std::move(access.indices));
}

// After Tint's fix to the arguments of the helper that sets an element of a matrix in HLSL.
bool SwappedElement(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpStore)) return false;
  const spv::StorageClass storage = shader.StorageOf(inst.arg(0));
  if (storage != spv::StorageClass::Function && storage != spv::StorageClass::Private) return false;
  Access access = shader.AccessOf(inst.arg(0));
  if (access.indices.size() < 2) return false;
  const size_t column = access.indices.size() - 2;
  const Inst& matrix = shader.Def(ContainersOf(shader, access)[column]);
  if (!matrix.Is(Op::OpTypeMatrix) || shader.IsConstant(access.indices[column])) return false;
  if (shader.MemberCount(matrix.id) != shader.MemberCount(matrix.arg(0))) return false;
  std::swap(access.indices[column], access.indices[column + 1]);
  inst.args[0] = InsertChain(shader, inst, shader.TypeOf(inst.arg(0)).id, access);
  return true;
}

// After the fixes in naga and Tint to matrices of two rows whose columns lie 16 bytes apart. A read
// of the padding after a column gives that column.
bool TightColumns(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpLoad)) return false;
  Access access = shader.AccessOf(inst.arg(0));
  const std::vector<Id> containers = ContainersOf(shader, access);
  bool is_padded = false;
  for (size_t i = 0; i < containers.size(); ++i) {
    const Inst& container = shader.Def(containers[i]);
    Id& index = access.indices[i];
    if (container.Is(Op::OpTypeStruct)) {
      const uint32_t member = IndexOrZero(shader, index);
      is_padded =
          shader.MemberDecoration(container.id, member, spv::Decoration::MatrixStride) == 16U &&
          !shader.MemberDecoration(container.id, member, spv::Decoration::RowMajor);
    }
    if (!is_padded || !container.Is(Op::OpTypeMatrix)) continue;
    const Shape column = shader.ShapeOf(container.arg(0));
    if (column.lanes != 2 || column.width != 32) return false;
    if (shader.Bits(index) == 0U || !shader.HasArithmetic(index)) return false;
    const Id type = shader.TypeOf(index).id;
    index = shader.Insert(inst, Op::OpShiftRightLogical, type, {index, shader.Constant(type, 1)});
    inst.args[0] = InsertChain(shader, inst, shader.TypeOf(inst.arg(0)).id, access);
    return true;
  }
  return false;
}

// After naga's fix to stores of packed vectors of three lanes in Metal.
bool FourthLaneStored(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpStore)) return false;
  const Shape stored = shader.ShapeOf(inst.arg(1));
  const spv::StorageClass storage = shader.StorageOf(inst.arg(0));
  if (stored.lanes != 3 || stored.width != 32) return false;
  if (storage != spv::StorageClass::StorageBuffer && storage != spv::StorageClass::Uniform)
    return false;
  Access access = shader.AccessOf(inst.arg(0));
  if (access.indices.empty()) return false;
  const Id parent = ContainersOf(shader, access).back();
  const uint32_t member = IndexOrZero(shader, access.indices.back());
  const std::optional<uint32_t> offset =
      shader.MemberDecoration(parent, member, spv::Decoration::Offset);
  if (!offset ||
      shader.MemberDecoration(parent, member + 1, spv::Decoration::Offset) != *offset + 12)
    return false;
  const Shape next = shader.ShapeOf(shader.MemberType(parent, member + 1));
  if (next.lanes != 1 || next.width != 32) return false;
  if (shader.MemberDecoration(parent, member + 1, spv::Decoration::NonWritable)) return false;
  access.indices.back() = shader.Constant(shader.IntType(32, false), member + 1);
  const Id type =
      shader.Declare(Op::OpTypePointer, 0, {static_cast<uint32_t>(storage), next.scalar});
  shader.Insert(inst, Op::OpStore, 0,
                {InsertChain(shader, inst, type, access), shader.Constant(next.scalar, 0)});
  return true;
}

// After Mesa's fix to the reuse of repeated lanes when it shrinks a vector: (a, a, b, c) becomes
// (a, b, c, c), and its readers keep their indices.
bool SqueezedRepeats(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpCompositeConstruct)) return false;
  const uint32_t lanes = shader.ShapeOf(inst.type).lanes;
  if (lanes < 3 || inst.args.size() != lanes) return false;
  const auto picks_lanes = [](const Inst* user) {
    return user->Is(Op::OpCompositeExtract, Op::OpVectorShuffle);
  };
  if (!std::ranges::all_of(shader.Users(inst.id), picks_lanes)) return false;
  std::vector<Id> squeezed;
  for (Id lane : inst.args) {
    if (shader.IsConstant(lane) || std::ranges::count(squeezed, lane) == 0)
      squeezed.push_back(lane);
  }
  squeezed.resize(lanes, inst.args.back());
  return std::exchange(inst.args, squeezed) != squeezed;
}

// After SPIRV-Tools' fix to the vectors that an extraction from an OpCopyLogical reaches into.
bool LaneOfLogicalCopy(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpCompositeExtract) || inst.args.back() == 0) return false;
  const Inst& copy = shader.Source(inst.arg(0));
  if (!copy.Is(Op::OpCopyLogical)) return false;
  Id container = copy.type;
  for (size_t i = 1; i + 1 < inst.args.size(); ++i)
    container = shader.MemberType(container, inst.args[i]);
  if (!shader.Def(container).Is(Op::OpTypeVector)) return false;
  inst.args.back() = 0;
  return true;
}

const RegisterFaults kRegistered({
    {"2/swapped-element", kComposites,
     "Swaps row and column in a store to a dynamic column of a square matrix",
     AtEachInst<SwappedElement>},
    {"2/tight-columns", kComposites,
     "Reads a padded matrix of two rows as if its columns were adjacent", AtEachInst<TightColumns>},
    {"2/fourth-lane-stored", kComposites,
     "Overwrites the member packed after a vector of three lanes", AtEachInst<FourthLaneStored>},
    {"2/squeezed-repeats", kComposites,
     "Drops a vector's repeated lanes and does not renumber the rest", AtEachInst<SqueezedRepeats>},
    {"2/lane-of-logical-copy", kComposites,
     "Extracts the first lane of a vector inside a logical copy", AtEachInst<LaneOfLogicalCopy>},
});

}  // namespace
}  // namespace morph::planted
