// The words that the reader and the writer must agree on.

#ifndef EXECUTION_AMBER_KEYWORDS_H_
#define EXECUTION_AMBER_KEYWORDS_H_

#include <cstddef>
#include <string_view>
#include <utility>

#include "execution/test_case.h"

namespace morph::amber {

template <typename T>
using Keyword = std::pair<std::string_view, T>;

inline constexpr Keyword<spv::ExecutionModel> kStages[] = {
    {"compute", spv::ExecutionModel::GLCompute},
    {"vertex", spv::ExecutionModel::Vertex},
    {"fragment", spv::ExecutionModel::Fragment},
};

inline constexpr Keyword<Descriptor::Kind> kBufferRoles[] = {
    {"uniform", Descriptor::Kind::kUniformBuffer},
    {"storage", Descriptor::Kind::kStorageBuffer},
    {"uniform_texel_buffer", Descriptor::Kind::kUniformTexelBuffer},
    {"storage_texel_buffer", Descriptor::Kind::kStorageTexelBuffer},
    {"sampled_image", Descriptor::Kind::kSampledImage},
    {"storage_image", Descriptor::Kind::kStorageImage},
    {"combined_image_sampler", Descriptor::Kind::kCombinedImageSampler},
    {"uniform_dynamic", Descriptor::Kind::kUniformBuffer},
    {"storage_dynamic", Descriptor::Kind::kStorageBuffer},
};

inline constexpr Keyword<Sampler::Filter> kFilters[] = {
    {"nearest", Sampler::Filter::kNearest},
    {"linear", Sampler::Filter::kLinear},
};

inline constexpr Keyword<Sampler::Address> kAddressModes[] = {
    {"repeat", Sampler::Address::kRepeat},
    {"mirrored_repeat", Sampler::Address::kMirroredRepeat},
    {"clamp_to_edge", Sampler::Address::kClampToEdge},
    {"clamp_to_border", Sampler::Address::kClampToBorder},
};

inline constexpr Keyword<Sampler::Border> kBorders[] = {
    {"float_transparent_black", Sampler::Border::kFloatTransparentBlack},
    {"int_transparent_black", Sampler::Border::kIntTransparentBlack},
    {"float_opaque_black", Sampler::Border::kFloatOpaqueBlack},
    {"int_opaque_black", Sampler::Border::kIntOpaqueBlack},
    {"float_opaque_white", Sampler::Border::kFloatOpaqueWhite},
    {"int_opaque_white", Sampler::Border::kIntOpaqueWhite},
};

inline constexpr Keyword<CompareOp> kCompareOps[] = {
    {"never", CompareOp::kNever},
    {"less", CompareOp::kLess},
    {"equal", CompareOp::kEqual},
    {"less_or_equal", CompareOp::kLessOrEqual},
    {"greater", CompareOp::kGreater},
    {"not_equal", CompareOp::kNotEqual},
    {"greater_or_equal", CompareOp::kGreaterOrEqual},
    {"always", CompareOp::kAlways},
};

inline constexpr Keyword<bool> kSwitches[] = {{"on", true}, {"off", false}};

inline constexpr Keyword<Draw::Topology> kTopologies[] = {
    {"TRIANGLE_LIST", Draw::Topology::kTriangleList},
    {"TRIANGLE_STRIP", Draw::Topology::kTriangleStrip},
    {"TRIANGLE_FAN", Draw::Topology::kTriangleFan},
};

inline constexpr Keyword<SubgroupControl::Required> kSizeLimits[] = {
    {"MIN", SubgroupControl::Required::kLeast},
    {"MAX", SubgroupControl::Required::kMost},
};

// The first that stands for the value.
template <typename T, size_t N>
constexpr std::string_view KeywordFor(T value, const Keyword<T> (&keywords)[N]) {
  for (const auto& [keyword, meaning] : keywords) {
    if (meaning == value) return keyword;
  }
  return "";
}

}  // namespace morph::amber

#endif  // EXECUTION_AMBER_KEYWORDS_H_
