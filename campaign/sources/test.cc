#include "campaign/sources/test.h"

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "execution/interpreter/interpreter.h"
#include "execution/summary.h"

namespace morph::campaign {

const Reference& Expectation::On(size_t input, const Freedoms& freedoms) const {
  const std::scoped_lock lock(mutex_);
  return references_.try_emplace({input, freedoms}, inputs_[input], freedoms, max_steps_)
      .first->second;
}

const std::string& Expectation::WhyNothingIsCertain(size_t input, const Freedoms& freedoms) const {
  const Reference& reference = On(input, freedoms);
  const std::scoped_lock lock(mutex_);
  const auto [why, is_new] = uncertainties_.try_emplace({input, freedoms});
  if (!is_new || !reference.is_defined()) return why->second;
  const OutputCounts counts = CountOutputs(inputs_[input], reference.outcome());
  if (counts.words == 0) return why->second = "it changes no output on its inputs";
  if (counts.fragile + counts.undefined < counts.words) return why->second;
  const Outcome explained =
      Interpreter({.max_steps = max_steps_, .freedoms = freedoms, .explains = true})
          .Run(inputs_[input]);
  why->second = "nothing that it changes is certain";
  if (explained.kind == Outcome::Kind::kFinished) {
    absl::StrAppend(&why->second, ": ",
                    absl::StripAsciiWhitespace(DescribeCauses(inputs_[input], explained)));
  }
  return why->second;
}

Test TestOf(TestCase test_case, const ValidatorOptions& validator, uint64_t max_steps) {
  Words words = test_case.shaders.back().words;
  return {std::move(words), validator,
          std::make_shared<Expectation>(std::vector{std::move(test_case)}, max_steps)};
}

Test TestOf(Words words, const ValidatorOptions& validator) {
  return {std::move(words), validator, std::make_shared<Expectation>("it has no inputs")};
}

Test WithOwnReference(const Test& test, Words words) {
  std::vector<TestCase> inputs = test.expectation->inputs();
  for (TestCase& input : inputs) input.shaders.back().words = words;
  return {std::move(words), test.validator,
          std::make_shared<Expectation>(std::move(inputs), test.expectation->max_steps())};
}

}  // namespace morph::campaign
