#include "generator/settings.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/io/status_macros.h"

namespace morph::generator {
namespace {

// A driver takes far longer over an instruction than an optimiser does.
constexpr uint32_t kSizeForDrivers = 1200;

absl::StatusOr<size_t> IndexOf(std::string_view name, const std::vector<std::string_view>& names) {
  const auto found = std::ranges::find(names, name);
  if (found != names.end()) return found - names.begin();
  return absl::InvalidArgumentError(
      absl::StrCat("'", name, "' is not one of ", absl::StrJoin(names, ", ")));
}

}  // namespace

absl::StatusOr<ProgramOptions> OptionsOf(const proto::ProgramSettings& settings,
                                         const Freedoms& freedoms) {
  ProgramOptions options = {.support = {freedoms}};
  if (freedoms != Freedoms::OfOptimizer()) options.size = kSizeForDrivers;
  if (settings.size() != 0) options.size = std::min(settings.size(), kLargestProgram);

  std::vector<std::string_view> names;
  for (const Generator& generator : Generator::All()) names.push_back(generator.name);
  for (const std::string& name : settings.generators()) {
    MORPH_ASSIGN_OR_RETURN(const size_t index, IndexOf(name, names));
    options.generators.push_back(&Generator::All()[index]);
  }

  names.clear();
  const std::vector<spv::Capability> capabilities = OptionalCapabilities();
  for (spv::Capability capability : capabilities)
    names.emplace_back(CapabilityToString(capability));
  for (const std::string& name : settings.avoided()) {
    MORPH_ASSIGN_OR_RETURN(const size_t index, IndexOf(name, names));
    options.support.avoided.push_back(capabilities[index]);
  }
  // Programs without probes would pass in silence.
  for (const Generator* generator : options.generators) {
    Random random(0);
    if (generator->suits(DrawFeaturesFor(*generator, random, options.support))) continue;
    return absl::InvalidArgumentError(
        absl::StrCat("the generator ", generator->name,
                     " needs a capability that is avoided, or is only for optimisers"));
  }
  return options;
}

}  // namespace morph::generator
