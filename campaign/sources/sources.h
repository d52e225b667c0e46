// Shares the tests' numbers out among the campaign's sources, which take turns.

#ifndef CAMPAIGN_SOURCES_SOURCES_H_
#define CAMPAIGN_SOURCES_SOURCES_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "campaign/sources/originals.h"
#include "campaign/sources/variants.h"
#include "proto/campaign.pb.h"

namespace morph::campaign {

bool HasSource(const proto::Summary& settings, proto::Source source);
// Whether it makes variants or mutants.
bool NeedsOriginals(const proto::Summary& settings);

// What the sources must know to make tests for one target.
struct SourceOptions {
  // Null if the target has no limits.
  std::shared_ptr<const ProfileChecker> profile = {};
  // Equal for two targets with the same limits.
  std::string limits = {};
  generator::ProgramOptions programs = {};
};

// Threads may share one.
class Sources {
 public:
  Sources(const Originals& originals, absl::Span<const Module> donors,
          const proto::Summary& settings);

  const Originals& originals() const { return variants_.originals(); }
  size_t size() const { return sources_.size(); }
  bool has_programs() const;
  bool IsProgram(uint64_t number) const { return SourceOf(number) == proto::PROGRAMS; }
  // An index into the originals. There must be some, and it must not be a program.
  size_t OriginalOf(uint64_t number) const { return variants_.OriginalOf(number); }
  // It takes a while, so keep the result. It fails if no program can keep to the limits.
  absl::StatusOr<SourceOptions> OptionsFor(const Freedoms& freedoms,
                                           absl::Span<const proto::Profile> limits) const;
  // A variant keeps to the limits if its original does.
  absl::StatusOr<Test> Make(uint64_t number, const SourceOptions& options) const;
  // For a target with no limits.
  absl::StatusOr<Test> Make(uint64_t number, const Freedoms& freedoms) const;

 private:
  proto::Source SourceOf(uint64_t number) const;

  std::vector<int> sources_;
  uint64_t seed_;
  proto::ProgramSettings programs_;
  std::vector<std::string> passes_;
  Variants variants_, mutants_;
};

}  // namespace morph::campaign

#endif  // CAMPAIGN_SOURCES_SOURCES_H_
