// One link of a target's pipeline: a command, the linked optimiser or a driver.

#ifndef CAMPAIGN_TARGETS_STAGE_H_
#define CAMPAIGN_TARGETS_STAGE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "campaign/sources/test.h"
#include "execution/outcome.h"
#include "execution/process/child.h"
#include "execution/test_case.h"
#include "proto/campaign.pb.h"

namespace morph::campaign {

// An optimiser's passes.
using Flags = std::vector<std::string>;

// What a stage passes on. A driver that only compiles makes pipelines, which nothing can look at.
enum class Product { kNothing, kText, kModule, kPipelines, kOutcomes };

// A file that is not SPIR-V, such as a translator's GLSL.
struct Text {
  // Without the dot.
  std::string extension;
  std::string bytes;
};

struct StageInput {
  // The test's module, or the last that a stage made of it.
  absl::Span<const uint32_t> words;
  // For a stage that runs it. Their own last shader does not count.
  absl::Span<const TestCase> inputs = {};
  ValidatorOptions validator = {};
  // Every stage but the first gets its usual ones.
  Flags flags = {};
  Limits limits = {};
  // What the stage before made, if that is no module.
  const Text* text = nullptr;
};

struct StageOutput {
  bool went_well() const { return !failure && !is_unsupported; }

  // It lacks something, or we do, which is no fault.
  bool is_unsupported = false;
  std::optional<proto::Failure> failure = {};
  bool lost_device = false;
  // Of a driver: it compiled what it could not run, or it failed on an entry point that no input is
  // for.
  bool only_compiled = false;
  // Why it did not go well, in a line.
  std::string ending = {};
  std::string printed = {};

  // Its product. A driver that fails has the outcomes of the inputs before that one.
  Words module = {};
  std::optional<Text> text = {};
  std::vector<Outcome> outcomes = {};
};

// One run of a stage, as a maintainer would type it.
struct PlainCall {
  // The names of its files.
  std::string in;
  std::string out = {};
  // An AmberScript that runs `in`.
  std::string script = {};
  // The pipeline's input.
  absl::Span<const uint32_t> words = {};
  Flags flags = {};
  ValidatorOptions validator = {};
};

class Stage {
 public:
  virtual ~Stage() = default;

  // It goes into findings' keys, so it is the same for every build of a compiler.
  virtual std::string_view name() const = 0;
  // What people call it.
  virtual std::string label() const { return std::string(name()); }
  virtual bool takes(Product earlier) const { return earlier == Product::kModule; }
  virtual Product product() const = 0;
  // Of the file that it writes.
  virtual std::string extension() const { return "spv"; }
  virtual std::string Version() const = 0;
  // An error is ours or the machine's, and says nothing of the compiler.
  virtual absl::StatusOr<StageOutput> Run(const StageInput& input) = 0;
  // A line for the shell, which needs none of our programs.
  virtual std::string PlainCommand(const PlainCall& call) const = 0;

  virtual Flags UsualFlags() const { return {}; }
  virtual Flags FlagsFor(const Test& /*test*/) const { return UsualFlags(); }
  // The same passes, one to a flag.
  virtual Flags Spelled(const Flags& flags) const { return flags; }

  // It only helps to test the other stages, so its failures are not held against the target.
  bool is_helper = false;
};

// As spirv-val and spirv-opt take them, each after a space.
std::string ValidatorArguments(const ValidatorOptions& validator);

}  // namespace morph::campaign

#endif  // CAMPAIGN_TARGETS_STAGE_H_
