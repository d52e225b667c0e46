// Wrong members of composites, and wrong layouts in buffers.

#include <cstddef>
#include <cstdint>
#include <map>
#include <utility>

#include "testing/planted/fault.h"
#include "testing/planted/shader.h"

namespace morph::planted {
namespace {

// After SPIRV-Cross's fix to buffers whose members are out of order. Here two neighbours of one
// type are laid out in the order of their declaration.
bool MembersInOrder(Shader& shader) {
  std::map<std::pair<Id, uint32_t>, Inst*> offsets;
  for (Inst* inst : shader.globals()) {
    if (inst->Is(Op::OpMemberDecorate) && spv::Decoration{inst->arg(2)} == spv::Decoration::Offset)
      offsets[{inst->arg(0), inst->arg(1)}] = inst;
  }
  bool changed = false;
  for (const auto& [key, offset] : offsets) {
    const auto [structure, member] = key;
    const auto next = offsets.find({structure, member + 1});
    if (next == offsets.end() || next->second->arg(3) >= offset->arg(3)) continue;
    const Id type = shader.MemberType(structure, member);
    if (shader.ShapeOf(type).lanes == 0 || type != shader.MemberType(structure, member + 1))
      continue;
    std::swap(offset->args[3], next->second->args[3]);
    changed = true;
  }
  return changed;
}

// The size of the buffer is divided by the stride without subtracting the array's offset.
bool LengthWithHeader(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpArrayLength)) return false;
  const Id structure = shader.Pointee(inst.arg(0)).id;
  const uint32_t offset =
      shader.MemberDecoration(structure, inst.arg(1), spv::Decoration::Offset).value_or(0);
  const uint32_t stride =
      shader.Decoration(shader.MemberType(structure, inst.arg(1)), spv::Decoration::ArrayStride)
          .value_or(0);
  if (stride == 0 || offset < stride) return false;
  const Id length = shader.Insert(inst, inst.op, inst.type, inst.args);
  shader.Rewrite(inst, Op::OpIAdd, {length, shader.Constant(inst.type, offset / stride)});
  return true;
}

// Rows and columns are confused, which only a square result hides from the type checker.
bool TransposedOuterProduct(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpOuterProduct) || shader.Same(inst.arg(0), inst.arg(1)) ||
      shader.Def(inst.arg(0)).type != shader.Def(inst.arg(1)).type)
    return false;
  std::swap(inst.args[0], inst.args[1]);
  return true;
}

// An aggregate built from members of another of its type is taken for a copy, in whatever order.
bool PermutationAsCopy(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpCompositeConstruct) ||
      !shader.TypeOf(inst.type).Is(Op::OpTypeArray, Op::OpTypeStruct))
    return false;
  const Id whole = shader.Source(inst.arg(0)).arg(0);
  bool is_permuted = false;
  for (size_t i = 0; i < inst.args.size(); ++i) {
    const Inst& member = shader.Source(inst.args[i]);
    if (!member.Is(Op::OpCompositeExtract) || member.args.size() != 2 || member.arg(0) != whole)
      return false;
    is_permuted |= member.arg(1) != i;
  }
  if (!is_permuted || shader.Def(whole).type != inst.type) return false;
  shader.Forward(inst, whole);
  return true;
}

// After SPIRV-Cross's fix to a construct from the elements of a std140 array of floats. Such an
// element is held as a vector, and here all of that vector's lanes become operands.
bool PaddedElementSpills(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpCompositeConstruct) || !shader.TypeOf(inst.type).Is(Op::OpTypeVector))
    return false;
  const Inst& load = shader.Source(inst.arg(0));
  const Shape shape = shader.ShapeOf(load.id);
  if (!load.Is(Op::OpLoad) || shape.lanes != 1 || shape.width != 32) return false;
  const Access access = shader.AccessOf(load.arg(0));
  Id parent = 0;
  Id type = shader.Pointee(access.root->id).id;
  for (Id index : access.indices) {
    parent = type;
    type = shader.MemberType(type, static_cast<uint32_t>(shader.Bits(index).value_or(0)));
  }
  if (shader.Decoration(parent, spv::Decoration::ArrayStride) != 16U) return false;
  inst.args.assign(shader.ShapeOf(inst.type).lanes, shader.Constant(load.type, 0));
  inst.args[0] = load.id;
  return true;
}

const RegisterFaults kRegistered({
    {"4/members-in-order", kComposites, "Swaps two members of one type whose offsets descend",
     MembersInOrder},
    {"4/length-with-header", kComposites, "Counts the members before a runtime array in its length",
     AtEachInst<LengthWithHeader>},
    {"4/transposed-outer-product", kComposites, "Transposes a square outer product",
     AtEachInst<TransposedOuterProduct>},
    {"4/permutation-as-copy", kComposites,
     "Takes an aggregate rebuilt in another order for the original", AtEachInst<PermutationAsCopy>},
    {"4/padded-element-spills", kComposites,
     "Fills a vector with the padding after an element of a std140 array",
     AtEachInst<PaddedElementSpills>},
});

}  // namespace
}  // namespace morph::planted
