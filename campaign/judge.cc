#include "campaign/judge.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>

#include "absl/strings/str_cat.h"
#include "core/io/status_macros.h"
#include "core/ir/validator.h"
#include "execution/comparison.h"
#include "execution/inputs/generator.h"
#include "execution/summary.h"

namespace morph::campaign {
namespace {

using Depth = Baseline::Depth;
using Product = Compiler::Product;
using Words = absl::Span<const uint32_t>;

bool HasFinished(const Outcome& outcome) { return outcome.kind == Outcome::Kind::kFinished; }

std::string Account(const Outcome& outcome) {
  return absl::StrCat(NameOf(outcome.kind), ": ", outcome.message);
}

Symptom Unsigned(proto::Standing standing, proto::Failure verdict, const std::string& details) {
  return {standing, verdict, {GistOf(details).message, ""}, details};
}

absl::StatusOr<Response> Ask(const Judge& judge, Words words, Depth depth) {
  std::optional<TestCase> test_case;
  if (judge.compiler.product() == Product::kResult) {
    test_case = WithModule(*judge.subject.reference().test_case, words);
    if (depth == Depth::kCompiling) {
      if (auto* draw = std::get_if<Draw>(&test_case->work)) draw->vertex_count = 0;
      if (auto* dispatch = std::get_if<Dispatch>(&test_case->work)) dispatch->workgroups = {};
    }
  }
  return judge.compiler.Run({words, judge.subject.target().env, test_case ? &*test_case : nullptr,
                             judge.flags, judge.limits});
}

// With no interpreter to give tolerances, this passes over what may be a rounding.
bool IsRoughlyEqual(const Resource& resource, const Bytes& a, const Bytes& b) {
  const bool has_bytes = resource.format && resource.format->component_bits == 8;
  for (size_t i = 0; i < a.size(); ++i) {
    if (a[i] == b[i] || (has_bytes && std::abs(a[i] - b[i]) <= 2)) continue;
    const size_t word = i & ~size_t{3};
    if (has_bytes || word + sizeof(float) > a.size()) return false;
    float x = 0, y = 0;
    std::memcpy(&x, &a[word], sizeof(x));
    std::memcpy(&y, &b[word], sizeof(y));
    if (!std::isnormal(x) || !(std::abs(x - y) <= 1e-3 * std::abs(x))) return false;
  }
  return true;
}

std::optional<Symptom> CompareWithItself(const Judge& judge, const Outcome& actual) {
  const Reference& reference = judge.subject.reference();
  const TestCase& test_case = *reference.test_case;
  const Outcome& expected = judge.baseline->own_result;
  for (size_t i = 0; i < actual.outputs.size(); ++i) {
    if (IsRoughlyEqual(test_case.resources[i], expected.outputs[i].bytes,
                       actual.outputs[i].bytes)) {
      continue;
    }
    return Unsigned(proto::UNCONFIRMED, proto::WRONG_RESULT,
                    absl::StrCat(Describe(Compare(test_case, expected, actual)),
                                 "The interpreter cannot judge: ", Account(reference.outcome)));
  }
  return std::nullopt;
}

// Makes fragile whatever `other`, an equally correct run, shows to be no evidence against `actual`.
void Excuse(Outcome& reference, const Outcome& other, const Outcome& actual) {
  for (size_t i = 0; i < reference.outputs.size(); ++i) {
    Output& output = reference.outputs[i];
    output.certainty.resize(output.bytes.size(), Certainty::kCertain);
    const std::vector<Agreement> verdicts = CompareBytes(other.outputs[i], actual.outputs[i]);
    for (size_t byte = 0; byte < verdicts.size(); ++byte) {
      if (verdicts[byte] != Agreement::kDifferent &&
          CertaintyOf(other.outputs[i], byte, 1) != Certainty::kUndefined) {
        output.certainty[byte] = std::max(output.certainty[byte], Certainty::kFragile);
      }
    }
  }
}

// Nothing if the variant is defined and, unless it is a mutant, equal to the original.
std::optional<Symptom> Doubt(const Judge& judge, const Outcome& variant, proto::Failure verdict) {
  if (variant.kind == Outcome::Kind::kUndefinedBehaviour) {
    return Unsigned(proto::OUR_FAULT, proto::WRONG_RESULT, "the variant has " + Account(variant));
  }
  if (!HasFinished(variant)) {
    return Unsigned(proto::UNCONFIRMED, verdict,
                    "the interpreter cannot judge the variant: " + Account(variant));
  }
  if (judge.mutate) return std::nullopt;
  const Reference& reference = judge.subject.reference();
  const OutputComparison comparison = Compare(*reference.test_case, reference.outcome, variant);
  if (comparison.agrees()) return std::nullopt;
  return Unsigned(proto::OUR_FAULT, proto::WRONG_RESULT,
                  "the variant differs on the interpreter: " + Describe(comparison));
}

std::optional<Symptom> JudgeResult(const Judge& judge, Words words, const Outcome& actual) {
  const Reference& reference = judge.subject.reference();
  const TestCase& test_case = *reference.test_case;
  if (actual.kind == Outcome::Kind::kUnsupported || actual.kind == Outcome::Kind::kBadCase) {
    return std::nullopt;
  }
  const Outcome variant = judge.subject.Interpret(words);
  if (auto doubt = Doubt(judge, variant, proto::WRONG_RESULT)) return doubt;
  if (!HasFinished(actual)) {
    // No compiler makes a shader twenty times as slow, so it is taken never to end.
    // A mutant's writes may race as soon as a rounding makes them differ.
    const bool is_certain = (actual.kind == Outcome::Kind::kUndefinedBehaviour && !judge.mutate) ||
                            actual.steps > 20 * variant.steps;
    return Unsigned(is_certain ? proto::CONFIRMED : proto::UNCONFIRMED, proto::WRONG_RESULT,
                    "running the output gives " + Account(actual));
  }
  // The variant, and what was emitted, may leave more to a driver than the original does.
  const Outcome& right = judge.mutate ? variant : reference.outcome;
  Outcome expected = right;
  Excuse(expected, variant, actual);
  if (judge.compiler.product() == Product::kModule) Excuse(expected, actual, right);
  const OutputComparison comparison = Compare(test_case, expected, actual);
  if (comparison.agrees()) return std::nullopt;
  return Unsigned(proto::CONFIRMED, proto::WRONG_RESULT, Describe(comparison));
}

Symptom SymptomOf(const Response& response) {
  Symptom symptom = {proto::CONFIRMED, *response.failure, GistOf(response.ending, response.output),
                     absl::StrCat(response.ending, "\n", response.output)};
  if (symptom.verdict == proto::HANG) symptom.gist = {response.ending, ""};
  if (symptom.verdict == proto::INVALID_OUTPUT) symptom.gist = GistOf(response.ending);
  return symptom;
}

// A shader with undefined behaviour may crash or hang a driver that runs it.
absl::StatusOr<Symptom> JudgeFailureInRunning(const Judge& judge, Words words, Symptom symptom) {
  std::optional<Symptom> doubt = judge.baseline->depth == Depth::kRunning
                                     ? Doubt(judge, judge.subject.Interpret(words), symptom.verdict)
                                     : Symptom{proto::UNCONFIRMED};
  if (!doubt) return symptom;
  if (doubt->standing == proto::OUR_FAULT) return *doubt;
  MORPH_ASSIGN_OR_RETURN(const Response idle, Ask(judge, words, Depth::kCompiling));
  if (idle.failure) return SymptomOf(idle);
  symptom.standing = proto::UNCONFIRMED;
  symptom.details +=
      "\nIt fails only when the shader runs, which the interpreter cannot vouch for.";
  return symptom;
}

// Null unless the driver finishes, twice, with the same result.
absl::StatusOr<std::optional<Outcome>> SteadyResult(const Judge& judge) {
  MORPH_ASSIGN_OR_RETURN(const Response first, Ask(judge, judge.subject.words(), Depth::kRunning));
  if (!HasFinished(first.outcome)) return std::nullopt;
  MORPH_ASSIGN_OR_RETURN(const Response second, Ask(judge, judge.subject.words(), Depth::kRunning));
  if (!std::ranges::equal(first.outcome.outputs, second.outcome.outputs, {}, &Output::bytes,
                          &Output::bytes)) {
    return std::nullopt;
  }
  return first.outcome;
}

}  // namespace

absl::Status Judge::ExamineOriginal() {
  const auto found = std::make_shared<Baseline>();
  baseline = found;
  const bool is_driver = compiler.product() == Product::kResult;
  if (is_driver && !subject.reference().test_case) return absl::OkStatus();
  found->depth = Depth::kCompiling;
  if (compiler.product() != Product::kNothing && subject.reference().is_defined()) {
    found->depth = Depth::kRunning;
  } else if (is_driver && !mutate &&
             subject.reference().outcome.kind == Outcome::Kind::kUnsupported) {
    MORPH_ASSIGN_OR_RETURN(const std::optional<Outcome> result, SteadyResult(*this));
    if (result) *found = {Depth::kRunningUnjudged, {}, *result};
  }
  MORPH_ASSIGN_OR_RETURN(Examination examination, Examine(subject.words()));
  if (examination.is_unsupported) found->depth = Depth::kNone;
  if (!examination.symptom) return absl::OkStatus();
  found->failure = std::move(examination.symptom);
  found->failure->standing = proto::ORIGINAL_FAILS;
  found->depth = found->failure->verdict == proto::WRONG_RESULT ? Depth::kCompiling : Depth::kNone;
  return absl::OkStatus();
}

Reference Judge::ReferenceFor(Words words) const {
  if (!mutate || !subject.reference().is_defined()) return subject.reference();
  return {subject.reference().test_case, subject.Interpret(words)};
}

absl::StatusOr<Examination> Judge::Examine(Words words) const {
  const Depth depth = baseline->depth;
  MORPH_ASSIGN_OR_RETURN(Response answer, Ask(*this, words, depth));
  Examination examination = {answer.is_unsupported, {}, std::move(answer)};
  Response& response = examination.response;
  const bool emits = compiler.product() == Product::kModule;
  if (emits && !response.failure && !response.is_unsupported) {
    if (const absl::Status valid = Validate(response.emitted, subject.target()); !valid.ok()) {
      response.failure = proto::INVALID_OUTPUT;
      response.ending = valid.message();
    } else if (depth == Depth::kRunning) {
      response.outcome = subject.Interpret(response.emitted);
    }
  }
  // Most variants go well, and those need neither validating nor interpreting.
  const bool has_result = !response.failure && !response.is_unsupported;
  if (has_result && depth <= Depth::kCompiling) return examination;
  if (has_result && depth == Depth::kRunning && !mutate && HasFinished(response.outcome) &&
      Compare(*subject.reference().test_case, subject.reference().outcome, response.outcome)
          .agrees()) {
    return examination;
  }

  if (const absl::Status valid = Validate(words, subject.target()); !valid.ok()) {
    const std::string details = absl::StrCat("the variant is invalid: ", valid.message());
    examination.symptom = {proto::OUR_FAULT, proto::INVALID_OUTPUT, GistOf(details), details};
  } else if (has_result) {
    examination.symptom = depth == Depth::kRunning ? JudgeResult(*this, words, response.outcome)
                                                   : CompareWithItself(*this, response.outcome);
  } else if (response.failure && compiler.product() == Product::kResult &&
             depth > Depth::kCompiling) {
    MORPH_ASSIGN_OR_RETURN(examination.symptom,
                           JudgeFailureInRunning(*this, words, SymptomOf(response)));
  } else if (response.failure) {
    examination.symptom = SymptomOf(response);
  }
  return examination;
}

}  // namespace morph::campaign
