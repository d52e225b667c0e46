#include "core/profile/constructs.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/base/no_destructor.h"
#include "core/analysis/constant_values.h"
#include "core/ir/decorations.h"
#include "core/semantics/opcode.h"

namespace morph {
namespace {

using enum Op;
using spv::Decoration;
using spv::StorageClass;

bool IsSigned(Inst value) { return value.type().scalar().is_signed(); }

// Finding out which set an OpExtInst is from takes long, so its number is looked at first.
template <typename... Functions>
bool IsGlsl(Inst inst, Functions... functions) {
  return inst.Is(OpExtInst) && ((inst.word(at::OpExtInst::kInstruction) == functions) || ...) &&
         semantics::Opcode::Of(inst).function != GLSLstd450Bad;
}

// Values.

bool IsNonFinite(Inst constant) {
  return constant.type().is_float() && !IsFinite(constant.ConstantBits(), constant.type());
}

bool MixesSigns(Inst inst) {
  const uint32_t first = semantics::FirstOperand(inst.opcode());
  if (IsGlsl(inst, GLSLstd450Ldexp)) return !IsSigned(inst.operand(first + 1));
  if (IsGlsl(inst, GLSLstd450PackSnorm4x8, GLSLstd450PackUnorm4x8, GLSLstd450PackSnorm2x16,
             GLSLstd450PackUnorm2x16, GLSLstd450PackHalf2x16)) {
    return IsSigned(inst);
  }
  // A shift's count, and a bit field's offset and size, may have either sign.
  const uint32_t end =
      inst.Is(OpExtInst, OpSMod) ? inst.word_count() : (inst.Is(OpBitFieldInsert) ? 2 : 1);
  for (uint32_t i = first; i < end; ++i) {
    if (IsSigned(inst.operand(i)) != IsSigned(inst)) return true;
  }
  return false;
}

bool MayStartPastTheTop(Inst inst) {
  const Inst offset = inst.operand(inst.Is(OpBitFieldInsert) ? at::OpBitFieldInsert::kOffset
                                                             : at::OpBitFieldUExtract::kOffset);
  return !offset.IsFixedConstant() || offset.ConstantBits() >= inst.type().scalar().width();
}

bool IsScalarGeometry(Inst inst) {
  return inst.type().is_scalar() && IsGlsl(inst, GLSLstd450Normalize, GLSLstd450FaceForward,
                                           GLSLstd450Reflect, GLSLstd450Refract);
}

bool IsNonSquare(Inst matrix) {
  return matrix.type().component_count() != matrix.type().component(0).component_count();
}

bool JoinsConstantVectors(Inst construct) {
  if (!construct.type().is_vector()) return false;
  bool has_vector = false;
  for (uint32_t i = 0; i < construct.word_count(); ++i) {
    const Inst part = construct.operand(i);
    if (!part.IsConstant() && !part.Is(OpCompositeConstruct, OpCopyObject, OpUndef)) return false;
    has_vector |= part.type().is_vector();
  }
  return has_vector;
}

// Memory.

bool IsPointerOrHandle(Inst value) {
  return !value.type().is_scalar() && !value.type().is_composite();
}

bool HasLongMemoryOperands(Inst access) {
  return access.word_count() > (access.Is(OpLoad) ? 2 : 3);
}

bool IsSharedPointer(Inst value) {
  const StorageClass storage = value.type().storage_class();
  return value.type().is_pointer() && storage != StorageClass::Function &&
         storage != StorageClass::Private && storage != StorageClass::UniformConstant;
}

bool PointsToUniformRuntimeArray(Inst type) {
  return type.AsType().storage_class() == StorageClass::Uniform &&
         type.AsType().pointee().Is(OpTypeRuntimeArray);
}

bool DecoratesMemberWith(Inst inst, Decoration decoration) {
  return inst.word(at::OpMemberDecorate::kDecoration) == static_cast<uint32_t>(decoration);
}

bool PadsMatrix(Inst decoration) {
  if (!DecoratesMemberWith(decoration, Decoration::MatrixStride)) return false;
  Type type = decoration.operand(at::OpMemberDecorate::kStructureType)
                  .AsType()
                  .component(decoration.word(at::OpMemberDecorate::kMember));
  while (type.Is(OpTypeArray, OpTypeRuntimeArray)) type = type.operand(0).AsType();
  const Type column = type.component(0);
  const uint32_t size = column.scalar().width() / 8 * (column.component_count() == 2 ? 2 : 4);
  return decoration.word(at::OpMemberDecorate::kDecoration + 1) != size;
}

struct Extent {
  uint64_t size = 0;
  uint64_t alignment = 1;
  bool is_relaxed = false;
};

// As WGSL has it: a vector is aligned to its size, and a struct's size is a multiple of its
// alignment.
Extent ExtentOf(Type type) {
  if (type.is_scalar() || type.is_vector()) {
    const uint64_t bytes = std::max(1U, type.scalar().width() / 8);
    const uint64_t lanes = type.is_vector() ? type.component_count() : 1;
    return {bytes * lanes, bytes * std::bit_ceil(lanes)};
  }
  if (type.Is(OpTypeMatrix, OpTypeArray, OpTypeRuntimeArray)) {
    const Extent element = ExtentOf(type.operand(0).AsType());
    const uint64_t stride =
        FindDecoration(type, Decoration::ArrayStride).value_or(element.alignment);
    return {stride * std::max(1U, type.component_count()), element.alignment};
  }
  Extent whole;
  for (uint32_t i = 0; type.is_struct() && i < type.component_count(); ++i) {
    const std::optional<uint32_t> offset = FindDecoration(type, Decoration::Offset, i);
    if (!offset) break;
    const Extent member = ExtentOf(type.component(i));
    whole.is_relaxed |= *offset < whole.size || *offset % member.alignment != 0;
    whole.size = *offset + member.size;
    whole.alignment = std::max(whole.alignment, member.alignment);
  }
  whole.size += -whole.size & (whole.alignment - 1);
  return whole;
}

// A colour output keeps its number in any language.
bool LeavesLocationGap(Inst inst) {
  if (inst.Is(OpMemberDecorate)) return DecoratesMemberWith(inst, Decoration::Location);
  if (inst.word(at::OpDecorate::kDecoration) != static_cast<uint32_t>(Decoration::Location)) {
    return false;
  }
  const StorageClass storage = inst.operand(at::OpDecorate::kTarget).type().storage_class();
  const auto is_fragment = [](Inst entry_point) {
    return entry_point.word(at::OpEntryPoint::kExecutionModel) ==
           static_cast<uint32_t>(spv::ExecutionModel::Fragment);
  };
  if (storage == StorageClass::Output &&
      std::ranges::all_of(inst.module().EntryPoints(), is_fragment)) {
    return false;
  }
  const uint32_t location = inst.word(at::OpDecorate::kDecoration + 1);
  uint32_t used_below = 0;
  for (Inst other : inst.module().globals()) {
    if (!other.IsVariable() || other.type().storage_class() != storage ||
        FindDecoration(other, Decoration::Location).value_or(location) >= location) {
      continue;
    }
    bool is_used = false;
    for (Use use : other.uses()) is_used |= static_cast<bool>(use.user().block());
    used_below += is_used;
  }
  return used_below != location;
}

bool IsBinding(Inst inst) {
  return inst.Is(OpDecorate) &&
         inst.word(at::OpDecorate::kDecoration) == static_cast<uint32_t>(Decoration::Binding);
}

bool RepeatsBinding(Inst inst) {
  if (!IsBinding(inst)) return false;
  constexpr uint32_t kNumber = at::OpDecorate::kDecoration + 1;
  const auto set_of = [](Inst binding) {
    return FindDecoration(binding.operand(at::OpDecorate::kTarget), Decoration::DescriptorSet);
  };
  for (Inst other = inst.previous(); ClassOf(other.opcode()) == OpcodeClass::kAnnotation;
       other = other.previous()) {
    if (IsBinding(other) && other.word(kNumber) == inst.word(kNumber) &&
        other.word(at::OpDecorate::kTarget) != inst.word(at::OpDecorate::kTarget) &&
        set_of(other) == set_of(inst)) {
      return true;
    }
  }
  return false;
}

bool DerivesPointer(Inst inst) { return inst.IsAccessChain() || inst.Is(OpCopyObject); }

struct Accesses {
  bool are_atomic = false;
  bool move_composites = false;
};

void NoteAccesses(Inst pointer, Accesses& accesses) {
  for (Use use : pointer.uses()) {
    const Inst user = use.user();
    if (DerivesPointer(user)) {
      NoteAccesses(user, accesses);
    } else if (user.Is(OpLoad, OpStore)) {
      accesses.move_composites |= !pointer.type().pointee().is_scalar();
    } else {
      accesses.move_composites |= user.Is(OpCopyMemory);
      accesses.are_atomic |= ClassOf(user.opcode()) == OpcodeClass::kAtomic;
    }
  }
}

bool HasAtomicsInComposites(Inst variable) {
  if (!IsSharedPointer(variable)) return false;
  Accesses accesses;
  NoteAccesses(variable, accesses);
  return accesses.are_atomic && accesses.move_composites;
}

// Control flow.

// Of another block, which has this one as its merge block or continue target.
Inst MergeThatNames(Block block) {
  for (Use use : block.label().uses()) {
    if (use.user().IsMerge() && use.user().block() != block) return use.user();
  }
  return block.module().none();
}

// Whether the block comes after `start` in the construct that holds that, or is nested in it. This
// walks back from the block, and passes over whole constructs.
bool IsInScopeOf(Block start, Block block) {
  if (start == block || start == start.function().entry()) return true;
  // Nothing is known of an unreachable block's order, so each step must lead to an earlier one.
  for (Block later = block; block && block != start; later = block) {
    if (const Inst merge = MergeThatNames(block)) {
      block = merge.block();
      if (block == start) return !block.is_loop_header();
    } else {
      const SmallVector<Block> predecessors = block.Predecessors();
      if (predecessors.empty()) return false;
      block = std::ranges::min(predecessors,
                               [](Block a, Block b) { return a.label().IsBefore(b.label()); });
    }
    if (!block.label().IsBefore(later.label())) return false;
  }
  return true;
}

bool IsPointerThatEscapes(Inst value) {
  if (!value.type().is_pointer()) return false;
  for (Use use : value.uses()) {
    if (!IsInScopeOf(value.block(), use.user().block())) return true;
  }
  return false;
}

bool TakesEscapedValue(Inst inst) {
  for (uint32_t i = 0; i < inst.word_count(); ++i) {
    const Block source = inst.operand(i).block();
    if (source && !IsInScopeOf(source, inst.block())) return true;
  }
  return false;
}

bool BranchesToEarlierBlock(Inst branch) {
  for (uint32_t i = 0; i < branch.word_count(); ++i) {
    const Inst label = branch.operand(i);
    if (!label.Is(OpLabel) || !label.IsBefore(branch)) continue;
    const Inst merge = label.block().merge();
    const bool is_back_edge =
        merge.Is(OpLoopMerge) && !branch.IsBefore(merge.operand(at::OpLoopMerge::kContinueTarget));
    if (!is_back_edge) return true;
  }
  return false;
}

bool StartsLoopAtMerge(Inst merge) { return static_cast<bool>(MergeThatNames(merge.block())); }

bool FallsThrough(Inst branch) {
  const Block header = branch.block();
  const Id merge = header.merge().word(at::OpSelectionMerge::kMergeBlock);
  return std::ranges::any_of(header.Successors(), [&](Block target) {
    return target.id() != merge && std::ranges::any_of(target.Predecessors(), [&](Block source) {
             return source != header && source.label().IsBefore(target.label());
           });
  });
}

bool RepeatsCaseLabel(Inst branch) {
  SmallVector<Id> labels;
  for (uint32_t i = at::OpSwitch::kDefault + 1; i < branch.word_count(); ++i) {
    if (branch.IsIdWord(i)) labels.push_back(branch.word(i));
  }
  std::ranges::sort(labels);
  return std::ranges::adjacent_find(labels) != labels.end();
}

std::vector<Construct> MakeAll() {
  const std::vector<Op> atomics = {OpAtomicStore, OpAtomicExchange, OpAtomicCompareExchange,
                                   OpAtomicIAdd,  OpAtomicISub,     OpAtomicSMin,
                                   OpAtomicUMin,  OpAtomicSMax,     OpAtomicUMax,
                                   OpAtomicAnd,   OpAtomicOr,       OpAtomicXor};
  return {
      {"atomics_in_composites", {OpVariable}, HasAtomicsInComposites},
      {"backward_branches", {OpBranch, OpBranchConditional, OpSwitch}, BranchesToEarlierBlock},
      {"bool_exchanges",
       {OpGroupNonUniformBroadcast, OpGroupNonUniformBroadcastFirst, OpGroupNonUniformShuffle,
        OpGroupNonUniformShuffleXor, OpGroupNonUniformQuadBroadcast, OpGroupNonUniformQuadSwap},
       [](Inst inst) { return inst.type().scalar().is_bool(); }},
      {"chosen_pointers", {OpPhi, OpSelect, OpUndef, OpConstantNull}, IsPointerOrHandle},
      {"compare_exchange", {OpAtomicCompareExchange}, [](Inst) { return true; }},
      {"doubles", {OpTypeFloat}, [](Inst type) { return type.AsType().width() > 32; }},
      {"empty_structs", {OpTypeStruct}, [](Inst type) { return type.word_count() == 0; }},
      {"escaping_atomic_operands", atomics, TakesEscapedValue},
      {"escaping_pointers",
       {OpAccessChain, OpInBoundsAccessChain, OpCopyObject},
       IsPointerThatEscapes},
      {"fall_through", {OpSwitch}, FallsThrough},
      {"fields_past_the_top",
       {OpBitFieldInsert, OpBitFieldSExtract, OpBitFieldUExtract},
       MayStartPastTheTop},
      {"joined_constant_vectors", {OpCompositeConstruct}, JoinsConstantVectors},
      {"local_undefs", {OpUndef}, [](Inst inst) { return static_cast<bool>(inst.block()); }},
      {"location_gaps", {OpDecorate, OpMemberDecorate}, LeavesLocationGap},
      {"long_memory_operands", {OpLoad, OpStore, OpCopyMemory}, HasLongMemoryOperands},
      {"loops_at_merge_blocks", {OpLoopMerge}, StartsLoopAtMerge},
      {"mixed_signs",
       {OpExtInst, OpSMod, OpNot, OpShiftLeftLogical, OpShiftRightLogical, OpShiftRightArithmetic,
        OpBitFieldInsert, OpBitFieldSExtract, OpBitFieldUExtract, OpBitCount, OpBitReverse},
       MixesSigns},
      {"non_32_bit_integers", {OpTypeInt}, [](Inst type) { return type.AsType().width() != 32; }},
      {"non_finite_constants", {OpConstant}, IsNonFinite},
      {"non_square_outer_products", {OpOuterProduct}, IsNonSquare},
      {"padded_matrices", {OpMemberDecorate}, PadsMatrix},
      {"relaxed_layouts",
       {OpTypeStruct},
       [](Inst type) { return ExtentOf(type.AsType()).is_relaxed; }},
      {"row_major_matrices",
       {OpMemberDecorate},
       [](Inst inst) { return DecoratesMemberWith(inst, Decoration::RowMajor); }},
      {"scalar_geometry", {OpExtInst}, IsScalarGeometry},
      {"shared_bindings", {OpDecorate}, RepeatsBinding},
      {"shared_case_labels", {OpSwitch}, RepeatsCaseLabel},
      {"shared_pointer_parameters", {OpFunctionParameter}, IsSharedPointer},
      {"specialization_constants",
       {OpSpecConstant, OpSpecConstantTrue, OpSpecConstantFalse},
       [](Inst) { return true; }},
      {"specialized_bool_vectors",
       {OpSpecConstantOp},
       [](Inst inst) { return inst.type().is_vector() && inst.type().scalar().is_bool(); }},
      {"specialized_lengths",
       {OpTypeArray},
       [](Inst type) { return !type.operand(at::OpTypeArray::kLength).IsFixedConstant(); }},
      {"uniform_runtime_array_pointers", {OpTypePointer}, PointsToUniformRuntimeArray},
      {"unsigned_negation", {OpSNegate}, [](Inst inst) { return !IsSigned(inst); }},
      {"unsigned_sign",
       {OpExtInst},
       [](Inst inst) { return !IsSigned(inst) && IsGlsl(inst, GLSLstd450SSign); }},
      {"vector_and_or",
       {OpLogicalAnd, OpLogicalOr},
       [](Inst inst) { return inst.type().is_vector(); }},
      {"vector_modulo", {OpSMod}, [](Inst inst) { return inst.type().is_vector(); }},
  };
}

}  // namespace

absl::Span<const Construct> Construct::All() {
  static const absl::NoDestructor<std::vector<Construct>> kAll(MakeAll());
  return *kAll;
}

}  // namespace morph
