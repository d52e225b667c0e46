#include "campaign/sources/sources.h"

#include <algorithm>
#include <cstdint>

#include "campaign/sources/programs.h"
#include "core/io/status_macros.h"
#include "generator/settings.h"

namespace morph::campaign {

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
      variants_(originals, {.seed = seed_, .donors = donors}, size()),
      mutants_(originals, {.seed = seed_, .donors = donors, .mutate = true}, size()) {}

bool Sources::has_programs() const { return std::ranges::count(sources_, proto::PROGRAMS) != 0; }

// Each round starts one further on, so that every shard meets every source.
proto::Source Sources::SourceOf(uint64_t number) const {
  return static_cast<proto::Source>(sources_[(number + number / size()) % size()]);
}

absl::StatusOr<Test> Sources::Make(uint64_t number, const Freedoms& freedoms) const {
  if (!IsProgram(number))
    return (SourceOf(number) == proto::MUTANTS ? mutants_ : variants_).Make(number);
  MORPH_ASSIGN_OR_RETURN(generator::ProgramOptions options,
                         generator::OptionsOf(programs_, freedoms));
  options.seed = seed_ + number;
  return TestOfProgram(options);
}

}  // namespace morph::campaign
