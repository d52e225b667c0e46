#ifndef TOOLS_FUZZ_DRIVER_H_
#define TOOLS_FUZZ_DRIVER_H_

#include <string>

#include "absl/types/span.h"
#include "tools/command_line.h"

namespace morph {

// All of //tools:fuzz. Returns its exit code.
int RunFuzzTool(absl::Span<const std::string> arguments, const Console& console);

}  // namespace morph

#endif  // TOOLS_FUZZ_DRIVER_H_
