#ifndef CAMPAIGN_TARGETS_GLSLANG_H_
#define CAMPAIGN_TARGETS_GLSLANG_H_

#include <memory>

#include "absl/status/statusor.h"
#include "campaign/targets/stage.h"

namespace morph::campaign {

// The linked glslang. It compiles a .hlsl file as HLSL, and any other text as GLSL.
absl::StatusOr<std::unique_ptr<Stage>> MakeGlslang();

}  // namespace morph::campaign

#endif  // CAMPAIGN_TARGETS_GLSLANG_H_
