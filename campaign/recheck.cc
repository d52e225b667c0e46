#include "campaign/recheck.h"

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "campaign/folder.h"
#include "campaign/judge.h"
#include "campaign/triage.h"
#include "core/io/facts_file.h"
#include "core/io/files.h"
#include "core/io/module_file.h"
#include "core/io/status_macros.h"
#include "execution/stored_case.h"

namespace morph::campaign {
namespace {

namespace fs = std::filesystem;
using State = Rechecked::State;

absl::StatusOr<std::unique_ptr<Subject>> LoadOriginal(const fs::path& folder) {
  MORPH_ASSIGN_OR_RETURN(std::vector<uint32_t> words, ReadModuleFile(folder / "original.spv"));
  std::optional<TestCase> test_case;
  std::error_code ignored;
  if (const fs::path path = folder / "inputs.case"; fs::exists(path, ignored)) {
    MORPH_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path));
    absl::StatusOr<TestCase> parsed = ParseCase(bytes);
    if (!parsed.ok()) return FileError(path, parsed.status().message());
    test_case = *std::move(parsed);
  }
  MORPH_ASSIGN_OR_RETURN(const proto::FactSequence facts, ReadFactsFile(folder / "original.facts"));
  return Subject::Create(folder / "original.spv", std::move(words), facts, std::move(test_case));
}

Rechecked Weigh(const proto::Finding& finding, const std::optional<Symptom>& symptom) {
  if (!symptom) return {State::kFixed};
  if (symptom->standing != finding.standing() && symptom->standing != proto::CONFIRMED) {
    return {State::kCannotTell, symptom->gist.message};
  }
  const bool is_same =
      symptom->verdict == finding.verdict() &&
      (!symptom->has_signature() || symptom->gist.signature == finding.signature());
  return {is_same ? State::kStillThere : State::kFailsOtherwise, symptom->gist.message};
}

}  // namespace

absl::StatusOr<Rechecked> Recheck(const fs::path& its_folder,
                                  const std::optional<proto::CampaignTarget>& other_target) {
  MORPH_ASSIGN_OR_RETURN(const proto::Finding finding, ReadFinding(its_folder));
  MORPH_ASSIGN_OR_RETURN(const std::unique_ptr<Subject> subject, LoadOriginal(its_folder));
  MORPH_ASSIGN_OR_RETURN(const std::vector<uint32_t> variant,
                         ReadOwnModuleFile(its_folder / "variant.spv"));
  MORPH_ASSIGN_OR_RETURN(const std::unique_ptr<Compiler> compiler,
                         Compiler::Create(other_target.value_or(finding.target())));
  Judge judge = {*compiler,
                 *subject,
                 {finding.flags().begin(), finding.flags().end()},
                 LimitsToConfirm(finding.verdict(), LimitsOf(finding.limits())),
                 finding.mutate()};
  if (judge.flags.empty()) judge.flags = compiler->UsualFlags();
  MORPH_RETURN_IF_ERROR(judge.ExamineOriginal());
  const Baseline& baseline = *judge.baseline;
  if (baseline.failure && finding.standing() == proto::ORIGINAL_FAILS) {
    return Weigh(finding, baseline.failure);
  }
  if (baseline.depth == Baseline::Depth::kNone ||
      (finding.verdict() == proto::WRONG_RESULT && baseline.depth == Baseline::Depth::kCompiling)) {
    return Rechecked{State::kCannotTell,
                     baseline.failure ? "the original fails: " + baseline.failure->gist.message
                                      : "this target gives no result for the original"};
  }
  MORPH_ASSIGN_OR_RETURN(const Examination examination, judge.Examine(variant));
  if (examination.is_unsupported) return Rechecked{State::kCannotTell, examination.response.ending};
  return Weigh(finding, examination.symptom);
}

}  // namespace morph::campaign
