// A stage for tests, which runs in this process and does as it is told.

#ifndef CAMPAIGN_TARGETS_FAKE_STAGE_H_
#define CAMPAIGN_TARGETS_FAKE_STAGE_H_

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "campaign/targets/target.h"

namespace morph::campaign {

using Behaviour = std::function<StageOutput(const StageInput&)>;

class FakeStage final : public Stage {
 public:
  FakeStage(Product product, Behaviour behaviour, std::string_view name = "fake")
      : product_(product), behaviour_(std::move(behaviour)), name_(name) {}

  std::string_view name() const override { return name_; }
  Product product() const override { return product_; }
  std::string Version() const override { return "1"; }
  absl::StatusOr<StageOutput> Run(const StageInput& input) override { return behaviour_(input); }
  std::string PlainCommand(const PlainCall& call) const override { return "fake " + call.in; }
  bool takes(Product) const override { return true; }

 private:
  Product product_;
  Behaviour behaviour_;
  std::string_view name_;
};

inline Target FakeTarget(Product product, Behaviour behaviour) {
  return {std::make_unique<FakeStage>(product, std::move(behaviour)), {}};
}

// As a correct compiler may.
inline StageOutput Copy(const StageInput& input) {
  return {.module = {input.words.begin(), input.words.end()}};
}

inline StageOutput Crash(std::string printed = "") {
  return {.failure = proto::CRASH, .ending = "died", .printed = std::move(printed)};
}

}  // namespace morph::campaign

#endif  // CAMPAIGN_TARGETS_FAKE_STAGE_H_
