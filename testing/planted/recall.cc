// recall SET [--tests=1000] [--seed=0] [--enough=1]
// recall SET --campaign=DIR
//
// The first form tries each planted fault of a set alone, on the programs that a campaign with
// default settings would make, and says how many expose it. The second says which faults are behind
// the findings of a campaign on `planted_compiler SET`.

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <iostream>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "campaign/folder/reading.h"
#include "campaign/folder/stored_tests.h"
#include "campaign/oracles/oracles.h"
#include "campaign/sources/programs.h"
#include "campaign/targets/fake_stage.h"
#include "core/io/status_macros.h"
#include "testing/planted/fault.h"
#include "tools/command_line.h"

namespace morph::campaign {
namespace {

using planted::Fault;

struct Options {
  uint32_t tests = 1000;
  uint64_t seed = 0;
  // A fault is not tried again once so many have exposed it.
  uint32_t enough = 1;
  std::string campaign;
};

// Nothing if the fault changes nothing.
std::optional<bool> Exposes(const Test& test, const Fault& fault) {
  const std::optional<Words> compiled = planted::Miscompile(fault, test.words);
  if (!compiled) return std::nullopt;
  const auto compile = [&](const StageInput&) { return StageOutput{.module = *compiled}; };
  Target target(std::make_unique<FakeStage>(Product::kModule, compile), {Freedoms::OfOptimizer()});
  return std::ranges::any_of(Judge(test, target, {}).value().symptoms, [](const Symptom& symptom) {
    return symptom.standing == proto::CONFIRMED && symptom.verdict == proto::WRONG_RESULT;
  });
}

void TryEachAlone(const std::vector<const Fault*>& faults, const Options& options) {
  struct Score {
    uint32_t tried = 0, fired = 0, exposed = 0;
  };
  std::vector<Score> scores(faults.size());
  for (uint32_t number = 0; number < options.tests; ++number) {
    if (std::ranges::min(scores, {}, &Score::exposed).exposed == options.enough) break;
    const Test test =
        TestOfProgram({.seed = options.seed + number, .support = {Freedoms::OfOptimizer()}});
    for (size_t i = 0; i < faults.size(); ++i) {
      if (scores[i].exposed == options.enough) continue;
      const std::optional<bool> exposes = Exposes(test, *faults[i]);
      ++scores[i].tried;
      scores[i].fired += exposes.has_value();
      scores[i].exposed += exposes.value_or(false);
    }
  }
  for (size_t i = 0; i < faults.size(); ++i) {
    std::cout << absl::StrFormat("%-44s of %4d tests, changed %4d, exposed by %d\n",
                                 faults[i]->name, scores[i].tried, scores[i].fired,
                                 scores[i].exposed);
  }
  std::cout << faults.size() - std::ranges::count(scores, 0U, &Score::exposed) << " of "
            << faults.size() << " faults exposed\n";
}

absl::Status AttributeFindings(const std::vector<const Fault*>& faults,
                               const std::filesystem::path& folder) {
  MORPH_ASSIGN_OR_RETURN(const std::optional<proto::Summary> summary, ReadSummary(folder));
  if (!summary) return absl::NotFoundError("the folder holds no campaign");
  // By the faults of which each alone makes the reduced module wrong.
  std::multimap<std::vector<std::string_view>, const proto::Finding*> findings;
  std::set<std::string_view> found;
  for (const proto::Finding& finding : summary->findings()) {
    MORPH_ASSIGN_OR_RETURN(const StoredTests tests,
                           ReadStoredTests(folder / PlaceOf(finding), finding));
    std::vector<std::string_view> owners;
    for (const Fault* fault : faults) {
      if (Exposes(tests.reduced.value_or(tests.variant), *fault) == true)
        owners.push_back(fault->name);
    }
    // A finding reports one fault at most.
    const auto first_new =
        std::ranges::find_if(owners, [&](auto name) { return !found.contains(name); });
    if (first_new != owners.end()) found.insert(*first_new);
    findings.emplace(owners, &finding);
  }
  for (const auto& [owners, finding] : findings) {
    std::cout << absl::StrFormat("%-44s %s %3d instructions: %s\n", absl::StrJoin(owners, " "),
                                 finding->id(), finding->reduced_instructions(), finding->key());
  }
  std::cout << found.size() << " of " << faults.size() << " faults, in " << findings.size()
            << " findings\n";
  return absl::OkStatus();
}

absl::Status Run(const std::vector<std::string>& arguments) {
  Options options;
  const Flag flags[] = {{"--tests", "N", "", SetNumber<uint32_t>(options.tests, 1, UINT32_MAX)},
                        {"--seed", "N", "", SetNumber<uint64_t>(options.seed, 0, UINT64_MAX)},
                        {"--enough", "N", "", SetNumber<uint32_t>(options.enough, 1, UINT32_MAX)},
                        {"--campaign", "DIR", "", SetText(options.campaign)}};
  MORPH_ASSIGN_OR_RETURN(const std::vector<std::string> names, ParseFlags(flags, arguments));
  std::vector<const Fault*> faults;
  for (const Fault& fault : planted::AllFaults()) {
    const auto is_it = [&](const std::string& name) {
      return fault.name == name || fault.name.starts_with(name + "/");
    };
    if (std::ranges::any_of(names, is_it)) faults.push_back(&fault);
  }
  if (faults.empty())
    return absl::InvalidArgumentError("name a set of faults, such as 1, or a fault");
  if (!options.campaign.empty()) return AttributeFindings(faults, options.campaign);
  TryEachAlone(faults, options);
  return absl::OkStatus();
}

}  // namespace
}  // namespace morph::campaign

int main(int argc, char** argv) {
  const absl::Status status = morph::campaign::Run({argv + 1, argv + argc});
  if (!status.ok()) std::cerr << "error: " << status.message() << '\n';
  return status.ok() ? 0 : morph::kExitBadInput;
}
