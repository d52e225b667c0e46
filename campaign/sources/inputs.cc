#include "campaign/sources/inputs.h"

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <ostream>
#include <set>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "absl/strings/str_cat.h"
#include "campaign/text.h"
#include "core/io/files.h"
#include "core/io/status_macros.h"
#include "execution/amber/reader.h"
#include "execution/amber/runner.h"
#include "execution/input_search.h"
#include "execution/inputs/generator.h"
#include "execution/stored_case.h"

namespace morph::campaign {
namespace {

// They may be trip counts, and every variant would then be slow.
constexpr uint64_t kMostWideSteps = 2'000'000;
// Every variant is interpreted, and more invocations of the same code seldom show more.
constexpr uint64_t kMostStepsAtFullSize = 100'000;
constexpr uint32_t kMostInputsOfAnEntryPoint = 5;
constexpr uint64_t kSearchEffort = 8'000'000;
constexpr size_t kMostRunsOfAShader = 16;

// Two workgroups, since in only one the global and the local ids are the same.
void KeepTwoWorkgroups(Dispatch& dispatch) {
  uint32_t most = 2;
  for (uint32_t& count : dispatch.workgroups) {
    count = std::min(count, most);
    if (count == 2) most = 1;
  }
}

// A small one has two workgroups, or a quarter of the pixels.
absl::StatusOr<Reference> Generate(const EntryPoint& entry_point, const Words& words,
                                   const proto::FactSequence& facts, bool is_small) {
  constexpr uint64_t kLastSeed = 3;
  GenerationOptions options = {.entry_point = entry_point.name, .stage = entry_point.stage};
  if (is_small) options.picture_size /= 2;
  // Wide integers show more. Tame ones are more often defined.
  for (uint64_t seed = 0;; ++seed) {
    options.has_wide_integers = seed == 0;
    MORPH_ASSIGN_OR_RETURN(TestCase test_case, GenerateTestCase(words, facts, seed, options));
    auto* const dispatch = std::get_if<Dispatch>(&test_case.work);
    if (dispatch != nullptr && is_small) KeepTwoWorkgroups(*dispatch);
    // Inputs on which it is defined for any driver serve every target.
    Reference reference(std::move(test_case));
    const Outcome& outcome = reference.outcome();
    if (seed == kLastSeed || (seed != 0 && outcome.kind != Outcome::Kind::kUndefinedBehaviour) ||
        (reference.is_defined() && outcome.steps < kMostWideSteps)) {
      return reference;
    }
  }
}

absl::StatusOr<std::vector<FoundInput>> InputsOf(const EntryPoint& entry_point, const Words& words,
                                                 const proto::FactSequence& facts) {
  MORPH_ASSIGN_OR_RETURN(Reference first, Generate(entry_point, words, facts, /*is_small=*/false));
  if (first.is_defined() && first.outcome().steps >= kMostStepsAtFullSize) {
    absl::StatusOr<Reference> smaller = Generate(entry_point, words, facts, /*is_small=*/true);
    if (smaller.ok() && smaller->is_defined()) first = *std::move(smaller);
  }
  // Every variant runs on the other inputs too, so they must be quick if the first one serves.
  return SearchInputs(first.test_case(), facts, 0,
                      {.generation = {.picture_size = 8},
                       .most_inputs = kMostInputsOfAnEntryPoint,
                       .first_steps = Reference::kMostSteps,
                       .other_steps = first.is_defined() ? kMostStepsAtFullSize : kMostWideSteps,
                       .effort = kSearchEffort});
}

class RunCollector final : public Executor {
 public:
  Outcome Run(const TestCase& test_case) override {
    const Words& words = test_case.shaders.back().words;
    auto runs = std::ranges::find(shaders, words, [](const auto& some) -> const Words& {
      return some.front().shaders.back().words;
    });
    if (runs == shaders.end()) runs = shaders.emplace(runs);
    if (seen_.insert(std::hash<std::string>()(SerializeCase(test_case))).second) {
      if (runs->size() < kMostRunsOfAShader) {
        runs->push_back(test_case);
      } else {
        ++left_out;
      }
    }
    return Reference(test_case).outcome();
  }

  std::vector<std::vector<TestCase>> shaders;
  uint64_t left_out = 0;

 private:
  std::set<size_t> seen_;
};

}  // namespace

std::shared_ptr<const Expectation> GenerateInputs(const Words& words,
                                                  const proto::FactSequence& facts) {
  std::vector<TestCase> inputs;
  absl::Status obstacle;
  for (const EntryPoint& entry_point : EntryPointsOf(words)) {
    absl::StatusOr<std::vector<FoundInput>> found = InputsOf(entry_point, words, facts);
    obstacle.Update(found.status());
    if (!found.ok()) continue;
    for (FoundInput& input : *found) inputs.push_back(std::move(input.test_case));
  }
  if (!inputs.empty()) return std::make_shared<Expectation>(std::move(inputs));
  return std::make_shared<Expectation>(
      absl::StrCat("no inputs can be made: ",
                   obstacle.ok() ? "a module with no entry point" : obstacle.message()));
}

absl::StatusOr<std::vector<std::vector<TestCase>>> InputsOfScript(const std::filesystem::path& path,
                                                                  std::ostream& warnings) {
  MORPH_ASSIGN_OR_RETURN(const amber::Script script, amber::ReadScript(path));
  RunCollector collector;
  const amber::ScriptResult result = amber::RunScript(script, collector);
  if (collector.shaders.empty()) {
    return FileError(path, "it runs no shader. " + result.outcome.message);
  }
  const std::string warning = absl::StrCat("warning: ", Printable(path.string()), ": ");
  if (collector.left_out != 0) {
    warnings << warning << "left out " << Counted(collector.left_out, "run") << " after the first "
             << kMostRunsOfAShader << " of a shader\n";
  }
  if (result.outcome.kind != Outcome::Kind::kFinished) {
    warnings << warning << "any runs after line " << result.line
             << " are left out, since the interpreter stops there: "
             << Printable(result.outcome.message) << '\n';
  }
  return std::move(collector.shaders);
}

}  // namespace morph::campaign
