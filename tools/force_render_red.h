#ifndef TOOLS_FORCE_RENDER_RED_H_
#define TOOLS_FORCE_RENDER_RED_H_

#include "absl/status/status.h"
#include "core/context.h"

namespace morph {

// Makes a fragment shader write red, and keeps its old code behind a condition that is false. So a
// shader that crashes a compiler becomes a test with a known picture. If a uniform's value is
// known, the condition tests that, and a compiler cannot remove the code.
absl::Status ForceRenderRed(Context& context);

}  // namespace morph

#endif  // TOOLS_FORCE_RENDER_RED_H_
