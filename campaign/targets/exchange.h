#ifndef CAMPAIGN_TARGETS_EXCHANGE_H_
#define CAMPAIGN_TARGETS_EXCHANGE_H_

#include <memory>
#include <string>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "campaign/targets/stage.h"
#include "execution/process/scratch_folder.h"

namespace morph::campaign {

// The files through which a program is given a module, and may give one back.
class Exchange {
 public:
  static absl::StatusOr<Exchange> Create();

  std::string in() const { return folder_->path() / "in.spv"; }
  std::string out() const { return folder_->path() / "out.spv"; }
  absl::StatusOr<StageOutput> Run(absl::FunctionRef<absl::StatusOr<Finished>()> run,
                                  const StageInput& input, Product product) const;

 private:
  explicit Exchange(std::unique_ptr<ScratchFolder> folder) : folder_(std::move(folder)) {}

  std::unique_ptr<ScratchFolder> folder_;
};

}  // namespace morph::campaign

#endif  // CAMPAIGN_TARGETS_EXCHANGE_H_
