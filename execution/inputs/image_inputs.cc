#include "execution/inputs/image_inputs.h"

#include <algorithm>
#include <cstdint>

#include "execution/format.h"
#include "execution/mip_levels.h"

namespace morph {
namespace {

// A driver's level of detail may be off by more than one, so derivatives decide a sample only if
// several levels in a row are alike.
constexpr uint32_t kLevelsInABand = 3;

// Doubling makes room for small coordinates in the later levels. An odd side stays odd in the first
// few of them, so that a coordinate of one half stays off the edges of texels.
uint32_t Enlarged(uint32_t side, bool is_roomy) {
  if (side == 1) return 1;
  const uint32_t factor = is_roomy ? 4 : 2;
  return side % 2 == 0 ? side * factor : (side - 1) * factor - 1;
}

// Repeats the first of the texels from `first` to `end`.
void Repeat(uint64_t first, uint64_t end, Resource& image) {
  const size_t size = image.format->size();
  for (size_t i = (first + 1) * size; i < end * size; ++i) image.bytes[i] = image.bytes[i - size];
}

}  // namespace

ImageInputs::ImageInputs(const ShaderInterface& interface, const InputStyle& style)
    : interface_(interface), style_(style) {
  for (const Binding& binding : interface.bindings) {
    if (binding.kind != Descriptor::Kind::kSampler &&
        binding.kind != Descriptor::Kind::kCombinedImageSampler) {
      continue;
    }
    const ImageUse use = UseOf(interface, binding);
    can_compare_ &= !(use.samples_with_comparison && use.samples_without_comparison);
  }
}

Sampler ImageInputs::SamplerFor(const Binding& binding) const {
  const bool is_opaque = binding.type.Is(Op::OpTypeImage, Op::OpTypeSampler);
  if (!is_opaque || !can_compare_ || !UseOf(interface_, binding).samples_with_comparison) return {};
  return {.compare = CompareOp::kLessOrEqual};
}

void ImageInputs::Adapt(const Binding& binding, Resource& image) const {
  const ImageUse use = UseOf(interface_, binding);
  if (can_compare_ && use.samples_with_comparison) image.format = ParseFormat("D32_SFLOAT");
  if (!use.needs_levels && !(style_.has_mip_levels && use.depends_on_levels())) return;
  // Layers and slices take room enough as it is.
  if (image.depth == 1) {
    image.width = Enlarged(image.width, style_.is_roomy);
    image.height = Enlarged(image.height, style_.is_roomy);
  }
  image.levels = MostLevels(image);
}

void ImageInputs::Fill(const Binding& binding, bool is_sampled, TameValues& values,
                       Resource& image) const {
  const Format& format = *image.format;
  for (size_t texel = 0; texel < image.bytes.size(); texel += format.size()) {
    for (uint32_t channel = 0; channel < ChannelCount(format); ++channel) {
      const Format scalar = ChannelFormat(format, channel);
      uint64_t bits = values.Next(scalar);
      if (format.is_depth) {
        const long double depth = ValueOf(scalar, bits);
        bits = BitsOf(scalar, depth > 0 ? std::min(depth, 1.0L) : 0);
      }
      StoreChannel(format, channel, bits, image.bytes, texel);
    }
  }
  if (!is_sampled) return;
  if (style_.has_plain_images) return Repeat(0, image.bytes.size() / format.size(), image);
  if (image.levels == 1) return;
  const ImageUse use = UseOf(interface_, binding);
  if (use.needs_levels || !use.steers_level) return;
  for (uint32_t level = 0; level < image.levels; level += kLevelsInABand) {
    Repeat(TexelsBefore(image, level),
           TexelsBefore(image, std::min(level + kLevelsInABand, image.levels)), image);
  }
}

}  // namespace morph
