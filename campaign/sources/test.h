// What a source gives: a module, its inputs and what is expected of it.

#ifndef CAMPAIGN_SOURCES_TEST_H_
#define CAMPAIGN_SOURCES_TEST_H_

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/context.h"
#include "core/engine/pass.h"
#include "core/engine/recording.h"
#include "core/ir/validator.h"
#include "execution/reference.h"
#include "execution/test_case.h"
#include "generator/program.h"
#include "proto/facts.pb.h"

namespace morph::campaign {

using Words = std::vector<uint32_t>;
// Within this namespace, a Target is what --target names.
using ValidatorOptions = ::morph::Target;

// A test's inputs, and what the interpreter makes of the module that they hold. That depends on the
// target, so it is worked out when first asked for. Threads may share one.
class Expectation {
 public:
  explicit Expectation(std::vector<TestCase> inputs, uint64_t max_steps = Reference::kMostSteps)
      : inputs_(std::move(inputs)), max_steps_(max_steps) {}
  explicit Expectation(std::string why_no_inputs) : why_no_inputs_(std::move(why_no_inputs)) {}

  const std::vector<TestCase>& inputs() const { return inputs_; }
  const std::string& why_no_inputs() const { return why_no_inputs_; }
  uint64_t max_steps() const { return max_steps_; }

  const Reference& On(size_t input, const Freedoms& freedoms) const;
  // Empty unless the module finishes on that input, and changes nothing that is certain.
  const std::string& WhyNothingIsCertain(size_t input, const Freedoms& freedoms) const;

 private:
  using Key = std::pair<size_t, Freedoms>;

  std::vector<TestCase> inputs_;
  std::string why_no_inputs_;
  uint64_t max_steps_ = Reference::kMostSteps;
  mutable std::mutex mutex_;
  mutable std::map<Key, Reference> references_;
  mutable std::map<Key, std::string> uncertainties_;
};

// The name of every program's origin.
inline constexpr char kGeneratedProgram[] = "a generated program";

// The module that a test's steps start from.
struct Origin {
  std::string name;
  Words words;
  // Those that fit it. The context has them too.
  proto::FactSequence facts;
  Context context;
};

struct Test {
  Words words = {};
  ValidatorOptions validator;
  std::shared_ptr<const Expectation> expectation = {};
  // It is meant to compute something else than its inputs' module, so the interpreter's run of
  // this very module is what is expected.
  bool is_mutant = false;

  // How it was made, for reduction to undo. A module as it was given has no steps, and a reduced
  // one has no origin either.
  std::shared_ptr<const Origin> origin = {};
  uint64_t seed = 0;
  Recording steps = Recording();
  // The one that took each step.
  std::vector<const Pass*> passes = {};
  // For a generated program: which of its probes this has, and which row of inputs if not all.
  std::shared_ptr<const generator::Program> program = {};
  generator::Selection probes = {};
  std::optional<uint32_t> row = {};
};

// A module that is its own reference.
Test TestOf(TestCase test_case, const ValidatorOptions& validator,
            uint64_t max_steps = Reference::kMostSteps);
// One that is only to be compiled.
Test TestOf(Words words, const ValidatorOptions& validator);
// Another module on the same inputs.
Test WithOwnReference(const Test& test, Words words);

}  // namespace morph::campaign

#endif  // CAMPAIGN_SOURCES_TEST_H_
