#include "campaign/report/evidence.h"

#include <optional>
#include <ranges>
#include <string>

#include "campaign/oracles/result.h"
#include "execution/inputs/generator.h"
#include "execution/interpreter/interpreter.h"
#include "execution/summary.h"

namespace morph::campaign {

const Words* LastEmitted(const Evidence& evidence) {
  for (const StageOutput& output : std::views::reverse(evidence.judgement.outputs)) {
    if (!output.module.empty()) return &output.module;
  }
  return nullptr;
}

bool HasWrongValues(const Evidence& evidence) {
  return evidence.symptom.input && evidence.symptom.output &&
         !evidence.judgement.expected.outputs.empty() && !evidence.judgement.actual.outputs.empty();
}

std::string UndefinedCauses(const Evidence& evidence, const Target& target) {
  if (LastEmitted(evidence) == nullptr || !HasWrongValues(evidence)) return "";
  const TestCase emitted = CaseThatRan(evidence);
  if (CountOutputs(emitted, evidence.judgement.actual).undefined == 0) return "";
  const Outcome explained =
      Interpreter({.freedoms = target.profile().freedoms, .explains = true}).Run(emitted);
  return HasFinished(explained) ? DescribeCauses(emitted, explained) : "";
}

TestCase CaseThatRan(const Evidence& evidence) {
  const Words* emitted =
      evidence.symptom.verdict == proto::INVALID_OUTPUT ? nullptr : LastEmitted(evidence);
  return WithModule(evidence.test.expectation->inputs()[*evidence.symptom.input],
                    emitted != nullptr ? *emitted : evidence.test.words);
}

std::optional<Outcome> ExpectedOf(const Evidence& evidence, const Target& target) {
  const Freedoms& freedoms = target.profile().freedoms;
  const size_t input = *evidence.symptom.input;
  if (!evidence.judgement.expected.outputs.empty()) return evidence.judgement.expected;
  // The interpreter may not be given a variant that we have made invalid.
  const Outcome expected = evidence.test.is_mutant && evidence.symptom.standing != proto::OUR_FAULT
                               ? OwnResult(evidence.test, input, freedoms)
                               : evidence.test.expectation->On(input, freedoms).outcome();
  return HasFinished(expected) ? std::optional(expected) : std::nullopt;
}

}  // namespace morph::campaign
