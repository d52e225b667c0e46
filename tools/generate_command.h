#ifndef TOOLS_GENERATE_COMMAND_H_
#define TOOLS_GENERATE_COMMAND_H_

#include <string>

#include "absl/types/span.h"
#include "tools/console.h"

namespace morph {

// Gives the exit code.
int GenerateCommand(absl::Span<const std::string> arguments, const Console& console);

}  // namespace morph

#endif  // TOOLS_GENERATE_COMMAND_H_
