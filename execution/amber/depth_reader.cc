// DEPTH, VIEWPORT and a pipeline's depth attachment.

#include <array>
#include <cstdint>
#include <string_view>

#include "execution/amber/keywords.h"
#include "execution/amber/reading.h"

namespace morph::amber {
namespace {

float FloatAfter(Tokens& tokens, std::string_view keyword) {
  tokens.Expect(keyword);
  return static_cast<float>(tokens.Number("a number"));
}

}  // namespace

void ReadDepthBlock(Tokens& tokens, DepthState& depth) {
  const uint32_t first_line = tokens.line();
  while (tokens.ContinuesBlock("DEPTH", first_line)) {
    if (tokens.Accept("TEST")) {
      depth.is_tested = tokens.OneOf<bool>("on or off", kSwitches);
    } else if (tokens.Accept("WRITE")) {
      depth.is_written = tokens.OneOf<bool>("on or off", kSwitches);
    } else if (tokens.Accept("CLAMP")) {
      depth.is_clamped = tokens.OneOf<bool>("on or off", kSwitches);
    } else if (tokens.Accept("COMPARE_OP")) {
      depth.compare = tokens.OneOf<CompareOp>("a comparison such as less", kCompareOps);
    } else if (tokens.Accept("BOUNDS")) {
      const float least = FloatAfter(tokens, "min");
      if (FloatAfter(tokens, "max") < 1 || least > 0) {
        tokens.Warn("BOUNDS does nothing, since Amber never turns that test on");
      }
    } else if (tokens.Accept("BIAS")) {
      depth.bias_constant = FloatAfter(tokens, "constant");
      depth.bias_clamp = FloatAfter(tokens, "clamp");
      depth.bias_slope = FloatAfter(tokens, "slope");
    } else {
      tokens.Expected("TEST, WRITE, CLAMP, COMPARE_OP, BOUNDS, BIAS or END");
    }
  }
}

void ReadViewport(Tokens& tokens, Pipeline& pipeline) {
  const long double left = tokens.Number("a number");
  if (tokens.Number("a number") != 0 || left != 0) {
    tokens.Unsupported("a VIEWPORT that is not the whole framebuffer");
  }
  pipeline.viewport = {FloatAfter(tokens, "SIZE"), static_cast<float>(tokens.Number("a height"))};
  DepthState& depth = pipeline.draw.depth;
  depth.min_depth = 0;
  depth.max_depth = 1;
  while (!tokens.AtLineEnd()) {
    if (tokens.Peek() == "MIN_DEPTH") {
      depth.min_depth = FloatAfter(tokens, "MIN_DEPTH");
    } else {
      depth.max_depth = FloatAfter(tokens, "MAX_DEPTH");
    }
  }
}

void FitDepth(Reading& reading, Pipeline& pipeline) {
  Draw& draw = pipeline.draw;
  const std::array whole = {static_cast<float>(draw.width), static_cast<float>(draw.height)};
  if (pipeline.viewport.value_or(whole) != whole) {
    reading.tokens.Unsupported("a VIEWPORT that is not the whole framebuffer");
  }
  if (!draw.depth.attachment) return;
  if (reading.requires_depth_clamp_zero_one) {
    draw.depth.excess = reading.requires_unrestricted_depths ? DepthState::Excess::kKeptInFloats
                                                             : DepthState::Excess::kClampedToUnit;
  } else if (reading.requires_unrestricted_depths) {
    reading.tokens.Unsupported("VK_EXT_depth_range_unrestricted without depthClampZeroOne");
  }
  Buffer& buffer = reading.script.buffers[*draw.depth.attachment];
  if (buffer.samples != 1) reading.tokens.Unsupported("a multisampled attachment");
  buffer.width = draw.width;
  buffer.height = draw.height;
  Resize(reading, buffer, uint64_t{draw.width} * draw.height);
}

}  // namespace morph::amber
