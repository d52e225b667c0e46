#ifndef TOOLS_RUN_COMMAND_H_
#define TOOLS_RUN_COMMAND_H_

#include <ostream>
#include <string>

#include "absl/types/span.h"

namespace morph {

// All that spirv-morph-run does. Gives its exit code.
int RunCommand(absl::Span<const std::string> arguments, std::ostream& out, std::ostream& err);

}  // namespace morph

#endif  // TOOLS_RUN_COMMAND_H_
