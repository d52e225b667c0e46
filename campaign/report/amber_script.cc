#include "campaign/report/amber_script.h"

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "campaign/report/evidence.h"
#include "core/io/status_macros.h"
#include "execution/amber/reader.h"
#include "execution/amber/runner.h"
#include "execution/amber/writer.h"
#include "execution/comparison.h"
#include "execution/format.h"

namespace morph::campaign {
namespace {

// Gives a script the outputs of an earlier run. The name of each of its buffers ends in the index.
class Replay : public Executor {
 public:
  explicit Replay(const Outcome& outcome) : outcome_(outcome) {}

  Outcome Run(const TestCase& test_case) override {
    Outcome result;
    for (const Resource& resource : test_case.resources) {
      size_t index = 0;
      const bool is_known =
          absl::SimpleAtoi(resource.name.substr(resource.name.rfind('_') + 1), &index) &&
          index < outcome_.outputs.size() &&
          outcome_.outputs[index].bytes.size() == resource.bytes.size();
      result.outputs.push_back({is_known ? outcome_.outputs[index].bytes : resource.bytes});
    }
    return result;
  }

 private:
  const Outcome& outcome_;
};

bool Passes(std::string_view text, const Outcome& outcome) {
  absl::StatusOr<amber::Script> script = amber::ParseScript("", text);
  Replay replay(outcome);
  return script.ok() && amber::RunScript(*std::move(script), replay).passed();
}

// Makes the other values fragile, so that no script expects them. `wrong` may be null.
void KeepTellingValues(const Resource& resource, const Output* wrong, Output& expected) {
  constexpr size_t kMostValues = 32;
  size_t size = resource.format ? resource.format->size() : 4;
  for (const auto& [offset, tolerance] : expected.tolerances)
    size = std::max<size_t>(size, ComponentSize(tolerance.format));
  const std::vector<Agreement> verdicts =
      wrong != nullptr ? CompareBytes(expected, *wrong) : std::vector<Agreement>();
  expected.certainty.resize(expected.bytes.size(), Certainty::kCertain);
  std::set<size_t> kept;
  for (size_t i = 0; i < verdicts.size() && kept.size() < kMostValues; ++i) {
    if (verdicts[i] == Agreement::kDifferent) kept.insert(i / size);
  }
  for (size_t i = 0; i < expected.bytes.size() && kept.size() < kMostValues; ++i) {
    if (expected.bytes[i] != resource.bytes[i] && expected.certainty[i] == Certainty::kCertain)
      kept.insert(i / size);
  }
  // A small buffer costs little, and a module may write what was there already.
  for (size_t i = 0; i < expected.bytes.size() && expected.bytes.size() > kMostValues; ++i) {
    if (!kept.contains(i / size))
      expected.certainty[i] = std::max(expected.certainty[i], Certainty::kFragile);
  }
}

// Joins the short lines of a buffer's numbers.
std::string Reflowed(std::string_view script) {
  constexpr size_t kLongestLine = 100;
  std::vector<std::string> lines;
  const auto is_numbers = [](std::string_view line) {
    return line.size() > 2 && line.starts_with("  ") && absl::ascii_isdigit(line[2]);
  };
  for (std::string_view line : absl::StrSplit(script, '\n')) {
    if (!lines.empty() && is_numbers(lines.back()) && is_numbers(line) &&
        lines.back().size() + line.size() <= kLongestLine) {
      lines.back() += line.substr(1);
    } else {
      lines.emplace_back(line);
    }
  }
  return absl::StrJoin(lines, "\n");
}

}  // namespace

absl::StatusOr<IssueScript> ScriptForIssue(const Evidence& reduced, const Target& target,
                                           const std::string& module_file) {
  TestCase test_case = CaseThatRan(reduced);
  std::optional<Outcome> outcome;
  if (target.product() != Product::kPipelines) {
    outcome = ExpectedOf(reduced, target);
  } else if (auto* dispatch = std::get_if<Dispatch>(&test_case.work)) {
    // Amber makes a pipeline only in order to run it, so it gets no work to do.
    dispatch->workgroups = {};
  }
  const Outcome* expected = outcome ? &*outcome : nullptr;
  const Outcome* wrong = HasWrongValues(reduced) ? &reduced.judgement.actual : nullptr;
  for (size_t i = 0; outcome && i < outcome->outputs.size(); ++i) {
    KeepTellingValues(test_case.resources[i], wrong != nullptr ? &wrong->outputs[i] : nullptr,
                      outcome->outputs[i]);
  }
  // A lone stage is written with its harness, so its script cannot load what a compiler makes.
  const bool is_inline = std::holds_alternative<LoneStage>(test_case.work) &&
                         test_case.shaders[0].words == reduced.test.words;
  MORPH_ASSIGN_OR_RETURN(
      const std::string text,
      amber::WriteScript(test_case, expected, {is_inline ? "" : module_file, wrong}));
  // The file does not exist yet, so it is a script with the module in it that is tried.
  return IssueScript{
      Reflowed(text),
      wrong != nullptr &&
          Passes(amber::WriteScript(test_case, expected, {.wrong = wrong}).value_or(""), *wrong)};
}

}  // namespace morph::campaign
