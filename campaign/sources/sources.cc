#include "campaign/sources/sources.h"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "campaign/sources/programs.h"
#include "core/io/status_macros.h"
#include "core/profile/checker.h"
#include "generator/settings.h"

namespace morph::campaign {
namespace {

FuzzOptions FuzzOptionsOf(const proto::Summary& settings, absl::Span<const Module> donors,
                          bool mutate) {
  const proto::FuzzSettings& given = settings.fuzz_settings();
  FuzzOptions options = {.seed = settings.seed(),
                         .donors = donors,
                         .keep_within_wgsl = given.keeps_within_wgsl(),
                         .mutate = mutate};
  if (given.has_max_transformations()) options.max_steps = given.max_transformations();
  for (const std::string& name : given.passes()) options.passes.push_back(Pass::Named(name));
  return options;
}

}  // namespace

bool HasSource(const proto::Summary& settings, proto::Source source) {
  return std::ranges::count(settings.sources(), source) != 0;
}

bool NeedsOriginals(const proto::Summary& settings) {
  return HasSource(settings, proto::VARIANTS) || HasSource(settings, proto::MUTANTS);
}

Sources::Sources(const Originals& originals, absl::Span<const Module> donors,
                 const proto::Summary& settings)
    : sources_(settings.sources().begin(), settings.sources().end()),
      seed_(settings.seed()),
      programs_(settings.program_settings()),
      passes_(settings.fuzz_settings().passes().begin(), settings.fuzz_settings().passes().end()),
      variants_(originals, FuzzOptionsOf(settings, donors, /*mutate=*/false), size()),
      mutants_(originals, FuzzOptionsOf(settings, donors, /*mutate=*/true), size()) {}

bool Sources::has_programs() const { return std::ranges::count(sources_, proto::PROGRAMS) != 0; }

// Each round starts one further on, so that every shard meets every source.
proto::Source Sources::SourceOf(uint64_t number) const {
  return static_cast<proto::Source>(sources_[(number + number / size()) % size()]);
}

absl::StatusOr<SourceOptions> Sources::OptionsFor(const Freedoms& freedoms,
                                                  absl::Span<const proto::Profile> limits) const {
  // The settings may have been stored by another release.
  for (const std::string& name : passes_) {
    if (Pass::Named(name) != nullptr) continue;
    return absl::InvalidArgumentError(absl::StrCat("--passes: there is no pass '", name, "'"));
  }
  SourceOptions options;
  if (!limits.empty()) {
    MORPH_ASSIGN_OR_RETURN(ProfileChecker profile, ProfileChecker::Create(limits));
    options.profile = std::make_shared<ProfileChecker>(std::move(profile));
  }
  for (const proto::Profile& profile : limits) {
    absl::StrAppend(&options.limits, profile.ByteSizeLong(), ":", profile.SerializeAsString());
  }
  if (has_programs()) {
    MORPH_ASSIGN_OR_RETURN(options.programs, generator::OptionsOf(programs_, freedoms, limits));
  }
  return options;
}

absl::StatusOr<Test> Sources::Make(uint64_t number, const SourceOptions& options) const {
  if (!IsProgram(number)) {
    const Variants& source = SourceOf(number) == proto::MUTANTS ? mutants_ : variants_;
    return source.Make(number, options.profile.get());
  }
  generator::ProgramOptions program = options.programs;
  program.seed = seed_ + number;
  Test test = TestOfProgram(program);
  if (options.profile != nullptr && test.probes.empty()) {
    return absl::InvalidArgumentError("the profile refuses nearly all that the generators make");
  }
  return test;
}

absl::StatusOr<Test> Sources::Make(uint64_t number, const Freedoms& freedoms) const {
  MORPH_ASSIGN_OR_RETURN(const SourceOptions options, OptionsFor(freedoms, {}));
  return Make(number, options);
}

}  // namespace morph::campaign
