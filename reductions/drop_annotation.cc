// Drops a decoration, an execution mode, a capability or an extension. The validator refuses most
// of those that are needed, at no call of the test.

#include "reducer/reduction.h"

namespace morph {
namespace {

void AddWithParts(Type type, IdSet& types) {
  if (!type || !types.insert(type.id()).second) return;
  if (type.Is(Op::OpTypeArray, Op::OpTypeRuntimeArray)) AddWithParts(type.component(0), types);
  for (uint32_t i = 0; type.is_struct() && i < type.component_count(); ++i) {
    AddWithParts(type.component(i), types);
  }
}

IdSet TypesInBuffers(const Module& module) {
  using spv::StorageClass;
  IdSet types;
  for (Inst inst : module.instructions()) {
    if (!inst.Is(Op::OpTypePointer)) continue;
    const StorageClass storage = inst.AsType().storage_class();
    if (storage == StorageClass::Uniform || storage == StorageClass::StorageBuffer ||
        storage == StorageClass::PushConstant || storage == StorageClass::PhysicalStorageBuffer ||
        storage == StorageClass::ShaderRecordBufferKHR) {
      AddWithParts(inst.AsType().pointee(), types);
    }
  }
  return types;
}

bool GivesLayout(Inst inst) {
  using spv::Decoration;
  if (!inst.Is(Op::OpDecorate, Op::OpMemberDecorate)) return false;
  const auto kind = static_cast<Decoration>(inst.word(
      inst.Is(Op::OpDecorate) ? at::OpDecorate::kDecoration : at::OpMemberDecorate::kDecoration));
  return kind == Decoration::Offset || kind == Decoration::ArrayStride ||
         kind == Decoration::MatrixStride || kind == Decoration::RowMajor ||
         kind == Decoration::ColMajor;
}

void Find(Opportunities& found) {
  const IdSet in_buffers = TypesInBuffers(found.module());
  for (Inst inst : found.module().instructions()) {
    // The validator would miss that a struct inside an array has lost part of its layout.
    if (GivesLayout(inst) && in_buffers.contains(inst.word(0))) continue;
    // The validator would miss that an input is then fed by nothing.
    if (inst.Is(Op::OpDecorate) && inst.operand(at::OpDecorate::kTarget).IsVariable() &&
        inst.word(at::OpDecorate::kDecoration) == Literal(spv::Decoration::BuiltIn).value) {
      continue;
    }
    if (ClassOf(inst.opcode()) == OpcodeClass::kAnnotation ||
        inst.Is(Op::OpExecutionMode, Op::OpExecutionModeId, Op::OpCapability, Op::OpExtension)) {
      found.Add(inst, [=](Draft& draft) { draft.Remove(inst); });
    }
  }
}

const RegisterReduction kRegistered({
    .name = "drop_annotation",
    .summary = "Drops a decoration, an execution mode, a capability or an extension",
    .turns = {140},
    .find = Find,
});

}  // namespace
}  // namespace morph
