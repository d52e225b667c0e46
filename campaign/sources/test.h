// What a source gives: a module, its inputs and what is expected of it.

#ifndef CAMPAIGN_SOURCES_TEST_H_
#define CAMPAIGN_SOURCES_TEST_H_

#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "core/context.h"
#include "core/engine/pass.h"
#include "core/engine/recording.h"
#include "core/ir/validator.h"
#include "execution/interpreter/interpreter.h"
#include "execution/outcome.h"
#include "execution/test_case.h"
#include "proto/facts.pb.h"

namespace morph::campaign {

struct Freedoms {  // MERGE
  static Freedoms OfOptimizer() { return {}; }
  bool operator==(const Freedoms&) const = default;
};
using Words = std::vector<uint32_t>;
// Within this namespace, a Target is what --target names.
using ValidatorOptions = ::morph::Target;

// Inputs, and what the interpreter makes of the module that they hold. Threads may share one.
class Reference {
 public:
  static constexpr uint64_t kMostSteps = 20'000'000;

  explicit Reference(std::vector<TestCase> inputs, uint64_t max_steps = kMostSteps)
      : inputs_(std::move(inputs)), max_steps_(max_steps) {}
  explicit Reference(std::string why_no_inputs) : why_no_inputs_(std::move(why_no_inputs)) {}

  const std::vector<TestCase>& inputs() const { return inputs_; }
  uint64_t max_steps() const { return max_steps_; }
  const std::string& why_no_inputs() const { return why_no_inputs_; }

  // One for each input. They are worked out when first asked for.
  const std::vector<Outcome>& Expected(const Freedoms& freedoms) const;
  // Runs a case that holds another module, which may be slower on that input but not without end.
  Outcome Interpret(const TestCase& test_case, size_t input, const Freedoms& freedoms) const;

 private:
  std::vector<TestCase> inputs_;
  std::string why_no_inputs_;
  uint64_t max_steps_ = kMostSteps;
  mutable std::mutex mutex_;
  mutable std::deque<std::pair<Freedoms, std::vector<Outcome>>> expected_;
};

// The module that a test's steps start from.
struct Origin {
  std::string name;
  Words words;
  // Those that fit it. The context has them too.
  proto::FactSequence facts;
  Context context;
};

struct Test {
  Words words;
  ValidatorOptions validator;
  std::shared_ptr<const Reference> reference;
  // It is meant to compute something else than the reference's module, so the interpreter's run of
  // this very module is what is expected.
  bool is_mutant = false;

  // How it was made, for reduction to undo. A module as it was given has no steps, and a reduced
  // one has no origin either.
  std::shared_ptr<const Origin> origin = {};
  uint64_t seed = 0;
  Recording steps = Recording();
  // The one that took each step.
  std::vector<const Pass*> passes = {};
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
