#ifndef CORE_IO_DONOR_FILES_H_
#define CORE_IO_DONOR_FILES_H_

#include <filesystem>
#include <ostream>
#include <vector>

#include "absl/status/statusor.h"
#include "core/ir/module.h"
#include "core/ir/validator.h"
#include "proto/sources.pb.h"

namespace morph {

struct DonorFiles {
  std::vector<Module> modules;
  // The list and all that it names or includes, readable or not, so that none is overwritten.
  std::vector<std::filesystem::path> paths;
  // The file of each module.
  std::vector<std::filesystem::path> module_paths;
};

// `source` is a file with a path on each line, relative to the current folder; or one binary module
// or GLSL or HLSL source; or a folder, whose modules and then sources count, in order of name. A
// file that is skipped, as when it is not valid under the options in any environment, gets a
// warning. Only a `source` that cannot be read is an error.
absl::StatusOr<DonorFiles> ReadDonors(const std::filesystem::path& source, Target options,
                                      std::ostream& warnings,
                                      const proto::SourceSettings& settings = {});

}  // namespace morph

#endif  // CORE_IO_DONOR_FILES_H_
