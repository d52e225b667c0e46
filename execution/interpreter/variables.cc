// Gives each variable its place, when the decoder first meets it.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/ir/decorations.h"
#include "execution/interpreter/decoder.h"
#include "execution/ports.h"
#include "execution/scene.h"
#include "execution/shader_interface.h"

namespace morph::interpreter {
namespace {

using spv::StorageClass;

constexpr uint32_t kMaxDescriptorArray = 1 << 20;
// In a runtime array of acceleration structures, which no device then limits.
constexpr uint32_t kScenesWithoutDriver = 128;

// What decorations say of an Input or Output variable, or of a part of one.
struct Placement {
  void Read(Inst target, std::optional<uint32_t> member) {
    for (const Decoration& decoration : DecorationsOf(target)) {
      if (decoration.member != member) continue;
      if (decoration.kind == spv::Decoration::Location) location = decoration.argument;
      if (decoration.kind == spv::Decoration::Component) component = decoration.argument;
      if (decoration.kind == spv::Decoration::Flat) is_flat = true;
      if (decoration.kind == spv::Decoration::NoPerspective) is_perspective = false;
      if (decoration.kind == spv::Decoration::RelaxedPrecision) is_relaxed = true;
      if (decoration.kind == spv::Decoration::BuiltIn) {
        built_in = static_cast<spv::BuiltIn>(decoration.argument);
      }
    }
  }

  uint32_t location = 0;
  uint32_t component = 0;
  bool is_flat = false;
  bool is_perspective = true;
  bool is_relaxed = false;
  std::optional<spv::BuiltIn> built_in;
};

bool IsAboutSubgroups(spv::BuiltIn kind) {
  using enum spv::BuiltIn;
  return kind == SubgroupSize || kind == NumSubgroups || kind == SubgroupId ||
         kind == SubgroupLocalInvocationId || (kind >= SubgroupEqMask && kind <= SubgroupLtMask);
}

// Returns the next free location.
uint32_t AddToInterface(const Types& types, Type type, uint32_t slot, Placement placement,
                        Interface& interface) {
  const Shape& shape = types[type];
  if (shape.cells == 0) return placement.location;
  if (placement.built_in) {
    interface.built_ins.push_back(
        {*placement.built_in, {slot, shape.cells, shape.width, 0, shape.is_float}});
    return placement.location;
  }
  if (type.scalar().is_scalar()) {
    const uint32_t components_each = shape.width == 64 ? 2 : 1;
    for (uint32_t i = 0; i < shape.cells; ++i) {
      const uint32_t component = placement.component + i * components_each;
      interface.varyings.push_back({placement.location + component / 4,
                                    component % 4,
                                    {slot + i, 1, shape.width, 0, shape.is_float},
                                    placement.is_flat || !shape.is_float,
                                    placement.is_perspective,
                                    placement.is_relaxed && shape.width == 32});
    }
    return placement.location + (shape.cells * components_each + 3) / 4;
  }
  for (uint32_t i = 0; i < shape.length; ++i) {
    Placement part = placement;
    if (type.is_struct()) part.Read(type, i);
    placement.location = AddToInterface(types, Types::Part(type, i),
                                        slot + types.FirstCell(type, i), part, interface);
  }
  return placement.location;
}

// A fragment input that is an array of what each vertex of the triangle gives.
void AddEachVertex(const Types& types, Type array, uint32_t slot, Placement placement,
                   Interface& inputs) {
  if (!array.Is(Op::OpTypeArray) || types[array].length > 3) Unsupported("this PerVertexKHR input");
  placement.is_flat = true;
  for (uint32_t vertex = 0; vertex < types[array].length; ++vertex) {
    const size_t first = inputs.varyings.size();
    AddToInterface(types, Types::Part(array, 0), slot + types.FirstCell(array, vertex), placement,
                   inputs);
    for (size_t i = first; i < inputs.varyings.size(); ++i) inputs.varyings[i].vertex = vertex;
  }
}

}  // namespace

Inst RootOf(Inst pointer) {
  while (true) {
    if (pointer.Is(Op::OpUntypedAccessChainKHR, Op::OpUntypedInBoundsAccessChainKHR,
                   Op::OpUntypedPtrAccessChainKHR, Op::OpUntypedInBoundsPtrAccessChainKHR)) {
      pointer = pointer.operand(at::OpUntypedAccessChainKHR::kBase);
    } else if (pointer.IsAccessChain() ||
               pointer.Is(Op::OpPtrAccessChain, Op::OpInBoundsPtrAccessChain, Op::OpCopyObject,
                          Op::OpImageTexelPointer)) {
      pointer = pointer.operand(at::OpAccessChain::kBase);
    } else {
      return pointer;
    }
  }
}

// An output or a Workgroup block counts even if the code never mentions it, since it may have an
// initializer.
void Decoder::DeclareInterface() {
  for (uint32_t i = at::OpEntryPoint::kInterface; i < entry_point_.word_count(); ++i) {
    const Inst variable = entry_point_.operand(i);
    const StorageClass storage = variable.type().storage_class();
    if (storage == StorageClass::Output) ValueOf(variable);
    if (storage == StorageClass::Workgroup && types_[ContentsOf(variable)].is_block &&
        module_.Has(spv::Capability::WorkgroupMemoryExplicitLayoutKHR)) {
      program_.has_workgroup_blocks = true;
      ValueOf(variable);
    }
  }
}

Value Decoder::DeclareVariable(Inst inst) {
  const Type type = ContentsOf(inst);
  Variable variable = {.storage = inst.type().storage_class(), .id = inst.id()};
  const Inst initializer =
      inst.operand(inst.Is(Op::OpVariable) ? at::OpVariable::kInitializer
                                           : at::OpUntypedVariableKHR::kInitializer);
  if (initializer) variable.initializer = ValueOf(initializer).slot;

  const uint32_t index = program_.variables.size();
  if (program_.IsInRegisters(variable.storage)) {
    const Value contents = Temporary(type);
    variable.slot = contents.slot;
    variable.cells = contents.count;
    program_.variables.push_back(variable);
  } else if (program_.IsShared(variable.storage)) {
    DeclareSharedVariable(type, variable);
  } else if (variable.storage == StorageClass::PushConstant ||
             variable.storage == StorageClass::ShaderRecordBufferKHR) {
    program_.variables.push_back(variable);
  } else if (variable.storage == StorageClass::Uniform ||
             variable.storage == StorageClass::StorageBuffer ||
             variable.storage == StorageClass::UniformConstant) {
    DeclareDescriptors(inst, type, variable);
  } else {
    Unsupported(absl::StrCat("the storage class ", spv::StorageClassToString(variable.storage)));
  }

  if (const auto built_in = FindDecoration(inst, spv::Decoration::BuiltIn);
      built_in && IsAboutSubgroups(static_cast<spv::BuiltIn>(*built_in))) {
    DependOnSubgroups(inst);
  }
  const bool is_input = variable.storage == StorageClass::Input;
  if (is_input || variable.storage == StorageClass::Output) {
    Placement placement;
    placement.Read(inst, std::nullopt);
    placement.location += LocationShift(inst);
    if (HasDecoration(inst, spv::Decoration::PerVertexKHR)) {
      AddEachVertex(types_, type, variable.slot, placement, program_.inputs);
    } else {
      AddToInterface(types_, type, variable.slot, placement,
                     is_input ? program_.inputs : program_.outputs);
    }
    if (RunsAlone(program_.stage)) DeclareRows(inst, index);
  }
  if (IsPayload(variable.storage)) {
    program_.payloads.push_back({index});
    types_.Flatten(type, 0, program_.payloads.back().scalars);
  }

  const Value pointer = Temporary(inst.type());
  program_.registers[pointer.slot] = {PointerBits(index)};
  return pointer;
}

void Decoder::DeclareRows(Inst inst, uint32_t variable) {
  using enum spv::BuiltIn;
  const Type type = ContentsOf(inst);
  Placement placement;
  placement.Read(inst, std::nullopt);
  const bool is_indices = placement.built_in == PrimitivePointIndicesEXT ||
                          placement.built_in == PrimitiveLineIndicesEXT ||
                          placement.built_in == PrimitiveTriangleIndicesEXT;
  const InterfaceRow blank = {
      variable, 0, IsArrayed(inst, program_.stage), IsDecoratedWithin(inst, spv::Decoration::Patch),
      is_indices || IsDecoratedWithin(inst, spv::Decoration::PerPrimitiveEXT)};
  const uint32_t count = blank.is_arrayed ? types_[type].length : 1;
  budget_.Allocate(uint64_t{count} * sizeof(InterfaceRow) + types_[type].cells * sizeof(Varying));
  std::vector<InterfaceRow>& rows = inst.type().storage_class() == StorageClass::Input
                                        ? program_.input_rows
                                        : program_.output_rows;
  for (uint32_t i = 0; i < count; ++i) {
    InterfaceRow& row = rows.emplace_back(blank);
    row.row = i;
    AddToInterface(types_, blank.is_arrayed ? Types::Part(type, 0) : type,
                   blank.is_arrayed ? types_.FirstCell(type, i) : 0, placement, row.scalars);
  }
}

void Decoder::DeclareDescriptors(Inst inst, Type type, Variable variable) {
  if (const auto built_in = FindDecoration(inst, spv::Decoration::BuiltIn)) {
    Unsupported(
        absl::StrCat("the built-in ", spv::BuiltInToString(static_cast<spv::BuiltIn>(*built_in))));
  }
  variable.set = FindDecoration(inst, spv::Decoration::DescriptorSet).value_or(0);
  variable.binding = FindDecoration(inst, spv::Decoration::Binding).value_or(0);
  variable.kind = DescriptorKindOf(inst);
  uint64_t elements = 1;
  if (type.Is(Op::OpTypeArray, Op::OpTypeRuntimeArray)) {
    elements = std::max(types_[type].length, 1u);
    for (const Descriptor& descriptor : descriptors_) {
      if (type.Is(Op::OpTypeRuntimeArray) && descriptor.set == variable.set &&
          descriptor.binding == variable.binding) {
        elements = std::max(elements, uint64_t{descriptor.array_element} + 1);
      }
    }
    if (type.Is(Op::OpTypeRuntimeArray) &&
        Types::Part(type, 0).Is(Op::OpTypeAccelerationStructureKHR)) {
      elements = IsDriver(freedoms_) ? scene::kRuntimeArrayLength : kScenesWithoutDriver;
    }
    type = Types::Part(type, 0);
  }
  if (type.Is(Op::OpTypeArray)) Unsupported("arrays of arrays of descriptors");
  if (elements > kMaxDescriptorArray) Unsupported("arrays of more than 2^20 descriptors");
  if (variable.storage == StorageClass::UniformConstant &&
      !type.Is(Op::OpTypeImage, Op::OpTypeSampler, Op::OpTypeSampledImage,
               Op::OpTypeAccelerationStructureKHR)) {
    Unsupported(absl::StrCat(spv::OpToString(type.opcode()), " in UniformConstant storage"));
  }
  budget_.Allocate(elements * sizeof(Variable));
  variable.elements = elements;
  for (; variable.element < elements; ++variable.element) program_.variables.push_back(variable);
}

void Decoder::DeclareSharedVariable(Type type, Variable variable) {
  if (!types_[type].unsupported.empty()) Unsupported(types_[type].unsupported);
  if (program_.has_workgroup_blocks && variable.storage == StorageClass::Workgroup) {
    std::vector<Field> fields;
    types_.LayOut(type, {}, 0, fields);
    for (const Field& field : fields) {
      variable.bytes = std::max(variable.bytes, field.offset + field.size);
      program_.smallest_scalar = std::min(program_.smallest_scalar, field.size);
    }
    if (variable.initializer != 0) variable.fields = Append(program_.fields, fields);
  } else {
    variable.bytes = types_[type].cells * kBytesPerWorkgroupCell;
  }
  program_.variables.push_back(variable);
}

}  // namespace morph::interpreter
