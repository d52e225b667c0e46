// The --reduce mode of //tools:fuzz, which takes spirv-reduce's command line.

#ifndef TOOLS_FUZZ_REDUCE_H_
#define TOOLS_FUZZ_REDUCE_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "tools/command_line.h"
#include "tools/fuzz_input.h"
#include "tools/fuzz_options.h"

namespace morph {

inline constexpr std::string_view kReduceUsage =
    R"(Makes a SPIR-V module smaller while a test stays interesting.

  spirv-morph-reduce in.spv -o out.spv -- TEST [ARGS...]
  spirv-morph --reduce in.spv -o out.spv -- TEST [ARGS...]

The input is a binary, assembly text, or GLSL or HLSL such as in.comp or in.hlsl. TEST gets a
candidate's path as its last argument, and exits with 0 if it is interesting. Every candidate is
valid SPIR-V. Exits with 2 on bad input or usage.

)";

// Whether --reduce is among the flags.
bool AsksToReduce(absl::Span<const std::string> arguments);

// This mode's own flags, and those of `fuzz_flags` that it shares.
std::vector<Flag> ReduceFlags(FuzzCommand& command, absl::Span<const Flag> fuzz_flags);

absl::Status ReduceFile(const FuzzCommand& command, const FuzzInput& input, const Console& console);

}  // namespace morph

#endif  // TOOLS_FUZZ_REDUCE_H_
