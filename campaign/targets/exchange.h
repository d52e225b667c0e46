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

// The files through which a program is given a module or a text, and may give one back.
class Exchange {
 public:
  static absl::StatusOr<Exchange> Create();

  using Program =
      absl::FunctionRef<absl::StatusOr<Finished>(const std::string& in, const std::string& out)>;
  absl::StatusOr<StageOutput> Run(Program run, const StageInput& input, const Stage& stage) const;

 private:
  explicit Exchange(std::unique_ptr<ScratchFolder> folder) : folder_(std::move(folder)) {}

  std::unique_ptr<ScratchFolder> folder_;
};

// A refusal that turns out to be a limitation that the program states, in its last line.
StageOutput AsUnsupported(StageOutput refusal);

}  // namespace morph::campaign

#endif  // CAMPAIGN_TARGETS_EXCHANGE_H_
