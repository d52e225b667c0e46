// What --target names: an optimiser, a driver or any other program.

#ifndef CAMPAIGN_TARGETS_COMPILER_H_
#define CAMPAIGN_TARGETS_COMPILER_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "execution/outcome.h"
#include "execution/process/child.h"
#include "execution/test_case.h"
#include "proto/campaign.pb.h"
#include "spirv-tools/libspirv.h"

namespace morph::campaign {

// An optimiser's passes. Other compilers have none.
using Flags = std::vector<std::string>;

struct Request {
  absl::Span<const uint32_t> words;
  spv_target_env env;
  // For a driver. It holds the same module.
  const TestCase* test_case;
  const Flags& flags;
  Limits limits;
};

struct Response {
  // It says that it lacks something, which is no fault.
  bool is_unsupported = false;
  std::optional<proto::Failure> failure = {};
  // How it failed, in a line.
  std::string ending = {};
  std::string output = {};
  // What it gave, unless it failed.
  std::vector<uint32_t> emitted = {};
  Outcome outcome = {};
};

// Use one for each thread.
class Compiler {
 public:
  enum class Product { kNothing, kModule, kResult };

  static absl::StatusOr<std::unique_ptr<Compiler>> Create(const proto::CampaignTarget& target);
  virtual ~Compiler() = default;

  virtual Product product() const = 0;
  virtual std::string Version() = 0;
  // An error is ours or the machine's, and says nothing of the compiler.
  virtual absl::StatusOr<Response> Run(const Request& request) = 0;
  // What a maintainer types in a finding's folder to give it variant.spv.
  virtual std::string PlainCommand(const Flags& flags, spv_target_env env) const = 0;

  virtual Flags UsualFlags() const { return {}; }
  virtual Flags FlagsFor(uint64_t /*seed*/) const { return UsualFlags(); }
  // The same passes, one to a flag.
  virtual Flags Spelled(const Flags& flags) const { return flags; }
};

}  // namespace morph::campaign

#endif  // CAMPAIGN_TARGETS_COMPILER_H_
