// A stage that runs a program, as `cmd:` and the built-in translators do.

#ifndef CAMPAIGN_TARGETS_COMMAND_H_
#define CAMPAIGN_TARGETS_COMMAND_H_

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "campaign/targets/exchange.h"
#include "campaign/targets/stage.h"
#include "proto/campaign.pb.h"

namespace morph::campaign {

class Command : public Stage {
 public:
  // `line` has {in}, and may have {stage}, and {out} or {out.EXTENSION}.
  static absl::StatusOr<Command> Create(std::string_view line,
                                        const proto::CampaignTarget& settings);

  // Empty if there is none.
  std::filesystem::path FindProgram() const;

  std::string_view name() const override { return "cmd"; }
  std::string label() const override;
  bool takes(Product) const override { return true; }
  Product product() const override;
  std::string extension() const override { return extension_.value_or(""); }
  std::string Version() const override;
  absl::StatusOr<StageOutput> Run(const StageInput& input) override;
  std::string PlainCommand(const PlainCall& call) const override;

 private:
  explicit Command(Exchange exchange) : exchange_(std::move(exchange)) {}

  // As typed, but with {out} for {out.EXTENSION}.
  std::string line_;
  std::vector<std::string> words_;
  // Nothing if it has no {out}.
  std::optional<std::string> extension_;
  std::filesystem::path directory_;
  int skip_exit_code_ = 0;
  Exchange exchange_;
};

}  // namespace morph::campaign

#endif  // CAMPAIGN_TARGETS_COMMAND_H_
