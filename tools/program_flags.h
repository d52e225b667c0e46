// The flags that say how programs are generated, which `generate` and `campaign` share.

#ifndef TOOLS_PROGRAM_FLAGS_H_
#define TOOLS_PROGRAM_FLAGS_H_

#include <vector>

#include "proto/programs.pb.h"
#include "tools/command_line.h"

namespace morph {

std::vector<Flag> ProgramFlags(proto::ProgramSettings& settings);

}  // namespace morph

#endif  // TOOLS_PROGRAM_FLAGS_H_
