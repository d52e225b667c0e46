#include "campaign/reduction/probe.h"

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>

#include "campaign/known/matching.h"
#include "campaign/oracles/baseline.h"
#include "campaign/oracles/result.h"
#include "core/io/status_macros.h"

namespace morph::campaign {

absl::StatusOr<Judgement> Probe::Judge(const Test& test, const Flags& flags) {
  if (target_.is_stopped()) return absl::CancelledError("the device was lost");
  MORPH_ASSIGN_OR_RETURN(
      Judgement judgement,
      campaign::Judge(test, target_, {flags, limits, request_.options.earlier_result}));
  if (test.origin != nullptr) DropInherited(request_.symptoms_of_origin, judgement);
  if (!target_.is_stopped()) return judgement;
  if (!judgement.symptoms.empty() && judgement.symptoms[0].lost_device) {
    lost_device = {test, flags, judgement.symptoms[0], judgement};
  }
  return absl::CancelledError("the device was lost");
}

absl::StatusOr<std::optional<Evidence>> Probe::Try(Test test, const Flags& flags) {
  for (int i = 0; i < tries; ++i) {
    MORPH_ASSIGN_OR_RETURN(Judgement judgement, Judge(test, flags));
    for (Symptom symptom : judgement.symptoms) {
      if (!IsSought(symptom, test, judgement)) continue;
      if (symptom.output) sought.output = symptom.output;
      return Evidence{std::move(test), flags, std::move(symptom), std::move(judgement)};
    }
  }
  return std::nullopt;
}

absl::StatusOr<bool> Probe::Shows(Test test, const Flags& flags) {
  if (should_stop()) return absl::CancelledError("the time is up");
  if (has_waited_enough()) return false;
  MORPH_ASSIGN_OR_RETURN(const std::optional<Evidence> evidence, Try(std::move(test), flags));
  if (evidence && sought.verdict == proto::HANG) waited_ += limits.time;
  return evidence.has_value();
}

void Probe::Seek(const Symptom& symptom) {
  sought = symptom;
  signature = SignatureOf(symptom);
}

bool Probe::IsKnown(std::string_view pass) const {
  return std::ranges::any_of(request_.known, [&](const proto::KnownBug& bug) {
    return bug.grouping() == proto::BY_PASS &&
           bug.finding().blamed_pass() == pass.substr(0, pass.find('=')) &&
           HasSignature(bug, sought.verdict, sought.stage, signature.text);
  });
}

bool Probe::IsSought(const Symptom& symptom, const Test& test, const Judgement& judgement) const {
  if (symptom.standing != sought.standing || symptom.verdict != sought.verdict ||
      symptom.stage != sought.stage || !Matches(signature.text, SignatureOf(symptom).text)) {
    return false;
  }
  // Undefined behaviour or an endless loop needs more code to show it than a wrong value does.
  if (sought.output && !symptom.output) return false;
  if (!sought.output && symptom.output && is_origin_wrong()) return false;
  return !output ||
         (symptom.output && IsWrongAt(*output, test.expectation->inputs()[*symptom.input],
                                      judgement.expected, judgement.actual));
}

}  // namespace morph::campaign
