#ifndef TOOLS_FUZZ_DRIVER_H_
#define TOOLS_FUZZ_DRIVER_H_

#include <ostream>
#include <string>

#include "absl/types/span.h"

namespace morph {

struct Console {
  std::ostream& out;
  std::ostream& err;
  // Whether `err` is a terminal, on which a progress bar can be redrawn.
  bool is_interactive = false;
};

// All of //tools:fuzz. Returns its exit code.
int RunFuzzTool(absl::Span<const std::string> arguments, const Console& console);

}  // namespace morph

#endif  // TOOLS_FUZZ_DRIVER_H_
