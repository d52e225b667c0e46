#include "execution/inputs/device_buffers.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/ir/decorations.h"
#include "execution/block_layout.h"
#include "execution/device_addresses.h"
#include "execution/format.h"
#include "execution/ports.h"

namespace morph {
namespace {

constexpr uint32_t kMostBuffers = 512;
constexpr uint64_t kMostBytes = 4 << 20;
constexpr int kMostLinks = 3;
// Pointer arithmetic is given an array of anything up to this size.
constexpr uint64_t kLargestElement = 256;

bool IsDeviceAddress(Type type) {
  return type.storage_class() == spv::StorageClass::PhysicalStorageBuffer;
}

// By a member's index, the pointer type that such a member is converted to from an integer. Only
// the index is kept, since a shader often copies a struct to another type first.
std::map<uint32_t, Type> ConvertedMembers(const ShaderInterface& interface) {
  std::map<uint32_t, Type> members;
  for (Inst conversion : interface.module->instructions()) {
    if (!conversion.Is(Op::OpConvertUToPtr, Op::OpBitcast) || !IsDeviceAddress(conversion.type()) ||
        !interface.reachable[conversion.function().index()]) {
      continue;
    }
    std::set<Id> seen;
    for (std::vector<Inst> pending = {conversion.operand(0)}; !pending.empty();) {
      const Inst inst = pending.back();
      pending.pop_back();
      if (!seen.insert(inst.id()).second) continue;
      const uint32_t last = inst.word_count() - 1;
      if (inst.Is(Op::OpCompositeExtract)) {
        members.emplace(inst.word(last), conversion.type());
      } else if (inst.IsAccessChain()) {
        members.emplace(inst.operand(last).ConstantBits(), conversion.type());
      } else if (inst.Is(Op::OpLoad, Op::OpIAdd, Op::OpBitcast, Op::OpCopyObject)) {
        pending.push_back(inst.operand(0));
      } else if (inst.IsVariable()) {
        for (Use use : inst.uses()) {
          if (use.user().Is(Op::OpStore))
            pending.push_back(use.user().operand(at::OpStore::kObject));
        }
      }
    }
  }
  return members;
}

// A place that is to hold an address.
struct AddressSlot {
  // Nothing for the push constants.
  std::optional<uint32_t> resource;
  uint64_t offset = 0;
  std::string name;
  // The sum of the array indices on the way here. Shaders use low ones most.
  uint64_t remoteness = 0;
  // The pointer types on the way here, and last its own.
  std::vector<Type> pointers = {};
  bool is_integer = false;
};

class BufferMaker {
 public:
  BufferMaker(const ShaderInterface& interface, const DeviceBufferOptions& options,
              TestCase& test_case)
      : options_(options), case_(test_case), converted_(ConvertedMembers(interface)) {}

  void FindIn(Type block, const AddressSlot& slot) {
    if (block) Find(BlockPart(block, options_.runtime_length), slot);
  }

  void Run() && {
    while (!pending_.empty() && count_ < kMostBuffers) {
      const AddressSlot slot = std::move(pending_.begin()->second);
      pending_.erase(pending_.begin());
      Fill(slot);
    }
  }

 private:
  Bytes& BytesOf(const AddressSlot& slot) {
    return slot.resource ? case_.resources[*slot.resource].bytes : case_.push_constants;
  }

  void Add(AddressSlot slot, const BlockPart& part, Type pointer) {
    slot.offset += part.offset();
    slot.is_integer = !IsDeviceAddress(part.type());
    if (slot.offset + sizeof(uint64_t) > BytesOf(slot).size()) return;
    // Blocks that share a binding may have addresses in the same place, or astride one another.
    std::set<uint32_t>& offsets = slot.resource ? case_.resources[*slot.resource].address_offsets
                                                : case_.push_constant_address_offsets;
    if (slot.offset % 4 != 0 || offsets.contains(slot.offset - 4) ||
        offsets.contains(slot.offset + 4)) {
      return;
    }
    offsets.insert(slot.offset);
    StoreComponent(kAddressFormat, 0, BytesOf(slot), slot.offset);
    if (std::ranges::count(slot.pointers, pointer) >= kMostLinks) return;
    slot.pointers.push_back(pointer);
    const uint64_t remoteness = slot.remoteness;
    pending_.emplace(remoteness, std::move(slot));
    if (pending_.size() > kMostBuffers) pending_.erase(std::prev(pending_.end()));
  }

  // Whether it found any.
  bool Find(const BlockPart& part, const AddressSlot& slot) {
    const Type type = part.type();
    if (IsDeviceAddress(type)) {
      Add(slot, part, type);
      return true;
    }
    bool has_found = false;
    for (uint32_t i = 0; i < std::min(part.child_count(), kMostBuffers); ++i) {
      const BlockPart child = part.child(i);
      AddressSlot inner = slot;
      if (!type.is_struct()) {
        absl::StrAppend(&inner.name, "[", i, "]");
        inner.remoteness += i;
        if (!Find(child, inner)) return false;
        has_found = true;
        continue;
      }
      const std::string member = NameOf(type, i);
      absl::StrAppend(&inner.name, ".", member.empty() ? absl::StrCat("member", i) : member);
      const auto converted = converted_.find(i);
      const Type word = child.type().scalar();
      if (converted != converted_.end() && word.is_int() &&
          word.width() * std::max(child.type().component_count(), 1U) == 64) {
        Add(inner, child, converted->second);
        has_found = true;
      } else {
        has_found |= Find(child, inner);
      }
    }
    return has_found;
  }

  void Fill(const AddressSlot& slot) {
    const Type pointer = slot.pointers.back();
    const Type pointee = pointer.pointee();
    if (!pointee) return;
    const BlockPart element(pointee, options_.runtime_length);
    const uint64_t end = element.End();
    const uint64_t stride =
        FindDecoration(pointer, spv::Decoration::ArrayStride).value_or(slot.is_integer ? end : 0);
    const uint32_t count =
        stride != 0 && std::max(stride, end) <= kLargestElement ? options_.runtime_length : 1;
    const uint64_t size = std::max<uint64_t>((count - 1) * stride + end, 1);
    if (size > kMostBytes - bytes_) return;
    bytes_ += size;

    const uint64_t address = ++count_ * kDeviceAddressStep;
    Resource buffer = {
        .name = slot.name, .bytes = Bytes((size + 15) / 16 * 16), .device_address = address};
    // No descriptor's key is this short.
    TameValues values(options_.seed, {count_}, options_.purpose, options_.style);
    for (uint32_t i = 0; i < count; ++i) {
      element.ForEachScalar([&](const BlockPart& scalar) {
        const Format format = *FormatOf(scalar.type());
        StoreComponent(format, values.Next(format), buffer.bytes, i * stride + scalar.offset());
      });
    }
    StoreComponent(kAddressFormat, address, BytesOf(slot), slot.offset);
    const uint32_t index = case_.resources.size();
    case_.resources.push_back(std::move(buffer));
    for (uint32_t i = 0; i < std::min(count, kMostBuffers); ++i) {
      const std::string name = count == 1 ? slot.name : absl::StrCat(slot.name, "[", i, "]");
      if (!Find(element, {index, i * stride, name, slot.remoteness + i, slot.pointers})) break;
    }
  }

  const DeviceBufferOptions& options_;
  TestCase& case_;
  std::map<uint32_t, Type> converted_;
  std::multimap<uint64_t, AddressSlot> pending_;
  uint32_t count_ = 0;
  uint64_t bytes_ = 0;
};

bool UsesDeviceAddresses(const ShaderInterface& interface) {
  if (!interface.module->Has(spv::Capability::PhysicalStorageBufferAddresses)) return false;
  for (Inst inst : interface.module->instructions()) {
    if (interface.reachable[inst.function().index()] && IsDeviceAddress(inst.type())) return true;
  }
  return false;
}

}  // namespace

void AddDeviceBuffers(const ShaderInterface& interface, const DeviceBufferOptions& options,
                      TestCase& test_case) {
  if (!UsesDeviceAddresses(interface)) return;
  BufferMaker maker(interface, options, test_case);
  if (interface.uses_push_constants) {
    maker.FindIn(*interface.push_constants, {.name = "push_constants"});
  }
  const auto* stage = std::get_if<LoneStage>(&test_case.work);
  if (const Port* record = stage ? FindPort(*stage, Port::Kind::kShaderRecord) : nullptr) {
    maker.FindIn(interface.shader_record.value(), {record->resource, 0, "shader_record"});
  }
  for (const Binding& binding : interface.bindings) {
    if (!binding.is_used || !binding.type.is_struct()) continue;
    for (const Descriptor& descriptor : test_case.descriptors) {
      if (descriptor.set != binding.set || descriptor.binding != binding.binding ||
          descriptor.kind != binding.kind) {
        continue;
      }
      maker.FindIn(binding.type, {descriptor.resource, 0, VariableName(binding.variable),
                                  descriptor.array_element});
    }
  }
  std::move(maker).Run();
}

}  // namespace morph
