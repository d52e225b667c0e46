#include "mutator/oracle.h"

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "campaign/oracles/oracles.h"
#include "campaign/sources/inputs.h"
#include "core/ir/validator.h"

namespace morph {
namespace {

// A compiler that has run already.
class GivenOutput final : public campaign::Stage {
 public:
  explicit GivenOutput(absl::Span<const uint32_t> words) : words_(words) {}

  std::string_view name() const override { return "the compiler"; }
  campaign::Product product() const override { return campaign::Product::kModule; }
  std::string Version() const override { return ""; }
  std::string PlainCommand(const campaign::PlainCall&) const override { return ""; }
  absl::StatusOr<campaign::StageOutput> Run(const campaign::StageInput&) override {
    if (words_.empty())
      return campaign::StageOutput{.failure = proto::INVALID_OUTPUT, .ending = "it is empty"};
    return campaign::StageOutput{.module = {words_.begin(), words_.end()}};
  }

 private:
  absl::Span<const uint32_t> words_;
};

}  // namespace

Compilation JudgeCompilation(absl::Span<const uint32_t> input, absl::Span<const uint32_t> output) {
  using enum Compilation::Verdict;
  const absl::StatusOr<Target> validator = InferTarget(input);
  if (!validator.ok()) {
    return {kNotJudged, "the input is invalid: " + std::string(validator.status().message())};
  }
  campaign::Test test = {{input.begin(), input.end()}, *validator};
  test.expectation = campaign::GenerateInputs(test.words, {});
  campaign::Target target(std::make_unique<GivenOutput>(output), {Freedoms::OfOptimizer()});
  const absl::StatusOr<campaign::Judgement> judgement = campaign::Judge(test, target, {});
  if (!judgement.ok()) return {kNotJudged, std::string(judgement.status().message())};
  for (const campaign::Symptom& symptom : judgement->symptoms) {
    return {symptom.standing != proto::CONFIRMED     ? kNotJudged
            : symptom.verdict == proto::WRONG_RESULT ? kWrongResult
                                                     : kInvalidOutput,
            symptom.details};
  }
  return {judgement->reach == campaign::Judgement::Reach::kJudged ? kCorrect : kNotJudged,
          judgement->shortfall};
}

}  // namespace morph
