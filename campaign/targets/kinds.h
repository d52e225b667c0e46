// Each kind of compiler is made from what follows the colon in its name.

#ifndef CAMPAIGN_TARGETS_KINDS_H_
#define CAMPAIGN_TARGETS_KINDS_H_

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "campaign/targets/compiler.h"
#include "execution/process/scratch_folder.h"

namespace morph::campaign {

// The files through which a program is given a module, and may give one back.
class Exchange {
 public:
  explicit Exchange(std::unique_ptr<ScratchFolder> folder) : folder_(std::move(folder)) {}

  std::string in() const { return folder_->path() / "in.spv"; }
  std::string out() const { return folder_->path() / "out.spv"; }
  absl::StatusOr<Response> Run(const Launch& launch, const Request& request, bool emits) const;

 private:
  std::unique_ptr<ScratchFolder> folder_;
};

absl::StatusOr<std::unique_ptr<Compiler>> MakeOptimizer(std::string_view flags, Exchange exchange);
absl::StatusOr<std::unique_ptr<Compiler>> MakeCommand(std::string_view line,
                                                      const std::filesystem::path& directory,
                                                      Exchange exchange);
absl::StatusOr<std::unique_ptr<Compiler>> MakeDriver(const std::filesystem::path& icd_file);

}  // namespace morph::campaign

#endif  // CAMPAIGN_TARGETS_KINDS_H_
