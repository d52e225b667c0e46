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

// What a stage passes on.
enum class Product { kNothing, kModule, kOutcomes };

struct StageInput {
  // The test's module, or what the stage before made of it.
  absl::Span<const uint32_t> words;
  // For a stage that runs it. Their own last shader does not count.
  absl::Span<const TestCase> inputs = {};
  ValidatorOptions validator = {};
  // Only the first stage gets any.
  Flags flags = {};
  Limits limits = {};
};

struct StageOutput {
  bool went_well() const { return !failure && !is_unsupported; }

  // It lacks something, or we do, which is no fault.
  bool is_unsupported = false;
  std::optional<proto::Failure> failure = {};
  bool lost_device = false;
  // Why it did not go well, in a line.
  std::string ending = {};
  std::string printed = {};

  // Its product. A driver that fails has the outcomes of the inputs before that one.
  Words module = {};
  std::vector<Outcome> outcomes = {};
};

class Stage {
 public:
  virtual ~Stage() = default;

  // It goes into findings' keys, so it is the same for every build of a compiler.
  virtual std::string_view name() const = 0;
  virtual Product product() const = 0;
  virtual std::string Version() const = 0;
  // An error is ours or the machine's, and says nothing of the compiler.
  virtual absl::StatusOr<StageOutput> Run(const StageInput& input) = 0;
  // What a maintainer types in a finding's folder to give it STEM.spv, which `script` runs.
  virtual std::string PlainCommand(std::string_view stem, std::string_view script,
                                   const Flags& flags, const ValidatorOptions& validator) const = 0;

  virtual Flags UsualFlags() const { return {}; }
  virtual Flags FlagsFor(const Test& /*test*/) const { return UsualFlags(); }
  // The same passes, one to a flag.
  virtual Flags Spelled(const Flags& flags) const { return flags; }
};

// As spirv-val and spirv-opt take them, each after a space.
std::string ValidatorArguments(const ValidatorOptions& validator);

}  // namespace morph::campaign

#endif  // CAMPAIGN_TARGETS_STAGE_H_
