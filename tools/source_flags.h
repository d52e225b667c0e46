// The flags that say how GLSL and HLSL sources are compiled, which most programs share.

#ifndef TOOLS_SOURCE_FLAGS_H_
#define TOOLS_SOURCE_FLAGS_H_

#include <vector>

#include "proto/sources.pb.h"
#include "tools/command_line.h"

namespace morph {

// -I, -D, --shader-stage and --entry-point. The folders are stored as they are typed.
std::vector<Flag> SourceFlags(proto::SourceSettings& settings);

}  // namespace morph

#endif  // TOOLS_SOURCE_FLAGS_H_
