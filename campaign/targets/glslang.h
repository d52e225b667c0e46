#ifndef CAMPAIGN_TARGETS_GLSLANG_H_
#define CAMPAIGN_TARGETS_GLSLANG_H_

#include "absl/status/statusor.h"
#include "campaign/targets/target.h"

namespace morph::campaign {

// The linked glslang. It compiles a .hlsl file as HLSL, and any other text as GLSL.
absl::StatusOr<Target> MakeGlslang();

}  // namespace morph::campaign

#endif  // CAMPAIGN_TARGETS_GLSLANG_H_
