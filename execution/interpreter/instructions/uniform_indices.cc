// Vulkan wants two kinds of index to be dynamically uniform: one into an array of descriptors,
// unless the access is NonUniform, and one into an array of push constants.

#include <algorithm>
#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "core/ir/decorations.h"
#include "execution/interpreter/instructions/families.h"
#include "execution/interpreter/machine.h"

namespace morph::interpreter {
namespace {

using spv::StorageClass;

// The operand is a pointer or an image, or a sampled image, of which the literal picks one half.
void RequireUniformDescriptor(const Instruction& op, Invocation& self) {
  const Cell& handle = self[op.in[0]][op.literal];
  if (handle.doubts != 0 || self.is_helper) return;
  // It is enough to be uniform in each subgroup, if the shader has a way to see to that.
  const bool is_by_subgroup =
      self.program->subgroup_user != 0 && self.program->stage == spv::ExecutionModel::GLCompute;
  if (!self.stage->machine().uniformity().Agrees(
          op, self, is_by_subgroup ? self.agent.first_of_subgroup : 0, VariableOf(handle))) {
    UndefinedBehaviour("a descriptor's index differs between invocations, and is not NonUniform");
  }
}

// The operand is the index.
void RequireUniformIndex(const Instruction& op, Invocation& self) {
  const Cell& index = *self[op.in[0]];
  if (index.doubts != 0 || self.is_helper) return;
  if (!self.stage->machine().uniformity().Agrees(op, self, 0, index.bits)) {
    UndefinedBehaviour("an index into push constants differs between invocations");
  }
}

bool IsArray(Type type) { return type.Is(Op::OpTypeArray, Op::OpTypeRuntimeArray); }

bool PicksDescriptor(Inst chain) {
  const Type base = chain.operand(at::OpAccessChain::kBase).type();
  const Inst index = chain.operand(at::OpAccessChain::kIndexes);
  if (!chain.IsAccessChain() || !index || index.IsConstant() || !IsArray(base.pointee())) {
    return false;
  }
  const Type element = Types::Part(base.pointee(), 0);
  return base.storage_class() == StorageClass::UniformConstant ||
         ((base.storage_class() == StorageClass::Uniform ||
           base.storage_class() == StorageClass::StorageBuffer) &&
          (HasDecoration(element, spv::Decoration::Block) ||
           HasDecoration(element, spv::Decoration::BufferBlock)));
}

// Whether an index picks its descriptor, and nothing on the way from there says NonUniform. Front
// ends differ on which of those steps they decorate.
bool MustBeUniform(Inst handle, uint32_t half) {
  absl::flat_hash_set<Id> seen;
  for (std::vector<Inst> pending = {handle}; !pending.empty();) {
    const Inst inst = pending.back();
    pending.pop_back();
    if (!seen.insert(inst.id()).second || HasDecoration(inst, spv::Decoration::NonUniform))
      continue;
    if (PicksDescriptor(inst)) return true;
    if (inst.Is(Op::OpSampledImage)) {
      pending.push_back(inst.operand(half));
    } else if (inst.IsAccessChain() ||
               inst.Is(Op::OpLoad, Op::OpCopyObject, Op::OpImage, Op::OpImageTexelPointer)) {
      pending.push_back(inst.operand(0));
    } else if (inst.Is(Op::OpFunctionParameter)) {
      const SmallVector<Inst> parameters = inst.function().Parameters();
      const uint32_t position = std::ranges::find(parameters, inst) - parameters.begin();
      for (Inst call : inst.function().Calls()) {
        pending.push_back(call.operand(at::OpFunctionCall::kArgument0 + position));
      }
    }
  }
  return false;
}

void EmitPushConstantChecks(Decoder& decoder, Inst pointer) {
  for (; pointer.IsAccessChain() || pointer.Is(Op::OpCopyObject); pointer = pointer.operand(0)) {
    Type type = pointer.operand(at::OpAccessChain::kBase).type().pointee();
    for (uint32_t i = at::OpAccessChain::kIndexes; i < pointer.word_count(); ++i) {
      const Inst index = pointer.operand(i);
      if (IsArray(type) && !index.IsConstant()) {
        decoder.Emit(Step(RequireUniformIndex, {}, decoder.ValueOf(index)));
      }
      type = Types::Part(type, index.ConstantBits());
    }
  }
}

void EmitChecksOf(Decoder& decoder, Inst handle) {
  const StorageClass storage = handle.type().storage_class();
  if (storage == StorageClass::PushConstant) return EmitPushConstantChecks(decoder, handle);
  if (decoder.program().IsInRegisters(storage) || decoder.program().IsShared(storage)) return;
  for (uint32_t half = 0; half < (handle.type().Is(Op::OpTypeSampledImage) ? 2 : 1); ++half) {
    if (!MustBeUniform(handle, half)) continue;
    Instruction op = Step(RequireUniformDescriptor, {}, decoder.ValueOf(handle));
    op.literal = half;
    decoder.Emit(op);
  }
}

}  // namespace

void EmitUniformityChecks(Decoder& decoder, Inst inst) {
  // Loading an image, or pairing it with a sampler, does not access it yet.
  const bool accesses = inst.Is(Op::OpLoad)
                            ? inst.operand(at::OpLoad::kPointer).type().storage_class() !=
                                  StorageClass::UniformConstant
                            : inst.Is(Op::OpStore, Op::OpCopyMemory, Op::OpArrayLength) ||
                                  ClassOf(inst.opcode()) == OpcodeClass::kAtomic ||
                                  (ClassOf(inst.opcode()) == OpcodeClass::kImage &&
                                   !inst.Is(Op::OpSampledImage, Op::OpImage));
  if (!accesses) return;
  EmitChecksOf(decoder, inst.operand(0));
  if (inst.Is(Op::OpCopyMemory)) EmitChecksOf(decoder, inst.operand(at::OpCopyMemory::kSource));
}

}  // namespace morph::interpreter
