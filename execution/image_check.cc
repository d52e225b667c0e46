#include "execution/image_check.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <variant>

#include "absl/strings/str_cat.h"
#include "core/io/status_macros.h"
#include "core/ir/decorations.h"
#include "execution/format.h"
#include "execution/image_use.h"
#include "execution/mip_levels.h"

namespace morph {
namespace {

using Kind = Descriptor::Kind;

constexpr uint32_t kMostSamples = 64;

template <typename... Parts>
absl::Status Invalid(const Parts&... parts) {
  return absl::InvalidArgumentError(absl::StrCat(parts...));
}

template <typename... Parts>
absl::Status Lacking(const Parts&... parts) {
  return absl::UnimplementedError(absl::StrCat(parts...));
}

template <typename Enum>
bool IsAtMost(Enum value, Enum last) {
  return static_cast<uint32_t>(value) <= static_cast<uint32_t>(last);
}

bool IsSampled(Kind kind) {
  return kind == Kind::kSampledImage || kind == Kind::kCombinedImageSampler;
}

absl::Status CheckSampler(const Sampler& sampler) {
  using enum Sampler::Address;
  if (!IsAtMost(sampler.border, Sampler::Border::kIntOpaqueWhite) ||
      !IsAtMost(sampler.compare.value_or(CompareOp::kNever), CompareOp::kAlways)) {
    return Invalid("a sampler's border or comparison is unknown");
  }
  if (!(sampler.min_lod <= sampler.max_lod)) {
    return Invalid("a sampler's least level of detail is above its greatest");
  }
  if (sampler.normalized_coordinates) return absl::OkStatus();
  for (const Sampler::Address address : {sampler.address_u, sampler.address_v}) {
    if (address != kClampToEdge && address != kClampToBorder) {
      return Invalid("a sampler with unnormalized coordinates must clamp them");
    }
  }
  if (sampler.compare) return Invalid("a sampler with unnormalized coordinates cannot compare");
  return absl::OkStatus();
}

absl::Status CheckRole(const TestCase& test_case, const Descriptor& descriptor) {
  const Resource& resource = test_case.resources[descriptor.resource];
  if (!IsSampled(descriptor.kind)) {
    if (resource.levels != 1) return Lacking("mip levels in a ", NameOf(descriptor.kind));
    const bool has_texels =
        descriptor.kind != Kind::kUniformBuffer && descriptor.kind != Kind::kStorageBuffer;
    if (has_texels && resource.format->is_depth) {
      return Lacking("a depth format in a ", NameOf(descriptor.kind));
    }
    return absl::OkStatus();
  }
  const auto may_sample_it_in_texels = [&](const Descriptor& other) {
    return !other.sampler.normalized_coordinates &&
           (&other == &descriptor || other.kind == Kind::kSampler);
  };
  if (resource.levels != 1 && std::ranges::any_of(test_case.descriptors, may_sample_it_in_texels)) {
    return Lacking("mip levels beside a sampler with unnormalized coordinates");
  }
  return absl::OkStatus();
}

absl::Status CheckDepthState(const TestCase& test_case, const Draw& draw) {
  const DepthState& depth = draw.depth;
  if (!IsAtMost(depth.compare, CompareOp::kAlways) ||
      !IsAtMost(depth.excess, DepthState::Excess::kKeptInFloats) ||
      !std::isfinite(depth.bias_constant + depth.bias_slope + depth.bias_clamp)) {
    return Invalid("the depth test or the depth bias is unknown");
  }
  for (const float end : {depth.min_depth, depth.max_depth}) {
    if (!(end >= 0 && end <= 1)) return Lacking("a viewport with depths outside 0 to 1");
  }
  if (!depth.attachment) return absl::OkStatus();
  const Resource& image = test_case.resources[*depth.attachment];
  if (!image.format->is_depth) return Invalid("'", image.name, "' has no depth format");
  if (image.width != draw.width || image.height != draw.height || image.depth != 1 ||
      image.levels != 1) {
    return Invalid("'", image.name, "' is not the size of the framebuffer");
  }
  return absl::OkStatus();
}

// Vulkan lets no others be copied into an image.
absl::Status CheckDepths(const Resource& image) {
  const Format& format = *image.format;
  if (!format.is_depth || format.kind != Format::Kind::kFloat) return absl::OkStatus();
  for (size_t offset = 0; offset < image.bytes.size(); offset += format.size()) {
    const long double depth = ValueOf(format, LoadComponent(format, image.bytes, offset));
    if (!(depth >= 0 && depth <= 1)) return Lacking("depths outside 0 to 1 in '", image.name, "'");
  }
  return absl::OkStatus();
}

// `taken` holds the resource at each index so far.
absl::Status CheckInputAttachment(const TestCase& test_case, const Binding& binding,
                                  const Descriptor& descriptor,
                                  std::map<uint32_t, uint32_t>& taken) {
  if (ShapeOf(binding.type).dim != spv::Dim::SubpassData) return absl::OkStatus();
  const std::optional<uint32_t> index = InputAttachmentIndex(binding, descriptor);
  const Draw* draw = std::get_if<Draw>(&test_case.work);
  if (!index || draw == nullptr || descriptor.kind != Kind::kSampledImage ||
      ShapeOf(binding.type).is_arrayed) {
    return Lacking("an input attachment that is not one layer at an index of a draw");
  }
  if (taken.emplace(*index, descriptor.resource).first->second != descriptor.resource) {
    return Lacking("two input attachments at index ", *index);
  }
  const Resource& image = test_case.resources[descriptor.resource];
  if (image.width < draw->width || image.height < draw->height || image.levels != 1) {
    return Lacking("an input attachment that has mip levels, or does not cover the framebuffer");
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckImage(const Resource& resource) {
  if (!resource.format || resource.width == 0 || resource.height == 0) {
    return Invalid("'", resource.name, "' is used as an image, but has no format, width or height");
  }
  const Format& format = *resource.format;
  if (format.size() == 0 || format.components > 4 ||
      (!IsPlain(format) && ParseFormat(NameOf(format)) != format)) {
    return Invalid("the format of '", resource.name, "' is unknown");
  }
  if (resource.levels == 0 || resource.levels > MostLevels(resource)) {
    return Invalid("'", resource.name, "' cannot have ", resource.levels, " mip levels");
  }
  if (resource.samples < 2 || resource.samples > kMostSamples ||
      !std::has_single_bit(resource.samples)) {
    return Invalid("'", resource.name, "' cannot have ", resource.samples, " samples");
  }
  if (resource.bytes.size() % format.size() != 0 ||
      resource.bytes.size() / format.size() != TexelsBefore(resource, resource.levels)) {
    return Invalid("'", resource.name, "' has ", resource.bytes.size(), " bytes, which are not ",
                   resource.width, " by ", resource.height, " by ", resource.depth, " texels of ",
                   NameOf(format),
                   resource.levels == 1 ? "" : absl::StrCat(" in ", resource.levels, " levels"));
  }
  return absl::OkStatus();
}

absl::Status CheckImageRoles(const TestCase& test_case) {
  for (const Descriptor& descriptor : test_case.descriptors) {
    MORPH_RETURN_IF_ERROR(CheckSampler(descriptor.sampler));
    if (descriptor.kind != Kind::kSampler) MORPH_RETURN_IF_ERROR(CheckRole(test_case, descriptor));
  }
  const Draw* draw = std::get_if<Draw>(&test_case.work);
  if (draw == nullptr) return absl::OkStatus();
  for (const Draw::Attribute& attribute : draw->attributes) {
    if (!IsPlain(attribute.format)) return Lacking("vertex data of ", NameOf(attribute.format));
  }
  for (const Draw::ColorAttachment& attachment : draw->attachments) {
    const Resource& image = test_case.resources[attachment.resource];
    if (image.format->is_depth || image.levels != 1) {
      return Invalid("'", image.name, "' is a colour attachment, but has depths or mip levels");
    }
  }
  return CheckDepthState(test_case, *draw);
}

absl::Status CheckImagesForDriver(const TestCase& test_case, const ShaderInterface& interface) {
  std::map<uint32_t, uint32_t> input_attachments;
  for (const Binding& binding : interface.bindings) {
    if (!binding.is_used || !binding.type.Is(Op::OpTypeImage)) continue;
    const bool is_compared = UseOf(interface, binding).samples_with_comparison;
    for (const Descriptor& descriptor : test_case.descriptors) {
      if (descriptor.set != binding.set || descriptor.binding != binding.binding) continue;
      const Resource& image = test_case.resources[descriptor.resource];
      if (is_compared && !image.format->is_depth) {
        return Lacking("depth comparison of '", image.name, "', which has no depth format");
      }
      MORPH_RETURN_IF_ERROR(CheckDepths(image));
      MORPH_RETURN_IF_ERROR(
          CheckInputAttachment(test_case, binding, descriptor, input_attachments));
    }
  }
  const Draw* draw = std::get_if<Draw>(&test_case.work);
  if (draw == nullptr || !draw->depth.attachment) return absl::OkStatus();
  return CheckDepths(test_case.resources[*draw->depth.attachment]);
}

std::optional<uint32_t> InputAttachmentIndex(const Binding& binding, const Descriptor& descriptor) {
  if (!binding.type.Is(Op::OpTypeImage) || ShapeOf(binding.type).dim != spv::Dim::SubpassData) {
    return std::nullopt;
  }
  const std::optional<uint32_t> first =
      FindDecoration(binding.variable, spv::Decoration::InputAttachmentIndex);
  if (!first || *first > UINT32_MAX - descriptor.array_element) return std::nullopt;
  return *first + descriptor.array_element;
}

}  // namespace morph
