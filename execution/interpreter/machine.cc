#include "execution/interpreter/machine.h"

#include <algorithm>
#include <cstdint>
#include <set>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/ir/decorations.h"
#include "execution/device_addresses.h"
#include "execution/interpreter/address_bits.h"
#include "execution/ports.h"
#include "execution/shader_interface.h"

namespace morph::interpreter {
namespace {

using spv::StorageClass;
using Kind = Descriptor::Kind;

bool HasDescriptor(const Variable& variable) {
  return variable.storage == StorageClass::Uniform ||
         variable.storage == StorageClass::StorageBuffer ||
         variable.storage == StorageClass::UniformConstant;
}

// A driver gets its own addresses in these places.
void MarkAddresses(const TestCase& test_case, const std::set<uint32_t>& offsets, Memory& memory) {
  for (uint32_t offset : offsets) {
    const Cell given = memory.Peek(offset, sizeof(uint64_t));
    if (BufferAtAddress(test_case, given.bits) == nullptr) continue;
    const AddressMark mark = {AddressMark::kWhole, static_cast<uint16_t>(VariableOf(given))};
    memory.Poke(offset, sizeof(uint64_t), Marked(given.bits, mark, 0));
  }
}

// Ours are put back there. Any other number but null might be taken for one of the driver's.
void SettleAddresses(const std::set<uint32_t>& offsets, Memory& memory) {
  for (uint32_t offset : offsets) {
    Cell last = memory.Peek(offset, sizeof(uint64_t));
    const AddressMark mark = MarkOf(last);
    if (ValueDoubts(last.doubts) != 0 || (last.bits == 0 && last.doubts == 0)) continue;
    const bool is_put_back = mark.part == AddressMark::kWhole && !mark.is_outside;
    last = is_put_back ? Cell{last.bits} : Marked(last.bits, {AddressMark::kWhole}, 0);
    memory.Poke(offset, sizeof(uint64_t), last);
  }
}

}  // namespace

Machine::Machine(const TestCase& test_case, absl::Span<const Program> programs, Budget& budget,
                 RunState& state, LateKnowledge& knowledge)
    : test_case_(test_case),
      budget_(budget),
      state_(state),
      ordering_{knowledge.contention},
      uniformity_(knowledge.divergent) {
  // A payload's scalars may be narrower than any in a buffer.
  uint32_t grain = std::holds_alternative<LoneStage>(test_case.work) ? 1 : 4;
  for (const Program& program : programs) grain = std::min(grain, program.smallest_scalar);

  for (uint32_t index = 0; index < test_case.resources.size(); ++index) {
    const Resource& resource = test_case.resources[index];
    Memory::Description description = {
        resource.name.empty() ? absl::StrCat("resource ", index) : resource.name, index,
        kBufferMemory, resource.device_address != 0,
        resource.format ? std::min(grain, resource.format->component_bits / 8) : grain};
    for (const Descriptor& descriptor : test_case.descriptors) {
      if (descriptor.kind == Kind::kSampler || descriptor.resource != index) continue;
      const bool is_image =
          descriptor.kind == Kind::kStorageImage || descriptor.kind == Kind::kStorageTexelBuffer;
      if (is_image) description.kind = kImageMemory;
      description.is_writable |= is_image || descriptor.kind == Kind::kStorageBuffer;
    }
    memories_.emplace_back(std::move(description), resource.bytes, budget_, ordering_);
  }
  const uint32_t index = memories_.size();
  memories_.emplace_back(Memory::Description{"the push constants", index, kBufferMemory, false, 4},
                         test_case.push_constants, budget_, ordering_);
  if (!IsDriver(state.freedoms)) return;
  for (uint32_t i = 0; i < index; ++i) {
    MarkAddresses(test_case, test_case.resources[i].address_offsets, memories_[i]);
  }
  MarkAddresses(test_case, test_case.push_constant_address_offsets, push_constants());
}

Memory& Machine::AddWorkgroupMemory(std::string name, uint32_t size, uint32_t grain) {
  budget_.Allocate(size);
  const uint32_t index = memories_.size();
  return memories_.emplace_back(
      Memory::Description{std::move(name), index, kWorkgroupMemory, true, grain}, Bytes(size),
      budget_, ordering_);
}

std::vector<Output> Machine::Finish() && {
  std::vector<Output> outputs;
  outputs.reserve(test_case_.resources.size());
  const Origins* origins = state_.tracer != nullptr ? &state_.tracer->origins() : nullptr;
  for (size_t i = 0; i < test_case_.resources.size(); ++i) {
    if (IsDriver(state_.freedoms)) {
      SettleAddresses(test_case_.resources[i].address_offsets, memories_[i]);
    }
    outputs.push_back(std::move(memories_[i]).Finish(test_case_.resources[i].format, origins));
  }
  return outputs;
}

Stage::Stage(const Program& program, Machine& machine)
    : program_(program),
      machine_(machine),
      bindings_(program.variables.size()),
      fragile_regions_(program) {
  for (uint32_t i = 0; i < bindings_.size(); ++i) {
    const Variable& variable = program.variables[i];
    if (variable.storage == StorageClass::PushConstant) {
      bindings_[i] = {&machine.push_constants(), 0, machine.push_constants().size()};
    }
    if (variable.storage == StorageClass::ShaderRecordBufferKHR) {
      const auto* stage = std::get_if<LoneStage>(&machine.test_case().work);
      if (const Port* port = stage ? FindPort(*stage, Port::Kind::kShaderRecord) : nullptr) {
        bindings_[i] = {&machine.resource(port->resource), 0,
                        machine.resource(port->resource).size()};
      }
    }
    if (!HasDescriptor(variable) || variable.element != 0) continue;
    for (const Descriptor& descriptor : machine.test_case().descriptors) {
      if (descriptor.set != variable.set || descriptor.binding != variable.binding ||
          descriptor.array_element >= variable.elements) {
        continue;
      }
      const bool is_buffer =
          descriptor.kind == Kind::kUniformBuffer || descriptor.kind == Kind::kStorageBuffer;
      if (is_buffer == (variable.storage == StorageClass::UniformConstant)) continue;
      Binding& binding = bindings_[i + descriptor.array_element];
      // One binding may hold descriptors of several kinds.
      if (binding.descriptor == nullptr ||
          (variable.kind && Serves(descriptor.kind, *variable.kind))) {
        BindDescriptor(descriptor, binding = {});
      }
    }
  }
  for (uint32_t i = 0; i < machine.test_case().resources.size(); ++i) {
    if (const uint64_t address = machine.test_case().resources[i].device_address) {
      bindings_[address / kDeviceAddressStep] = {&machine.resource(i), 0,
                                                 machine.resource(i).size()};
    }
  }
  BindWorkgroupVariables();
}

void Stage::BindDescriptor(const Descriptor& descriptor, Binding& binding) {
  binding.descriptor = &descriptor;
  if (descriptor.kind == Kind::kSampler) return;
  binding.resource = &machine_.test_case().resources[descriptor.resource];
  binding.memory = &machine_.resource(descriptor.resource);
  binding.offset = descriptor.offset;
  binding.size = descriptor.range ? descriptor.range : binding.memory->size() - descriptor.offset;
}

void Stage::BindWorkgroupVariables() {
  // Blocks all start at the same address.
  if (program_.has_workgroup_blocks) {
    uint32_t size = 0;
    for (const Variable& variable : program_.variables) size = std::max(size, variable.bytes);
    workgroup_blocks_ =
        &machine_.AddWorkgroupMemory("the Workgroup blocks", size, program_.smallest_scalar);
  }
  for (uint32_t i = 0; i < bindings_.size(); ++i) {
    const Variable& variable = program_.variables[i];
    if (!program_.IsShared(variable.storage)) continue;
    Memory* memory = workgroup_blocks_ != nullptr && variable.storage == StorageClass::Workgroup
                         ? workgroup_blocks_
                         : &machine_.AddWorkgroupMemory(DescribeVariable(program_, i),
                                                        variable.bytes, kBytesPerWorkgroupCell);
    bindings_[i] = {memory, 0, variable.bytes};
    workgroup_variables_.push_back(i);
  }
}

// A Workgroup variable's initializer can only be null. A lone stage sees to those of its outputs.
void Stage::StartWorkgroup() {
  machine_.uniformity().StartWorkgroup();
  if (workgroup_blocks_ != nullptr) workgroup_blocks_->Reset(kPoison);
  for (uint32_t i : workgroup_variables_) {
    const Variable& variable = program_.variables[i];
    Memory& memory = *bindings_[i].memory;
    if (&memory != workgroup_blocks_) memory.Reset(PoisonIf(variable.initializer == 0));
    for (const Field& field : variable.fields.In(program_.fields)) {
      memory.Poke(field.offset, field.size, {});
    }
  }
}

std::string DescribeVariable(const Program& program, uint32_t index) {
  const Variable& variable = program.variables[index];
  if (variable.storage == StorageClass::PhysicalStorageBuffer) {
    return absl::StrCat("the buffer at device address 0x", absl::Hex(index * kDeviceAddressStep));
  }
  std::string text = absl::StrCat("%", variable.id);
  const std::string name = NameOf(program.module->def(variable.id));
  if (!name.empty()) absl::StrAppend(&text, " \"", name, "\"");
  if (HasDescriptor(variable)) {
    absl::StrAppend(&text, " (set ", variable.set, ", binding ", variable.binding,
                    variable.elements > 1 ? absl::StrCat(", element ", variable.element) : "", ")");
  }
  return text;
}

}  // namespace morph::interpreter
