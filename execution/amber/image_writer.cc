#include "execution/amber/image_writer.h"

#include <string>
#include <string_view>
#include <variant>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "execution/amber/keywords.h"

namespace morph::amber {
namespace {

// Amber wants a point, and nine digits give back the same float.
std::string FloatText(float value) { return absl::StrFormat("%#.9g", value); }

}  // namespace

absl::Status CheckWritable(const Resource& image, const ImageShape& shape) {
  if (shape.is_arrayed || shape.dim == spv::Dim::Cube) {
    return absl::UnimplementedError("writing a cube or an arrayed image, which Amber lacks");
  }
  if (shape.dim == spv::Dim::SubpassData) {
    return absl::UnimplementedError("writing an input attachment, which Amber lacks");
  }
  if (shape.is_multisampled || image.levels != 1) {
    return absl::UnimplementedError("writing mip levels or samples, which Amber cannot fill");
  }
  return absl::OkStatus();
}

// An image has one level, so the range of levels does not matter.
std::string SamplerSettings(const Sampler& sampler) {
  const std::string_view filter = KeywordFor(sampler.filter, kFilters);
  std::string settings =
      absl::StrCat(" MAG_FILTER ", filter, " MIN_FILTER ", filter, " ADDRESS_MODE_U ",
                   KeywordFor(sampler.address_u, kAddressModes), " ADDRESS_MODE_V ",
                   KeywordFor(sampler.address_v, kAddressModes), " ADDRESS_MODE_W ",
                   KeywordFor(sampler.address_w, kAddressModes),
                   sampler.normalized_coordinates ? "" : " UNNORMALIZED_COORDS");
  if (sampler.border != Sampler().border) {
    absl::StrAppend(&settings, " BORDER_COLOR ", KeywordFor(sampler.border, kBorders));
  }
  if (sampler.compare) {
    absl::StrAppend(&settings, " COMPARE on COMPARE_OP ",
                    KeywordFor(*sampler.compare, kCompareOps));
  }
  return settings;
}

absl::StatusOr<std::string> DepthLines(const Draw& draw, std::string_view attachment) {
  const DepthState& depth = draw.depth;
  if (depth == DepthState()) return "";
  if (depth.excess != DepthState::Excess::kUndefined) {
    return absl::UnimplementedError("writing a draw that needs depthClampZeroOne");
  }
  std::string lines =
      absl::StrCat("  DEPTH\n    TEST ", KeywordFor(depth.is_tested, kSwitches), "\n    WRITE ",
                   KeywordFor(depth.is_written, kSwitches), "\n    CLAMP ",
                   KeywordFor(depth.is_clamped, kSwitches), "\n    COMPARE_OP ",
                   KeywordFor(depth.compare, kCompareOps), "\n");
  if (depth.bias_constant != 0 || depth.bias_slope != 0) {
    absl::StrAppend(&lines, "    BIAS constant ", FloatText(depth.bias_constant), " clamp ",
                    FloatText(depth.bias_clamp), " slope ", FloatText(depth.bias_slope), "\n");
  }
  lines += "  END\n";
  if (depth.min_depth != 0 || depth.max_depth != 1) {
    absl::StrAppend(&lines, "  VIEWPORT 0.0 0.0 SIZE ", draw.width, ".0 ", draw.height,
                    ".0 MIN_DEPTH ", FloatText(depth.min_depth), " MAX_DEPTH ",
                    FloatText(depth.max_depth), "\n");
  }
  if (depth.attachment)
    absl::StrAppend(&lines, "  BIND BUFFER ", attachment, " AS depth_stencil\n");
  return lines;
}

std::string DepthRequirements(const TestCase& test_case) {
  const Draw* draw = std::get_if<Draw>(&test_case.work);
  if (draw == nullptr) return "";
  return absl::StrCat(draw->depth.is_clamped ? "DEVICE_FEATURE depthClamp\n" : "",
                      draw->depth.bias_clamp != 0 ? "DEVICE_FEATURE depthBiasClamp\n" : "");
}

}  // namespace morph::amber
