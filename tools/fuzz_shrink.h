#ifndef TOOLS_FUZZ_SHRINK_H_
#define TOOLS_FUZZ_SHRINK_H_

#include "absl/status/status.h"
#include "tools/command_line.h"
#include "tools/fuzz_input.h"
#include "tools/fuzz_options.h"

namespace morph {

// fuzz --shrink. After Ctrl-C the status is Cancelled, and the best so far has been written.
absl::Status ShrinkFile(const FuzzCommand& command, FuzzInput& input, const Console& console);

}  // namespace morph

#endif  // TOOLS_FUZZ_SHRINK_H_
