#include "execution/places.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include "absl/strings/str_cat.h"
#include "execution/block_layout.h"
#include "execution/format.h"
#include "execution/ports.h"

namespace morph {
namespace {

bool Binds(const Descriptor& descriptor, uint32_t resource) {
  return descriptor.kind != Descriptor::Kind::kSampler && descriptor.resource == resource;
}

std::string SlotName(const Descriptor& descriptor) {
  return absl::StrCat(
      "set ", descriptor.set, ", binding ", descriptor.binding,
      descriptor.array_element ? absl::StrCat("[", descriptor.array_element, "]") : "");
}

std::optional<uint32_t> AttachmentLocation(const TestCase& test_case, uint32_t resource) {
  const Draw* draw = std::get_if<Draw>(&test_case.work);
  if (draw == nullptr) return std::nullopt;
  const auto found =
      std::ranges::find(draw->attachments, resource, &Draw::ColorAttachment::resource);
  if (found == draw->attachments.end()) return std::nullopt;
  return found->location;
}

bool IsDepthAttachment(const TestCase& test_case, uint32_t resource) {
  const Draw* draw = std::get_if<Draw>(&test_case.work);
  return draw != nullptr && draw->depth.attachment == resource;
}

// Such as ".g". Nothing for a depth or a packed texel.
std::string ChannelName(const Format& format, uint64_t offset) {
  if (format.is_depth || IsPacked(format)) return "";
  const std::string_view names = format.is_bgra ? "bgra" : "rgba";
  return absl::StrCat(".", names.substr(offset % format.size() / ComponentSize(format), 1));
}

std::string Position(const Resource& resource, uint64_t texel) {
  if (resource.width == 0 || resource.height == 0 || resource.levels != 1)
    return absl::StrCat(texel);
  const uint64_t row = texel / resource.width;
  return absl::StrCat(texel % resource.width, ", ", row % resource.height,
                      resource.depth == 1 ? "" : absl::StrCat(", ", row / resource.height));
}

std::string Describe(std::string_view role, uint64_t offset, std::string_view name) {
  return absl::StrCat(role, role.empty() ? "" : ", ", "offset ", offset, " (", name, ")");
}

// Such as "colour[2] of vertex 0". The row is given only where there are several.
Place PlaceInPort(const TestCase& test_case, const Port& port, uint64_t offset) {
  const Resource& resource = test_case.resources[port.resource];
  const uint32_t size = ColumnSize(resource);
  const uint64_t column = offset / size % port.columns;
  const uint64_t row = offset / size / port.columns;
  const std::string name =
      absl::StrCat(resource.name, port.rows == 1 ? "" : absl::StrCat("[", row % port.rows, "]"),
                   port.columns == 1 ? "" : absl::StrCat("[", column, "]"), " of ",
                   NameOfInstance(test_case.shaders[0].stage), " ", row / port.rows);
  const bool is_float =
      port.kind == Port::Kind::kCalls && column >= kFirstFloatOfCall && column < kPayloadOfCall;
  const uint64_t start = offset - offset % size;
  return {Describe(RoleOf(port), start, name), start,
          resource.format.value_or(
              ScalarFormat(is_float ? Format::Kind::kFloat : Format::Kind::kUint, 32))};
}

}  // namespace

Places::Places(const TestCase& test_case) : test_case_(test_case) {
  for (const Shader& shader : test_case.shaders) {
    if (absl::StatusOr<ShaderInterface> interface = Reflect(shader); interface.ok()) {
      interfaces_.push_back(*std::move(interface));
    }
  }
}

std::optional<Place> Places::MemberAt(const Descriptor& descriptor, uint64_t offset) const {
  if (offset < descriptor.offset) return std::nullopt;
  const size_t size = test_case_.resources[descriptor.resource].bytes.size();
  for (const bool is_used : {true, false}) {
    for (const ShaderInterface& interface : interfaces_) {
      for (const Binding& binding : interface.bindings) {
        if (binding.set != descriptor.set || binding.binding != descriptor.binding ||
            binding.is_used != is_used || !binding.type.is_struct()) {
          continue;
        }
        std::string name = VariableName(binding.variable);
        if (binding.is_array) absl::StrAppend(&name, "[", descriptor.array_element, "]");
        const std::optional<BlockPart> scalar =
            BlockPart(binding.type, size).ScalarAt(offset - descriptor.offset, name);
        if (!scalar || descriptor.offset + scalar->End() > size) continue;
        const uint64_t start = descriptor.offset + scalar->offset();
        return Place{Describe(SlotName(descriptor), start, name), start, *FormatOf(scalar->type())};
      }
    }
  }
  return std::nullopt;
}

Place Places::At(uint32_t index, uint64_t offset) const {
  if (const Port* port = PortOf(test_case_, index);
      port != nullptr && port->kind != Port::Kind::kShaderRecord) {
    return PlaceInPort(test_case_, *port, offset);
  }
  const Resource& resource = test_case_.resources[index];
  const std::string role = RoleOf(test_case_, index);
  if (resource.format && resource.bytes.size() % resource.format->size() == 0) {
    const Format& format = *resource.format;
    const uint64_t start = offset - offset % ComponentSize(format);
    const uint64_t texel = offset / format.size();
    return {Describe(role, start,
                     absl::StrCat(resource.name, "[", Position(resource, texel), "]",
                                  ChannelName(format, offset))),
            start, ScalarFormat(format.kind, format.component_bits)};
  }
  for (const Descriptor& descriptor : test_case_.descriptors) {
    if (!Binds(descriptor, index)) continue;
    if (std::optional<Place> place = MemberAt(descriptor, offset)) return *place;
  }
  const bool is_whole_word = offset / 4 < resource.bytes.size() / 4;
  const uint64_t start = is_whole_word ? offset - offset % 4 : offset;
  return {Describe(role, start, resource.name), start,
          ScalarFormat(Format::Kind::kUint, is_whole_word ? 32 : 8)};
}

std::string RoleOf(const TestCase& test_case, uint32_t resource) {
  for (const Descriptor& descriptor : test_case.descriptors) {
    if (Binds(descriptor, resource)) return SlotName(descriptor);
  }
  if (const Port* port = PortOf(test_case, resource)) return RoleOf(*port);
  if (const uint64_t address = test_case.resources[resource].device_address) {
    return absl::StrCat("device address 0x", absl::Hex(address));
  }
  if (IsDepthAttachment(test_case, resource)) return "depth attachment";
  const std::optional<uint32_t> location = AttachmentLocation(test_case, resource);
  return location ? absl::StrCat("colour attachment ", *location) : "";
}

bool IsWritable(const TestCase& test_case, uint32_t resource) {
  if (const Port* port = PortOf(test_case, resource)) {
    return IsWritable(*port, test_case.shaders[0].stage);
  }
  return AttachmentLocation(test_case, resource) || IsDepthAttachment(test_case, resource) ||
         test_case.resources[resource].device_address != 0 ||
         std::ranges::any_of(test_case.descriptors, [&](const Descriptor& descriptor) {
           return Binds(descriptor, resource) &&
                  (descriptor.kind == Descriptor::Kind::kStorageBuffer ||
                   descriptor.kind == Descriptor::Kind::kStorageTexelBuffer ||
                   descriptor.kind == Descriptor::Kind::kStorageImage);
         });
}

}  // namespace morph
