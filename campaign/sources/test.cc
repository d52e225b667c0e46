#include "campaign/sources/test.h"

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

namespace morph::campaign {

const std::vector<Outcome>& Reference::Expected(const Freedoms& freedoms) const {
  const std::scoped_lock lock(mutex_);
  for (const auto& [known, outcomes] : expected_) {
    if (known == freedoms) return outcomes;
  }
  std::vector<Outcome>& outcomes = expected_.emplace_back(freedoms, std::vector<Outcome>()).second;
  outcomes.reserve(inputs_.size());
  for (const TestCase& input : inputs_) {
    outcomes.push_back(Interpreter({.max_steps = max_steps_ /*MERGE*/}).Run(input));
  }
  return outcomes;
}

Outcome Reference::Interpret(const TestCase& test_case, size_t input,
                             const Freedoms& freedoms) const {
  constexpr uint64_t kMostSlowdown = 50;
  const uint64_t max_steps = kMostSlowdown * Expected(freedoms)[input].steps + max_steps_;
  return Interpreter({.max_steps = max_steps /*MERGE*/}).Run(test_case);
}

Test TestOf(TestCase test_case, const ValidatorOptions& validator, uint64_t max_steps) {
  Words words = test_case.shaders.back().words;
  return {std::move(words), validator,
          std::make_shared<Reference>(std::vector{std::move(test_case)}, max_steps)};
}

Test TestOf(Words words, const ValidatorOptions& validator) {
  return {std::move(words), validator, std::make_shared<Reference>("it has no inputs")};
}

Test WithOwnReference(const Test& test, Words words) {
  std::vector<TestCase> inputs = test.reference->inputs();
  for (TestCase& input : inputs) input.shaders.back().words = words;
  return {std::move(words), test.validator,
          std::make_shared<Reference>(std::move(inputs), test.reference->max_steps())};
}

}  // namespace morph::campaign
