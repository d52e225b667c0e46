#include "campaign/recheck.h"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "campaign/folder/reading.h"
#include "campaign/folder/stored_tests.h"
#include "campaign/oracles/baseline.h"
#include "campaign/sources/programs.h"
#include "campaign/symptoms/signature.h"
#include "campaign/text.h"
#include "core/io/files.h"
#include "core/io/input_reader.h"
#include "core/io/status_macros.h"
#include "execution/inputs/generator.h"

namespace morph::campaign {
namespace {

namespace fs = std::filesystem;
using Reach = Judgement::Reach;

// One that fails 7 times in 10 goes well this often once in two million rechecks.
constexpr int kTries = 12;
constexpr int kTriesIfFlaky = 60;

proto::Recheck Result(proto::Recheck::State state, std::string_view message = "") {
  proto::Recheck result;
  result.set_state(state);
  result.set_message(Printable(message));
  return result;
}

void KeepWorse(const proto::Recheck& other, proto::Recheck& worst) {
  if (other.state() > worst.state()) worst = other;
}

// Another build has the same assertion on another line, and the same code at another offset.
std::string WithoutDigits(std::string text) {
  for (size_t start = 0; (start = text.find("+0x", start)) != std::string::npos; ++start) {
    text.erase(start + 1, text.find_first_not_of("0123456789abcdef", start + 3) - start - 1);
  }
  std::erase_if(text, absl::ascii_isdigit);
  return text;
}

// One folder's tests, on one target.
class Rerun {
 public:
  Rerun(fs::path folder, const proto::Finding& finding, const StoredTests& tests, Target& target,
        const Limits& limits)
      : folder_(std::move(folder)),
        finding_(finding),
        tests_(tests),
        target_(target),
        limits_(limits) {}

  absl::Status JudgeOriginal() {
    MORPH_ASSIGN_OR_RETURN(
        baseline_, JudgeBaseline(tests_.original, target_, {FlagsOf(finding_.flags()), limits_}));
    return absl::OkStatus();
  }

  absl::StatusOr<proto::Recheck> Try(const Test& test, bool is_reduced) {
    const Flags flags = FlagsOf(is_reduced ? finding_.reduced_flags() : finding_.flags());
    MORPH_ASSIGN_OR_RETURN(
        const Judgement judgement,
        Judge(test, target_,
              {flags, limits_, baseline_ ? baseline_->options.earlier_result : nullptr}));
    const bool has_other_bugs = &test == &tests_.variant && !finding_.wrong_output().empty();
    for (const Symptom& symptom : judgement.symptoms) {
      if (!has_other_bugs || !symptom.output ||
          Printable(symptom.output->name) == finding_.wrong_output()) {
        return Weigh(symptom);
      }
    }
    if (finding_.verdict() == proto::INVALID_OUTPUT &&
        std::ranges::count(target_.stages(), Product::kModule, &Stage::product) == 0) {
      return Result(proto::Recheck::CANNOT_TELL, "this target writes no module to look at");
    }
    const bool needs_result =
        finding_.verdict() == proto::WRONG_RESULT ||
        (finding_.verdict() == proto::INVALID_OUTPUT && finding_.needs_inputs());
    return judgement.reach < (needs_result ? Reach::kCompared : Reach::kCompiled)
               ? Result(proto::Recheck::CANNOT_TELL, judgement.shortfall)
               : Result(proto::Recheck::FIXED);
  }

  // Of the latest failure.
  const std::string& signature() const { return signature_; }

 private:
  Flags FlagsOf(const google::protobuf::RepeatedPtrField<std::string>& stored) const {
    return stored.empty() ? target_.first().UsualFlags() : Flags(stored.begin(), stored.end());
  }

  proto::Recheck Weigh(const Symptom& symptom) {
    const UsualLines usual = UsualLinesOf(baseline_ ? baseline_->printed : "");
    const Signature signature = SignatureOf(symptom, usual);
    signature_ = signature.text;
    const bool is_doubtful =
        symptom.standing != finding_.standing() && symptom.standing != proto::CONFIRMED;
    if (is_doubtful) return Result(proto::Recheck::CANNOT_TELL, signature.message);
    if (symptom.verdict == proto::HANG && finding_.verdict() != proto::HANG) {
      return Result(proto::Recheck::CANNOT_TELL,
                    signature.message + "; a larger --timeout or --memory may help");
    }
    const bool is_same = symptom.verdict == finding_.verdict() && IsSame(symptom, signature, usual);
    // A target that takes nothing at all refuses the variant too.
    if (baseline_ && !baseline_->takes_variants &&
        (!is_same || StandingOnOriginal(symptom) == proto::ORIGINAL_FAILS)) {
      return Result(proto::Recheck::CANNOT_TELL, "the original fails too: " + signature.message);
    }
    return Result(is_same ? proto::Recheck::STILL_THERE : proto::Recheck::FAILS_OTHERWISE,
                  signature.message);
  }

  bool IsSame(const Symptom& symptom, const Signature& signature, const UsualLines& usual) const {
    if (symptom.verdict == proto::WRONG_RESULT || symptom.verdict == proto::HANG) return true;
    if (!finding_.reproducer().empty() || folder_.empty()) {
      const bool has_same_ending = finding_.signature().starts_with(symptom.cause) ||
                                   !signature.text.starts_with(symptom.cause);
      return has_same_ending &&
             Matches(WithoutDigits(finding_.signature()), WithoutDigits(signature.text));
    }
    // Format version 1 made its signatures in another way, so that is done again from what was
    // printed.
    const std::string output = ReadFile(folder_ / "output.txt").value_or("");
    Symptom then = {.verdict = symptom.verdict, .cause = symptom.cause};
    const auto [first_line, rest] =
        std::pair<std::string, std::string>(absl::StrSplit(output, absl::MaxSplits('\n', 1)));
    if (symptom.verdict == proto::INVALID_OUTPUT && symptom.cause != kNoModule)
      then.cause = first_line;
    then.printed = rest;
    return WithoutDigits(SignatureOf(then, usual).text) == WithoutDigits(signature.text);
  }

  const fs::path folder_;
  const proto::Finding& finding_;
  const StoredTests& tests_;
  Target& target_;
  const Limits limits_;
  // Nothing if the finding is of the original itself.
  std::optional<Baseline> baseline_;
  std::string signature_;
};

// The user's module on the inputs of each stored test, since it may have come from either.
absl::StatusOr<proto::Recheck> TryModule(const RecheckOptions& options, const StoredTests& tests,
                                         Rerun& rerun, int tries) {
  const fs::path path = options.module.value_or("");
  MORPH_ASSIGN_OR_RETURN(const Words words, InputReader(options.source_settings).Read(path));
  const ValidatorOptions& validator = tests.original.validator;
  if (const absl::Status valid = Validate(words, validator); !valid.ok()) {
    return FileError(path, absl::StrCat("not valid SPIR-V: ", valid.message()));
  }
  proto::Recheck worst;
  bool has_gone_well = false;
  for (int i = 0;
       i < tries * (tests.reduced ? 2 : 1) && worst.state() != proto::Recheck::STILL_THERE; ++i) {
    const bool is_reduced = i >= tries;
    const std::vector<TestCase>& inputs =
        (is_reduced ? *tests.reduced : tests.variant).expectation->inputs();
    const Test test =
        inputs.empty() ? TestOf(words, validator) : TestOf(WithModule(inputs[0], words), validator);
    MORPH_ASSIGN_OR_RETURN(const proto::Recheck result, rerun.Try(test, is_reduced));
    has_gone_well |= result.state() == proto::Recheck::FIXED;
    KeepWorse(result, worst);
  }
  // One of the two sets of inputs may not fit it.
  return has_gone_well && worst.state() == proto::Recheck::CANNOT_TELL
             ? Result(proto::Recheck::FIXED)
             : worst;
}

absl::StatusOr<proto::Recheck> RecheckOne(const fs::path& folder, const RecheckOptions& options,
                                          bool is_first) {
  MORPH_ASSIGN_OR_RETURN(const proto::Finding finding, ReadFinding(folder));
  MORPH_ASSIGN_OR_RETURN(const StoredTests tests, ReadStoredTests(folder, finding));
  const auto other = options.targets.find(finding.target().name());
  proto::CampaignTarget named = finding.target();
  named.clear_version();
  if (other != options.targets.end()) named.MergeFrom(other->second);
  if (options.settings.has_profile()) named.clear_profile();
  named.MergeFrom(options.settings);
  MORPH_ASSIGN_OR_RETURN(Target target, Target::Create(named));
  if (named.version().empty()) named.set_version(target.Version());

  proto::TargetLimits stored = finding.limits();
  stored.MergeFrom(options.limits);
  Limits limits = LimitsOf(stored);
  // The finding may have been made in the longer time that a slow test gets.
  if (finding.verdict() == proto::HANG || options.limits.milliseconds() == 0) {
    limits = LimitsToConfirm(proto::HANG, limits);
  }
  Rerun rerun(folder, finding, tests, target, limits);
  if (finding.steps() != 0) MORPH_RETURN_IF_ERROR(rerun.JudgeOriginal());
  proto::Recheck worst;
  if (options.module) {
    MORPH_ASSIGN_OR_RETURN(
        worst, TryModule(options, tests, rerun, finding.is_flaky() ? kTries : 1));
  } else {
    const int tries = !is_first ? 2 : finding.is_flaky() ? kTriesIfFlaky : kTries;
    // Until both have had a turn, even bad news may get worse.
    for (int i = 0; i < tries && worst.state() <= (i < 2 ? proto::Recheck::FAILS_OTHERWISE
                                                         : proto::Recheck::FIXED);
         ++i) {
      const bool is_reduced = i % 2 == 1 && tests.reduced;
      MORPH_ASSIGN_OR_RETURN(const proto::Recheck result,
                             rerun.Try(is_reduced ? *tests.reduced : tests.variant, is_reduced));
      KeepWorse(result, worst);
    }
  }
  *worst.mutable_target() = named;
  return worst;
}

}  // namespace

absl::StatusOr<proto::Recheck> Recheck(const fs::path& its_folder, const RecheckOptions& options) {
  MORPH_ASSIGN_OR_RETURN(proto::Recheck worst, RecheckOne(its_folder, options, /*is_first=*/true));
  if (options.module) return worst;
  for (const fs::path& duplicate : FoldersIn(its_folder / kDuplicatesFolder)) {
    if (worst.state() == proto::Recheck::STILL_THERE) break;
    const absl::StatusOr<proto::Recheck> rechecked =
        RecheckOne(duplicate, options, /*is_first=*/false);
    proto::Recheck result =
        rechecked.value_or(Result(proto::Recheck::CANNOT_TELL, rechecked.status().message()));
    result.set_message(absl::StrCat(result.message(), " (in ", kDuplicatesFolder, "/",
                                    Printable(duplicate.filename().string()), ")"));
    KeepWorse(result, worst);
  }
  return worst;
}

absl::StatusOr<Retrial> Retry(const proto::Finding& finding, const Test& reduced, Target& target,
                              const Limits& limits) {
  const StoredTests tests = {PlainEmptyShader(), reduced, reduced};
  Rerun rerun({}, finding, tests, target, LimitsToConfirm(proto::HANG, limits));
  MORPH_RETURN_IF_ERROR(rerun.JudgeOriginal());
  proto::Recheck worst;
  const int tries = finding.is_flaky() ? kTriesIfFlaky : kTries;
  for (int i = 0; i < tries && worst.state() <= proto::Recheck::FIXED; ++i) {
    MORPH_ASSIGN_OR_RETURN(worst, rerun.Try(*tests.reduced, /*is_reduced=*/true));
  }
  return Retrial{worst, rerun.signature()};
}

}  // namespace morph::campaign
