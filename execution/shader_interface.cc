#include "execution/shader_interface.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "core/io/status_macros.h"
#include "core/ir/decorations.h"
#include "core/semantics/specialization.h"
#include "execution/descriptor_heaps.h"

namespace morph {
namespace {

using Kind = Descriptor::Kind;
using semantics::Specialization;
using spv::StorageClass;

// More than any device has, and few enough to list.
constexpr uint32_t kMaxLocations = 1024;

Inst FindEntryPoint(const Module& module, const Shader& shader) {
  for (Inst entry_point : module.EntryPoints()) {
    if (entry_point.word(at::OpEntryPoint::kExecutionModel) ==
            static_cast<uint32_t>(shader.stage) &&
        entry_point.StringAt(at::OpEntryPoint::kName) == shader.entry_point) {
      return entry_point;
    }
  }
  return module.none();
}

// Nothing unless specialization settles it.
std::optional<std::array<uint32_t, 3>> FindWorkgroupSize(Inst entry_point,
                                                         const Specialization& constants) {
  SmallVector<uint64_t> size = {1, 1, 1};
  constexpr uint32_t kFirst = at::OpExecutionMode::kMode + 1;
  for (Use use : entry_point.operand(at::OpEntryPoint::kEntryPoint).annotations()) {
    const Inst inst = use.user();
    if (!inst.Is(Op::OpExecutionMode, Op::OpExecutionModeId)) continue;
    const auto mode = static_cast<spv::ExecutionMode>(inst.word(at::OpExecutionMode::kMode));
    if (mode == spv::ExecutionMode::LocalSize) {
      size = {inst.word(kFirst), inst.word(kFirst + 1), inst.word(kFirst + 2)};
    } else if (mode == spv::ExecutionMode::LocalSizeId) {
      size.clear();
      for (uint32_t i = kFirst; i < inst.word_count(); ++i) {
        for (uint64_t extent : constants.BitsOf(inst.operand(i))) size.push_back(extent);
      }
    }
  }
  for (Inst inst : entry_point.module().globals()) {
    if (inst.IsConstant() && FindDecoration(inst, spv::Decoration::BuiltIn) ==
                                 static_cast<uint32_t>(spv::BuiltIn::WorkgroupSize)) {
      size = constants.BitsOf(inst);
    }
  }
  std::array<uint32_t, 3> extents;
  if (size.size() != extents.size()) return std::nullopt;
  std::ranges::copy(size, extents.begin());
  return extents;
}

// Those of the variables that the pipeline must make room for.
bool KnowsEverySize(const Module& module) {
  // A type comes after its parts.
  std::set<Id> unsized;
  for (Inst inst : module.globals()) {
    if (inst.Is(Op::OpTypeArray) && !inst.operand(at::OpTypeArray::kLength).Is(Op::OpConstant)) {
      unsized.insert(inst.id());
    } else if (inst.Is(Op::OpTypeArray, Op::OpTypeRuntimeArray, Op::OpTypeStruct)) {
      for (Id part : inst.WordsFrom(0)) {
        if (unsized.contains(part)) unsized.insert(inst.id());
      }
    } else if (inst.IsVariable() && inst.type().storage_class() != StorageClass::Private &&
               unsized.contains(ContentsOf(inst).id())) {
      return false;
    }
  }
  return true;
}

bool HasSpecializedTypes(const Module& module) {
  for (Inst inst : module.globals()) {
    for (uint32_t i = 0; inst.AsType() && i < inst.word_count(); ++i) {
      if (inst.operand(i).Is(Op::OpSpecConstant, Op::OpSpecConstantOp)) return true;
    }
  }
  return false;
}

std::map<uint32_t, uint64_t> GivenBits(const Shader& shader) {
  std::map<uint32_t, uint64_t> given;
  for (const auto& [id, bytes] : shader.specialization) {
    std::memcpy(&given[id], bytes.data(), std::min(bytes.size(), sizeof(uint64_t)));
  }
  return given;
}

void MarkReachable(Function entry, std::vector<bool>& reachable) {
  const Module& module = entry.module();
  std::vector<std::vector<Function>> callees(module.function_bound());
  for (Function function : module.Functions()) {
    for (Inst call : function.Calls()) callees[call.function().index()].push_back(function);
  }
  reachable.resize(module.function_bound());
  for (std::vector<Function> pending = {entry}; !pending.empty();) {
    const uint32_t index = pending.back().index();
    pending.pop_back();
    if (reachable[index]) continue;
    reachable[index] = true;
    pending.insert(pending.end(), callees[index].begin(), callees[index].end());
  }
}

std::string_view ImageObstacle(Type image) {
  switch (const ImageShape shape = ShapeOf(image); shape.dim) {
    case spv::Dim::Dim1D:
    case spv::Dim::Dim2D:
    case spv::Dim::Cube:
    case spv::Dim::SubpassData:
      break;
    case spv::Dim::Dim3D:
    case spv::Dim::Buffer:
      if (shape.is_arrayed) return "an array of a shape that Vulkan has no arrays of";
      break;
    default:
      return "an image that is not 1D, 2D, 3D or a cube";
  }
  if (image.operand(at::OpTypeImage::kSampledType).AsType().width() != 32) {
    return "an image whose sampled type is not 32 bits wide";
  }
  return "";
}

void ClassifyOpaque(Binding& binding) {
  if (binding.type.Is(Op::OpTypeSampler)) {
    binding.kind = Kind::kSampler;
    return;
  }
  const bool is_combined = binding.type.Is(Op::OpTypeSampledImage);
  if (is_combined) binding.type = binding.type.operand(at::OpTypeSampledImage::kImageType).AsType();
  const Type image = binding.type;
  binding.obstacle = image.Is(Op::OpTypeImage) ? std::string(ImageObstacle(image))
                                               : absl::StrCat("an ", OpToString(image.opcode()));
  if (!binding.obstacle.empty()) return;
  binding.kind = KindOfImage(image, is_combined);
}

Binding ReflectBinding(Inst variable, bool is_used) {
  const std::optional<uint32_t> number = FindDecoration(variable, spv::Decoration::Binding);
  Binding binding = {.variable = variable,
                     .set = FindDecoration(variable, spv::Decoration::DescriptorSet).value_or(0),
                     .binding = number.value_or(0),
                     .type = ContentsOf(variable),
                     .is_used = is_used};
  if (binding.type.Is(Op::OpTypeArray, Op::OpTypeRuntimeArray)) {
    binding.is_array = true;
    binding.count = binding.type.component_count();
    binding.type = binding.type.component(0);
  }
  const StorageClass storage = variable.type().storage_class();
  if (!number) {
    binding.obstacle = "a resource with no Binding decoration";
  } else if (binding.type.Is(Op::OpTypeArray, Op::OpTypeRuntimeArray)) {
    binding.obstacle = "an array of arrays of descriptors";
  } else if (storage == StorageClass::UniformConstant) {
    ClassifyOpaque(binding);
  } else if (storage == StorageClass::StorageBuffer ||
             HasDecoration(binding.type, spv::Decoration::BufferBlock)) {
    binding.kind = Kind::kStorageBuffer;
  } else {
    binding.kind = Kind::kUniformBuffer;
  }
  return binding;
}

// Advances `location` past the type.
void AddSlots(Inst variable, Type type, uint32_t component, uint32_t& location,
              std::vector<Slot>& slots) {
  if (type.is_scalar() || type.is_vector()) {
    slots.push_back({variable, location, type, component});
    location += type.scalar().width() == 64 && type.component_count() > 2 ? 2 : 1;
    return;
  }
  for (uint32_t i = 0; i < type.component_count() && slots.size() < kMaxLocations; ++i) {
    if (type.is_struct()) {
      if (FindDecoration(type, spv::Decoration::BuiltIn, i)) continue;
      location = FindDecoration(type, spv::Decoration::Location, i).value_or(location);
      component = FindDecoration(type, spv::Decoration::Component, i).value_or(0);
    }
    AddSlots(variable, type.component(i), component, location, slots);
  }
}

std::vector<Slot> SlotsOf(const ShaderInterface& interface, StorageClass storage) {
  std::vector<Slot> slots;
  for (Inst variable : interface.Variables(storage)) {
    if (HasDecoration(variable, spv::Decoration::BuiltIn)) continue;
    uint32_t location = FindDecoration(variable, spv::Decoration::Location).value_or(0);
    const Type type = ContentsOf(variable);
    const bool is_arrayed = IsArrayed(variable, interface.stage());
    const size_t first = slots.size();
    AddSlots(variable, is_arrayed ? type.component(0) : type,
             FindDecoration(variable, spv::Decoration::Component).value_or(0), location, slots);
    for (size_t slot = first; is_arrayed && slot < slots.size(); ++slot) {
      slots[slot].rows = type.component_count();
    }
  }
  return slots;
}

void ReflectVariable(Inst variable, ShaderInterface& interface) {
  const bool is_used = interface.Uses(variable);
  switch (variable.type().storage_class()) {
    case StorageClass::Uniform:
    case StorageClass::UniformConstant:
    case StorageClass::StorageBuffer:
      interface.bindings.push_back(ReflectBinding(variable, is_used));
      break;
    case StorageClass::PushConstant:
      if (!interface.uses_push_constants) interface.push_constants = ContentsOf(variable);
      interface.uses_push_constants |= is_used;
      break;
    case StorageClass::ShaderRecordBufferKHR:
      if (is_used) interface.shader_record = ContentsOf(variable);
      break;
    case StorageClass::Workgroup:
      if (is_used) interface.workgroup_variables.push_back(variable);
      break;
    default:
      break;
  }
}

}  // namespace

spv::ExecutionModel ShaderInterface::stage() const {
  return static_cast<spv::ExecutionModel>(entry_point.word(at::OpEntryPoint::kExecutionModel));
}

std::optional<uint32_t> ShaderInterface::Mode(spv::ExecutionMode mode) const {
  for (Use use : entry_point.operand(at::OpEntryPoint::kEntryPoint).annotations()) {
    const Inst inst = use.user();
    if (inst.Is(Op::OpExecutionMode) &&
        inst.word(at::OpExecutionMode::kMode) == static_cast<uint32_t>(mode)) {
      return inst.word(at::OpExecutionMode::kMode + 1);
    }
  }
  return std::nullopt;
}

std::vector<Inst> ShaderInterface::Variables(StorageClass storage) const {
  std::vector<Inst> variables;
  for (uint32_t i = at::OpEntryPoint::kName; i < entry_point.word_count(); ++i) {
    const Inst variable = entry_point.operand(i);
    if (variable.type().storage_class() == storage &&
        std::ranges::count(variables, variable) == 0) {
      variables.push_back(variable);
    }
  }
  return variables;
}

bool ShaderInterface::Uses(Inst global) const {
  for (Use use : global.uses()) {
    if (reachable[use.user().function().index()]) return true;
  }
  return false;
}

bool ShaderInterface::UsesBuiltIn(spv::BuiltIn built_in) const {
  for (Inst inst : module->globals()) {
    if (inst.IsVariable() && Uses(inst) &&
        FindDecoration(inst, spv::Decoration::BuiltIn) == static_cast<uint32_t>(built_in)) {
      return true;
    }
  }
  return false;
}

absl::StatusOr<ShaderInterface> Reflect(const Shader& shader) {
  MORPH_ASSIGN_OR_RETURN(Module parsed, ParseWithHeapsAsArrays(shader.words));
  if (!FindEntryPoint(parsed, shader)) {
    return absl::InvalidArgumentError(absl::StrCat("the module has no ",
                                                   ExecutionModelToString(shader.stage),
                                                   " entry point '", shader.entry_point, "'"));
  }
  const Specialization constants(parsed, GivenBits(shader));
  const auto workgroup_size = FindWorkgroupSize(FindEntryPoint(parsed, shader), constants);
  if (HasSpecializedTypes(parsed)) {
    MORPH_ASSIGN_OR_RETURN(parsed, Module::Parse(constants.Freeze()));
  }
  if (!workgroup_size || !KnowsEverySize(parsed)) {
    return absl::UnimplementedError("a size that specialization leaves undefined");
  }
  const auto module = std::make_shared<const Module>(std::move(parsed));
  const Inst entry_point = FindEntryPoint(*module, shader);
  ShaderInterface interface = {module, entry_point};
  MarkReachable(entry_point.operand(at::OpEntryPoint::kEntryPoint).function(), interface.reachable);
  for (Inst inst : module->globals()) {
    if (inst.IsVariable()) ReflectVariable(inst, interface);
  }
  std::ranges::stable_sort(interface.bindings, {}, [](const Binding& binding) {
    return std::pair(binding.set, binding.binding);
  });
  interface.inputs = SlotsOf(interface, StorageClass::Input);
  interface.outputs = SlotsOf(interface, StorageClass::Output);
  if (shader.stage == spv::ExecutionModel::GLCompute ||
      shader.stage == spv::ExecutionModel::TaskEXT ||
      shader.stage == spv::ExecutionModel::MeshEXT) {
    interface.workgroup_size = *workgroup_size;
  }
  return interface;
}

ImageShape ShapeOf(Type image) {
  return {static_cast<spv::Dim>(image.word(at::OpTypeImage::kDim)),
          image.word(at::OpTypeImage::kArrayed) != 0, image.word(at::OpTypeImage::kMS) != 0};
}

std::optional<Kind> DescriptorKindOf(Inst variable) { return ReflectBinding(variable, true).kind; }

bool Serves(Kind given, Kind wanted) {
  return given == wanted || (given == Kind::kCombinedImageSampler &&
                             (wanted == Kind::kSampler || wanted == Kind::kSampledImage));
}

Type ContentsOf(Inst variable) {
  return variable.Is(Op::OpVariable)
             ? variable.type().pointee()
             : variable.operand(at::OpUntypedVariableKHR::kDataType).AsType();
}

uint64_t ScalarCount(Type type) {
  constexpr uint64_t kMost = 1 << 20;
  if (!type.is_composite()) return 1;
  if (!type.is_struct()) {
    return std::min(type.component_count() * ScalarCount(type.component(0)), kMost);
  }
  uint64_t count = 0;
  for (uint32_t i = 0; i < type.component_count() && count < kMost; ++i) {
    count += ScalarCount(type.component(i));
  }
  return count;
}

bool HasOnlyWords(Type type) {
  if (!type.is_composite()) return type.is_bool() || (type.is_number() && type.width() == 32);
  for (uint32_t i = 0; i < (type.is_struct() ? type.component_count() : 1); ++i) {
    if (!HasOnlyWords(type.component(i))) return false;
  }
  return true;
}

Kind KindOfImage(Type image, bool is_combined) {
  const spv::Dim dim = ShapeOf(image).dim;
  const bool is_storage =
      image.word(at::OpTypeImage::kSampled) == 2 && dim != spv::Dim::SubpassData;
  if (dim == spv::Dim::Buffer) {
    return is_storage ? Kind::kStorageTexelBuffer : Kind::kUniformTexelBuffer;
  }
  if (is_combined) return Kind::kCombinedImageSampler;
  return is_storage ? Kind::kStorageImage : Kind::kSampledImage;
}

uint32_t LocationShift(Inst output) {
  return FindDecoration(output, spv::Decoration::Index) == 1 ? 1000 : 0;
}

bool IsDecoratedWithin(Inst variable, spv::Decoration kind) {
  Type type = ContentsOf(variable);
  while (type.Is(Op::OpTypeArray)) type = type.component(0);
  return HasDecoration(variable, kind) ||
         std::ranges::count(DecorationsOf(type), kind, &Decoration::kind) != 0;
}

bool IsArrayed(Inst variable, spv::ExecutionModel stage) {
  using enum spv::ExecutionModel;
  using spv::BuiltIn;
  if (!ContentsOf(variable).Is(Op::OpTypeArray)) return false;
  const bool is_input = variable.type().storage_class() == StorageClass::Input;
  if (stage == MeshEXT) return !is_input;
  if (stage == Fragment) return HasDecoration(variable, spv::Decoration::PerVertexKHR);
  if (stage != TessellationControl &&
      !(is_input && (stage == TessellationEvaluation || stage == Geometry))) {
    return false;
  }
  if (const auto number = FindDecoration(variable, spv::Decoration::BuiltIn)) {
    const auto kind = static_cast<BuiltIn>(*number);
    return kind == BuiltIn::Position || kind == BuiltIn::PointSize ||
           kind == BuiltIn::ClipDistance || kind == BuiltIn::CullDistance;
  }
  return !IsDecoratedWithin(variable, spv::Decoration::Patch);
}

std::string VariableName(Inst variable) {
  for (Inst named : {variable, static_cast<Inst>(ContentsOf(variable))}) {
    if (std::string name = NameOf(named); !name.empty()) return name;
  }
  return absl::StrCat("%", variable.id());
}

std::string_view NameOf(Descriptor::Kind kind) {
  switch (kind) {
    case Kind::kUniformBuffer:
      return "uniform buffer";
    case Kind::kStorageBuffer:
      return "storage buffer";
    case Kind::kUniformTexelBuffer:
      return "uniform texel buffer";
    case Kind::kStorageTexelBuffer:
      return "storage texel buffer";
    case Kind::kSampledImage:
      return "sampled image";
    case Kind::kStorageImage:
      return "storage image";
    case Kind::kCombinedImageSampler:
      return "combined image sampler";
    case Kind::kSampler:
      return "sampler";
  }
}

}  // namespace morph
