#include "execution/vulkan/requirements.h"

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/ir/decorations.h"

namespace morph::vulkan {

std::vector<Enabler> EnablersOf(Inst declaration) {
  const bool is_capability = declaration.Is(Op::OpCapability);
  const std::string extension = is_capability ? "" : declaration.StringAt(at::OpExtension::kName);
  return EnablersOf(Declaration{
      is_capability ? static_cast<spv::Capability>(declaration.word(at::OpCapability::kCapability))
                    : spv::Capability::Max,
      extension});
}

std::vector<Enabler> EnablersOf(const Declaration& wanted) {
  std::vector<Enabler> enablers;
  for (const Enabler& enabler : Enablers()) {
    if (enabler.declaration == wanted) enablers.push_back(enabler);
  }
  return enablers;
}

std::set<spv::Capability> StorageCapabilitiesOf(const Module& module) {
  using Capability = spv::Capability;
  constexpr uint8_t k8Bits = 1, k16Bits = 2, kBufferBlock = 4;
  // What each type holds, at any depth.
  std::map<Id, uint8_t> holds;
  std::set<Capability> needed;
  for (Inst inst : module.globals()) {
    if (inst.Is(Op::OpTypeInt, Op::OpTypeFloat)) {
      holds[inst.id()] = inst.word(0) == 8 ? k8Bits : inst.word(0) == 16 ? k16Bits : 0;
    } else if (inst.Is(Op::OpTypeStruct)) {
      if (HasDecoration(inst, spv::Decoration::BufferBlock)) holds[inst.id()] = kBufferBlock;
      for (Id member : inst.WordsFrom(0)) holds[inst.id()] |= holds[member];
    } else if (inst.Is(Op::OpTypeVector, Op::OpTypeMatrix, Op::OpTypeArray,
                       Op::OpTypeRuntimeArray)) {
      holds[inst.id()] = holds[inst.word(0)];
    }
    const bool is_address =
        inst.Is(Op::OpTypePointer) &&
        inst.AsType().storage_class() == spv::StorageClass::PhysicalStorageBuffer;
    if (!inst.Is(Op::OpVariable) && !is_address) continue;
    const Type pointer = is_address ? inst.AsType() : inst.type();
    const uint8_t contents = holds[pointer.word(at::OpTypePointer::kType)];
    const auto need = [&](uint8_t width, Capability capability) {
      if ((contents & width) != 0) needed.insert(capability);
    };
    const spv::StorageClass storage = pointer.storage_class();
    const bool is_uniform = storage == spv::StorageClass::Uniform;
    if (storage == spv::StorageClass::StorageBuffer || is_address ||
        (is_uniform && (contents & kBufferBlock) != 0)) {
      need(k8Bits, Capability::StorageBuffer8BitAccess);
      need(k16Bits, Capability::StorageBuffer16BitAccess);
    } else if (is_uniform) {
      need(k8Bits, Capability::UniformAndStorageBuffer8BitAccess);
      need(k16Bits, Capability::UniformAndStorageBuffer16BitAccess);
    } else if (storage == spv::StorageClass::PushConstant) {
      need(k8Bits, Capability::StoragePushConstant8);
      need(k16Bits, Capability::StoragePushConstant16);
    } else if (storage == spv::StorageClass::Input || storage == spv::StorageClass::Output) {
      need(k16Bits, Capability::StorageInputOutput16);
    }
  }
  return needed;
}

}  // namespace morph::vulkan
