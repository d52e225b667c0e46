#include "generator/settings.h"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/io/status_macros.h"
#include "core/profile/checker.h"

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

bool CanKeepToProfile(const Generator& generator, ProgramOptions options) {
  options.generators = {&generator};
  options.size = 1;
  options.most_draws = 4;
  // Some generators decide once for a whole program which shapes it has.
  for (options.seed = 0; options.seed < 4; ++options.seed) {
    if (!Program(options).probes().empty()) return true;
  }
  return false;
}

absl::Status KeepTo(absl::Span<const proto::Profile> profiles, ProgramOptions& options) {
  MORPH_ASSIGN_OR_RETURN(ProfileChecker profile, ProfileChecker::Create(profiles));
  options.profile = std::make_shared<ProfileChecker>(std::move(profile));
  const std::string name =
      "the profile " +
      absl::StrJoin(profiles, " with ",
                    [](std::string* out, const proto::Profile& one) { *out += one.name(); });
  for (const Generator* generator : options.generators) {
    if (CanKeepToProfile(*generator, options)) continue;
    return absl::InvalidArgumentError(
        absl::StrCat(name, " refuses all that the generator ", generator->name, " makes"));
  }
  if (!options.generators.empty()) return absl::OkStatus();
  for (const Generator& generator : Generator::All()) {
    if (!CanKeepToProfile(generator, options)) options.left_out.push_back(&generator);
  }
  if (options.left_out.size() < Generator::All().size()) return absl::OkStatus();
  const std::string why =
      options.profile->WhyOutside(Module::Parse(EmptyShader({.version = Version(1, 0)})).value());
  return absl::InvalidArgumentError(
      absl::StrCat("no generated program can keep to ", name, why.empty() ? "" : ": ", why));
}

}  // namespace

absl::StatusOr<ProgramOptions> OptionsOf(const proto::ProgramSettings& settings,
                                         const Freedoms& freedoms,
                                         absl::Span<const proto::Profile> profiles) {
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
  if (!profiles.empty()) MORPH_RETURN_IF_ERROR(KeepTo(profiles, options));
  return options;
}

}  // namespace morph::generator
