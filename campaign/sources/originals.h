// The user's shaders, each of which is a test as it is.

#ifndef CAMPAIGN_SOURCES_ORIGINALS_H_
#define CAMPAIGN_SOURCES_ORIGINALS_H_

#include <cstdint>
#include <memory>
#include <mutex>
#include <ostream>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "campaign/sources/test.h"
#include "proto/campaign.pb.h"
#include "proto/facts.pb.h"
#include "proto/sources.pb.h"

namespace morph::campaign {

// The flags, with the strictest environment that the module is valid for if they name none.
absl::StatusOr<ValidatorOptions> ValidatorFor(const Words& words,
                                              const proto::ValidatorFlags& flags);

// Threads may share one.
class Original {
 public:
  // Facts that do not fit are dropped. Without inputs, some are generated when first needed.
  static absl::StatusOr<std::unique_ptr<Original>> Create(const std::string& name, Words words,
                                                          const proto::ValidatorFlags& flags = {},
                                                          const proto::FactSequence& facts = {},
                                                          std::vector<TestCase> inputs = {});

  const Origin& origin() const { return *origin_; }
  void set_name(const std::string& name) { origin_->name = name; }
  Test AsTest() const;

  // Of whatever else than the module decides its variants and their inputs.
  uint32_t inputs_checksum = 0;

 private:
  Original() = default;

  std::shared_ptr<Origin> origin_;
  mutable std::once_flag has_expectation_;
  mutable std::shared_ptr<const Expectation> expectation_;
};

using Originals = std::vector<std::unique_ptr<Original>>;

// The modules, GLSL and HLSL sources and AmberScripts at or under each path, but for campaigns'
// findings; with no paths, the bundled examples. A file that was named must be good. Each one in a
// folder that is skipped gets a warning.
absl::StatusOr<Originals> LoadOriginals(absl::Span<const std::string> paths,
                                        const proto::ValidatorFlags& flags, std::ostream& warnings,
                                        const proto::SourceSettings& settings = {});

}  // namespace morph::campaign

#endif  // CAMPAIGN_SOURCES_ORIGINALS_H_
