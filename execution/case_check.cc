#include "execution/case_check.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "core/io/status_macros.h"
#include "core/ir/decorations.h"
#include "execution/block_layout.h"
#include "execution/descriptor_heaps.h"
#include "execution/device_addresses.h"
#include "execution/format.h"
#include "execution/image_check.h"
#include "execution/ports.h"

namespace morph {
namespace {

using Kind = Descriptor::Kind;

template <typename... Parts>
absl::Status Misfit(const Parts&... parts) {
  return absl::InvalidArgumentError(absl::StrCat(parts...));
}

template <typename... Parts>
absl::Status Unsupported(const Parts&... parts) {
  return absl::UnimplementedError(absl::StrCat(parts...));
}

bool IsTexelBuffer(Kind kind) {
  return kind == Kind::kUniformTexelBuffer || kind == Kind::kStorageTexelBuffer;
}

// Whether a shader can read or write the format through this scalar type.
bool Suits(const Format& format, Type scalar) {
  return HoldsIntegers(format) == scalar.is_int() &&
         (format.component_bits == 64) == (scalar.width() == 64);
}

absl::Status CheckResources(const TestCase& test_case) {
  enum class Role { kBuffer, kImage, kAttachment };
  std::map<uint32_t, Role> roles;
  const auto use = [&](uint32_t index, Role role) {
    if (index >= test_case.resources.size()) return Misfit("there is no resource ", index);
    const Resource& resource = test_case.resources[index];
    const auto [entry, is_new] = roles.emplace(index, role);
    if (!is_new && (entry->second != role || role == Role::kAttachment)) {
      return Unsupported("'", resource.name, "' has two roles among buffer, image and attachment");
    }
    if (resource.device_address != 0) {
      return Unsupported("'", resource.name, "' has a device address, and is bound too");
    }
    if (resource.bytes.empty()) return Misfit("'", resource.name, "' is empty");
    return role == Role::kBuffer ? absl::OkStatus() : CheckImage(resource);
  };
  for (const Descriptor& descriptor : test_case.descriptors) {
    if (descriptor.kind == Kind::kSampler) continue;
    MORPH_RETURN_IF_ERROR(
        use(descriptor.resource, IsImage(descriptor.kind) ? Role::kImage : Role::kBuffer));
    const Resource& resource = test_case.resources[descriptor.resource];
    if (uint64_t{descriptor.offset} + std::max(descriptor.range, 1U) > resource.bytes.size()) {
      return Misfit("the bound range of '", resource.name, "' passes its end");
    }
    if (IsTexelBuffer(descriptor.kind) && !resource.format) {
      return Misfit("'", resource.name, "' is used as a texel buffer, but has no format");
    }
  }
  const Draw* draw = std::get_if<Draw>(&test_case.work);
  if (draw == nullptr) return absl::OkStatus();
  if (draw->width == 0 || draw->height == 0) return Misfit("the framebuffer is empty");
  if (static_cast<uint32_t>(draw->topology) > static_cast<uint32_t>(Draw::Topology::kTriangleFan)) {
    return Misfit("the topology is unknown");
  }
  if (draw->depth.attachment)
    MORPH_RETURN_IF_ERROR(use(*draw->depth.attachment, Role::kAttachment));
  for (const Draw::ColorAttachment& attachment : draw->attachments) {
    MORPH_RETURN_IF_ERROR(use(attachment.resource, Role::kAttachment));
    const Resource& resource = test_case.resources[attachment.resource];
    if (resource.width != draw->width || resource.height != draw->height || resource.depth != 1) {
      return Misfit("'", resource.name, "' is not the size of the framebuffer");
    }
  }
  for (const Draw::Attribute& attribute : draw->attributes) {
    MORPH_RETURN_IF_ERROR(use(attribute.resource, Role::kBuffer));
    const Resource& resource = test_case.resources[attribute.resource];
    const uint64_t last = uint64_t{draw->first_vertex} + draw->vertex_count - 1;
    if (draw->vertex_count != 0 &&
        (last > UINT32_MAX || last * attribute.stride + attribute.offset + attribute.format.size() >
                                  resource.bytes.size())) {
      return Misfit("'", resource.name, "' has no data for vertex ", last);
    }
  }
  return absl::OkStatus();
}

bool HasShape(const Resource& resource, const ImageShape& shape) {
  constexpr uint32_t kFaces = 6;
  if (shape.is_multisampled) {
    return resource.levels == 1 && (shape.is_arrayed ? resource.depth % resource.samples == 0
                                                     : resource.depth == resource.samples);
  }
  if (shape.dim == spv::Dim::Dim3D || shape.dim == spv::Dim::Buffer) return true;
  if (shape.dim == spv::Dim::Cube) {
    return resource.width == resource.height &&
           (shape.is_arrayed ? resource.depth % kFaces == 0 : resource.depth == kFaces);
  }
  return (shape.is_arrayed || resource.depth == 1) &&
         (shape.dim != spv::Dim::Dim1D || resource.height == 1);
}

absl::Status CheckTexels(const Binding& binding, const Descriptor& descriptor,
                         const Resource& resource) {
  const Format& format = *resource.format;
  if (!HasShape(resource, ShapeOf(binding.type))) {
    return Misfit("it is declared ", DimToString(ShapeOf(binding.type).dim), ", but '",
                  resource.name, "' is ", resource.width, " by ", resource.height, " by ",
                  resource.depth);
  }
  if (!Suits(format, binding.type.operand(at::OpTypeImage::kSampledType).AsType())) {
    return Misfit("its sampled type does not suit ", NameOf(format));
  }
  const auto declared =
      static_cast<spv::ImageFormat>(binding.type.word(at::OpTypeImage::kImageFormat));
  const bool is_storage =
      descriptor.kind == Kind::kStorageImage || descriptor.kind == Kind::kStorageTexelBuffer;
  if (is_storage && declared != spv::ImageFormat::Unknown &&
      DeclaredFormat(binding.type) != format) {
    return Misfit("it is declared ", ImageFormatToString(declared), ", but '", resource.name,
                  "' is ", NameOf(format));
  }
  return absl::OkStatus();
}

// `shapes` holds, by resource, the shapes that earlier bindings have declared.
absl::Status CheckBinding(const TestCase& test_case, const Binding& binding,
                          std::map<uint32_t, ImageShape>& shapes) {
  // It always holds the same scene, so it takes no descriptor.
  if (binding.type.Is(Op::OpTypeAccelerationStructureKHR)) return absl::OkStatus();
  if (!binding.kind) return Unsupported(binding.obstacle);
  std::set<uint32_t> elements;
  std::optional<Kind> other_kind;
  for (const Descriptor& descriptor : test_case.descriptors) {
    if (descriptor.set != binding.set || descriptor.binding != binding.binding) continue;
    if (!Serves(descriptor.kind, *binding.kind)) {
      other_kind = descriptor.kind;
      continue;
    }
    if (!elements.insert(descriptor.array_element).second) return Misfit("it is bound twice");
    if (binding.type.Is(Op::OpTypeImage)) {
      const ImageShape shape = ShapeOf(binding.type);
      if (shapes.emplace(descriptor.resource, shape).first->second != shape) {
        return Unsupported("an image that is declared with two shapes");
      }
      MORPH_RETURN_IF_ERROR(
          CheckTexels(binding, descriptor, test_case.resources[descriptor.resource]));
    }
  }
  if (elements.empty() && other_kind) {
    return Misfit("it is a ", NameOf(*binding.kind), ", but a ", NameOf(*other_kind), " is bound");
  }
  if (elements.empty()) return Misfit("nothing is bound to it");
  if (elements.size() < binding.count || *elements.rbegin() >= elements.size()) {
    return Misfit("an element of the array is not bound");
  }
  return absl::OkStatus();
}

// Names the first thing that the shader uses and a driver cannot be given.
absl::Status CheckForDriver(const ShaderInterface& interface) {
  for (const Binding& binding : interface.bindings) {
    if (!binding.is_used || binding.type.Is(Op::OpTypeAccelerationStructureKHR)) continue;
    if (!binding.kind) return Unsupported(binding.obstacle);
  }
  for (const Slot& output : interface.outputs) {
    if (LocationShift(output.variable) != 0) return Unsupported("dual-source blending");
  }
  const Module& module = *interface.module;
  for (Inst inst : module.instructions()) {
    if (!interface.reachable[inst.function().index()]) continue;
    if (inst.Is(Op::OpConvertUToAccelerationStructureKHR)) {
      return Unsupported("an acceleration structure that is given by its address");
    }
  }
  return absl::OkStatus();
}

// Front ends leave bindings that collide for a later tool to sort out. No driver takes those.
absl::Status CheckOneKindForEachBinding(const TestCase& test_case) {
  std::map<std::pair<uint32_t, uint32_t>, Kind> kinds;
  for (const Descriptor& descriptor : test_case.descriptors) {
    const Kind first =
        kinds.try_emplace({descriptor.set, descriptor.binding}, descriptor.kind).first->second;
    if (first != descriptor.kind) {
      return Unsupported("both a ", NameOf(first), " and a ", NameOf(descriptor.kind), " at set ",
                         descriptor.set, ", binding ", descriptor.binding);
    }
  }
  return absl::OkStatus();
}

absl::Status CheckSpecialization(const Shader& shader) {
  if (shader.specialization.empty()) return absl::OkStatus();
  MORPH_ASSIGN_OR_RETURN(const Module module, Module::Parse(shader.words));
  for (Inst inst : module.globals()) {
    const std::optional<uint32_t> id = FindDecoration(inst, spv::Decoration::SpecId);
    if (!id || !shader.specialization.contains(*id)) continue;
    const size_t size = inst.type().is_bool() ? 4 : inst.type().width() / 8;
    if (const size_t given = shader.specialization.at(*id).size(); given != size) {
      return Misfit("specialization constant ", *id, " takes ", size, " bytes, not ", given);
    }
  }
  return absl::OkStatus();
}

absl::Status CheckStages(const TestCase& test_case) {
  // Only a harness makes one.
  if (std::holds_alternative<BarePipeline>(test_case.work)) return absl::OkStatus();
  if (const auto* stage = std::get_if<LoneStage>(&test_case.work))
    return CheckPorts(test_case, *stage);
  std::vector<spv::ExecutionModel> stages;
  stages.reserve(test_case.shaders.size());
  for (const Shader& shader : test_case.shaders) stages.push_back(shader.stage);
  if (std::holds_alternative<Dispatch>(test_case.work)) {
    if (stages == std::vector{spv::ExecutionModel::GLCompute}) return absl::OkStatus();
    return Misfit("a dispatch takes one compute shader");
  }
  if (stages == std::vector{spv::ExecutionModel::Vertex, spv::ExecutionModel::Fragment}) {
    return absl::OkStatus();
  }
  return Misfit("a draw takes one vertex shader and one fragment shader");
}

absl::Status CheckLocations(const TestCase& test_case, const Draw& draw,
                            const ShaderInterface& vertex, const ShaderInterface& fragment) {
  for (const Slot& input : vertex.inputs) {
    const auto attribute =
        std::ranges::find(draw.attributes, input.location, &Draw::Attribute::location);
    if (attribute == draw.attributes.end()) {
      return Misfit("there is no vertex data for location ", input.location);
    }
    if (!Suits(attribute->format, input.type.scalar())) {
      return Misfit("the vertex input at location ", input.location, " cannot read ",
                    NameOf(attribute->format));
    }
  }
  for (const Slot& input : fragment.inputs) {
    if (fragment.Uses(input.variable) &&
        std::ranges::count(vertex.outputs, input.location, &Slot::location) == 0) {
      return Misfit("the vertex shader has no output for location ", input.location);
    }
  }
  for (const Slot& output : fragment.outputs) {
    const auto attachment =
        std::ranges::find(draw.attachments, output.location + LocationShift(output.variable),
                          &Draw::ColorAttachment::location);
    if (attachment == draw.attachments.end()) continue;
    const Format& format = *test_case.resources[attachment->resource].format;
    if (!Suits(format, output.type.scalar())) {
      return Misfit("the fragment output at location ", output.location, " cannot write ",
                    NameOf(format));
    }
  }
  return absl::OkStatus();
}

absl::Status CheckInputPorts(const LoneStage& stage, const ShaderInterface& interface) {
  for (const Slot& input : interface.inputs) {
    const bool is_patch = IsDecoratedWithin(input.variable, spv::Decoration::Patch);
    if (interface.Uses(input.variable) &&
        !FindPort(stage, is_patch ? Port::Kind::kPatchInput : Port::Kind::kInput, input.location)) {
      return Misfit("there is no input for location ", input.location);
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<ShaderInterface>> Check(const TestCase& test_case, bool is_for_driver) {
  const auto* bare = std::get_if<BarePipeline>(&test_case.work);
  if (bare != nullptr && !is_for_driver) return Misfit("only a driver takes a bare pipeline");
  MORPH_RETURN_IF_ERROR(CheckDeviceAddresses(test_case));
  MORPH_RETURN_IF_ERROR(CheckStages(test_case));
  MORPH_RETURN_IF_ERROR(CheckResources(test_case));
  MORPH_RETURN_IF_ERROR(CheckImageRoles(test_case));
  std::vector<ShaderInterface> interfaces;
  std::map<uint32_t, ImageShape> shapes;
  for (const Shader& shader : test_case.shaders) {
    MORPH_RETURN_IF_ERROR(CheckSpecialization(shader));
    MORPH_ASSIGN_OR_RETURN(ShaderInterface interface, Reflect(shader));
    if (std::ranges::count(interface.workgroup_size, 0) != 0) {
      return Misfit("the workgroup has a size of 0");
    }
    if (is_for_driver && std::ranges::count(interface.bindings, kHeapSet, &Binding::set) != 0) {
      return Unsupported("a descriptor heap, which only the interpreter is given");
    }
    if (bare != nullptr && !bare->is_run) {
      interfaces.push_back(std::move(interface));
      continue;
    }
    if (is_for_driver) MORPH_RETURN_IF_ERROR(CheckForDriver(interface));
    for (const Binding& binding : interface.bindings) {
      if (!binding.is_used) continue;
      if (const absl::Status status = CheckBinding(test_case, binding, shapes); !status.ok()) {
        return absl::Status(
            status.code(), absl::StrCat("'", VariableName(binding.variable), "' (set ", binding.set,
                                        ", binding ", binding.binding, "): ", status.message()));
      }
    }
    if (is_for_driver) MORPH_RETURN_IF_ERROR(CheckImagesForDriver(test_case, interface));
    if (interface.uses_push_constants && test_case.push_constants.empty()) {
      return Misfit("the shader reads push constants, but there are none");
    }
    interfaces.push_back(std::move(interface));
  }
  if (const Draw* draw = std::get_if<Draw>(&test_case.work)) {
    MORPH_RETURN_IF_ERROR(CheckLocations(test_case, *draw, interfaces[0], interfaces[1]));
  }
  if (const LoneStage* stage = std::get_if<LoneStage>(&test_case.work)) {
    if (is_for_driver) return Misfit("a driver takes a lone stage only in a harness");
    MORPH_RETURN_IF_ERROR(CheckInputPorts(*stage, interfaces[0]));
  }
  if (is_for_driver) MORPH_RETURN_IF_ERROR(CheckOneKindForEachBinding(test_case));
  return interfaces;
}

}  // namespace

absl::StatusOr<std::vector<ShaderInterface>> CheckCase(const TestCase& test_case) {
  return Check(test_case, /*is_for_driver=*/true);
}

absl::StatusOr<std::vector<ShaderInterface>> CheckScriptCase(const TestCase& test_case) {
  MORPH_ASSIGN_OR_RETURN(std::vector<ShaderInterface> interfaces, CheckCase(test_case));
  for (const ShaderInterface& interface : interfaces) {
    for (Inst inst : interface.module->instructions()) {
      if (!interface.reachable[inst.function().index()]) continue;
      if (inst.type().storage_class() == spv::StorageClass::PhysicalStorageBuffer) {
        return Unsupported("a PhysicalStorageBuffer pointer in a script");
      }
      if (inst.type().Is(Op::OpTypeAccelerationStructureKHR)) {
        return Unsupported("an acceleration structure in a script");
      }
    }
  }
  if (std::ranges::any_of(test_case.resources, &Resource::device_address)) {
    return Unsupported("a buffer with a device address in a script");
  }
  return interfaces;
}

absl::StatusOr<std::vector<ShaderInterface>> CheckInterpreterCase(const TestCase& test_case) {
  return Check(test_case, /*is_for_driver=*/false);
}

Outcome OutcomeOf(const absl::Status& failure) {
  return {absl::IsUnimplemented(failure) ? Outcome::Kind::kUnsupported : Outcome::Kind::kBadCase,
          std::string(failure.message())};
}

std::optional<Format> DeclaredFormat(Type image) {
  // The names spell their formats: Rg16f, Rgba8Snorm.
  const std::string_view name =
      ImageFormatToString(static_cast<spv::ImageFormat>(image.word(at::OpTypeImage::kImageFormat)));
  if (name == "R11fG11fB10f") return ParseFormat("B10G11R11_UFLOAT_PACK32");
  if (name == "Rgb10A2") return ParseFormat("A2B10G10R10_UNORM_PACK32");
  if (name == "Rgb10a2ui") return ParseFormat("A2B10G10R10_UINT_PACK32");
  const size_t digits = name.find_first_of("0123456789");
  if (digits == std::string_view::npos) return std::nullopt;
  const size_t suffix = std::min(name.find_first_not_of("0123456789", digits), name.size());
  uint32_t bits = 0;
  if (!absl::SimpleAtoi(name.substr(digits, suffix - digits), &bits)) return std::nullopt;
  static constexpr std::pair<std::string_view, Format::Kind> kSuffixes[] = {
      {"", Format::Kind::kUnorm},  {"Snorm", Format::Kind::kSnorm}, {"f", Format::Kind::kFloat},
      {"ui", Format::Kind::kUint}, {"i", Format::Kind::kSint},
  };
  for (const auto& [text, kind] : kSuffixes) {
    if (name.substr(suffix) == text) return Format{kind, static_cast<uint32_t>(digits), bits};
  }
  return std::nullopt;
}

}  // namespace morph
