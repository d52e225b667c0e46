#include "campaign/oracles/result.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "execution/comparison.h"
#include "execution/format.h"
#include "execution/places.h"
#include "execution/shader_interface.h"
#include "execution/summary.h"

namespace morph::campaign {
namespace {

constexpr size_t kMostWrongOutputs = 32;
// It is the cause of every confirmed one, since one bug may give a wrong value in one test and
// undefined behaviour in the next.
constexpr char kWrongResult[] = "wrong result";

Symptom WrongResult(proto::Standing standing, std::string cause, std::string details,
                    size_t input) {
  return {.standing = standing,
          .verdict = proto::WRONG_RESULT,
          .cause = std::move(cause),
          .details = std::move(details),
          .input = input};
}

// Makes fragile whatever `other`, an equally correct run, shows to be no evidence against `actual`.
// The rest stays certain, since a finding's script expects it.
void LoosenBy(const Outcome& other, const Outcome& actual, Outcome& expected) {
  for (size_t i = 0; i < expected.outputs.size(); ++i) {
    Output& output = expected.outputs[i];
    output.certainty.resize(output.bytes.size(), Certainty::kCertain);
    const auto loosen = [&](uint64_t byte) {
      output.certainty[byte] = std::max(output.certainty[byte], Certainty::kFragile);
    };
    const Output& others = other.outputs[i];
    for (size_t byte = 0; byte < others.certainty.size(); ++byte) {
      if (others.certainty[byte] == Certainty::kFragile) loosen(byte);
    }
    const std::vector<Agreement> verdicts = CompareBytes(others, actual.outputs[i]);
    for (const auto& [offset, tolerance] : others.tolerances) {
      const auto own = output.tolerances.find(offset);
      const uint32_t size = ComponentSize(tolerance.format);
      const bool adds_nothing =
          own != output.tolerances.end() && own->second.error >= tolerance.error &&
          own->second.step == tolerance.step &&
          std::memcmp(&output.bytes[offset], &others.bytes[offset], size) == 0;
      if (adds_nothing || verdicts[offset] == Agreement::kDifferent ||
          CertaintyOf(others, offset, size) == Certainty::kUndefined) {
        continue;
      }
      for (uint32_t byte = 0; byte < size; ++byte) loosen(offset + byte);
    }
  }
}

void LoosenWhereUndefined(const Outcome& actual, Outcome& expected) {
  for (size_t i = 0; i < expected.outputs.size(); ++i) {
    const std::vector<Certainty>& actuals = actual.outputs[i].certainty;
    for (size_t byte = 0; byte < actuals.size(); ++byte) {
      if (actuals[byte] == Certainty::kUndefined)
        expected.outputs[i].certainty[byte] = Certainty::kUndefined;
    }
  }
}

uint64_t InvocationsOf(const TestCase& test_case) {
  if (const Draw* draw = std::get_if<Draw>(&test_case.work)) {
    return uint64_t{draw->width} * draw->height;
  }
  if (const LoneStage* stage = std::get_if<LoneStage>(&test_case.work)) return stage->instances;
  const absl::StatusOr<ShaderInterface> interface = Reflect(test_case.shaders.back());
  uint64_t count = 1;
  for (size_t i = 0; i < 3; ++i) {
    count *= std::get<Dispatch>(test_case.work).workgroups[i];
    if (interface.ok()) count *= interface->workgroup_size[i];
  }
  return count;
}

// How many words of the resource each invocation has to itself, judging by those that change.
uint64_t WordsPerInvocation(const Bytes& before, const Bytes& after, uint64_t invocations) {
  const auto first = std::ranges::mismatch(before, after).in1 - before.begin();
  const auto last =
      before.rend() - std::mismatch(before.rbegin(), before.rend(), after.rbegin()).first;
  if (first >= last || invocations == 0) return 1;
  const uint64_t words = (last + 3) / 4 - first / 4;
  return (words + invocations - 1) / invocations;
}

std::vector<WrongOutput> WrongOutputs(const TestCase& test_case, const Outcome& expected,
                                      const Outcome& actual) {
  const Places places(test_case);
  const uint64_t invocations = InvocationsOf(test_case);
  std::vector<WrongOutput> outputs;
  std::set<std::string> names;
  for (uint32_t index = 0; index < test_case.resources.size(); ++index) {
    const Resource& resource = test_case.resources[index];
    const std::string role = RoleOf(test_case, index);
    const std::vector<Agreement> verdicts =
        CompareBytes(expected.outputs[index], actual.outputs[index]);
    const uint64_t stride =
        resource.format
            ? 1
            : WordsPerInvocation(resource.bytes, expected.outputs[index].bytes, invocations);
    for (uint64_t offset = 0; offset < verdicts.size() && outputs.size() < kMostWrongOutputs;
         ++offset) {
      if (verdicts[offset] != Agreement::kDifferent) continue;
      const Place place = places.At(index, offset);
      std::string member = place.description;
      std::erase_if(member, absl::ascii_isdigit);
      std::string name = absl::StrCat(role, " ", member, " ", place.offset / 4 % stride);
      if (names.insert(name).second) outputs.push_back({std::move(name), role, offset});
      offset = place.offset + place.format.size() - 1;
    }
  }
  return outputs;
}

std::vector<WrongOutput> WrongProbes(const generator::Program& program, const TestCase& test_case,
                                     const Outcome& expected, const Outcome& actual) {
  std::vector<WrongOutput> outputs;
  std::set<std::optional<uint32_t>> probes;
  for (uint32_t index = 0; index < test_case.resources.size(); ++index) {
    const std::vector<Agreement> verdicts =
        CompareBytes(expected.outputs[index], actual.outputs[index]);
    for (uint64_t offset = 0; offset < verdicts.size(); ++offset) {
      if (verdicts[offset] != Agreement::kDifferent) continue;
      const std::optional<uint32_t> probe = program.WriterOf(test_case, index, offset);
      if (!probes.insert(probe).second) continue;
      const std::string role = RoleOf(test_case, index);
      outputs.push_back({probe ? absl::StrCat("probe ", *probe) : role, role, offset, probe});
    }
  }
  return outputs;
}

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

Symptom UnfinishedOutput(const Test& test, size_t input, const Outcome& right, const Outcome& own,
                         const Outcome& actual) {
  // No compiler makes a shader twenty times as slow, so it is taken never to end.
  // A mutant's writes may race as soon as a rounding makes them differ.
  const bool is_wrong = (actual.kind == Outcome::Kind::kUndefinedBehaviour &&
                         !(test.is_mutant && actual.is_data_race)) ||
                        actual.steps > 20 * own.steps;
  // The other side of such a branch may be undefined, and a correct compiler may take it.
  const bool is_certain = is_wrong && !right.took_fragile_branch && !own.took_fragile_branch;
  const std::string details = "running the output gives " + Account(actual);
  if (own.has_killed && actual.has_demoted) {
    return WrongResult(proto::UNCONFIRMED, "the output goes on after OpKill, as Vulkan allows",
                       details, input);
  }
  if (own.has_equal_writes && actual.is_data_race) {
    return WrongResult(proto::UNCONFIRMED,
                       "the output has a race, but so do the test's equal writes", details, input);
  }
  if (is_certain) return WrongResult(proto::CONFIRMED, kWrongResult, details, input);
  return WrongResult(proto::UNCONFIRMED, "the output does not finish, which a rounding may explain",
                     details, input);
}

}  // namespace

std::string Account(const Outcome& outcome) {
  return absl::StrCat(NameOf(outcome.kind), ": ", outcome.message);
}

bool Agrees(const Test& test, size_t input, const Freedoms& freedoms, const Outcome& actual) {
  return HasFinished(actual) && Compare(test.expectation->inputs()[input],
                                        test.expectation->On(input, freedoms).outcome(), actual)
                                    .agrees();
}

Outcome OwnResult(const Test& test, size_t input, const Freedoms& freedoms) {
  const TestCase& test_case = test.expectation->inputs()[input];
  if (test_case.shaders.back().words == test.words)
    return test.expectation->On(input, freedoms).outcome();
  return test.expectation->On(input, freedoms).With(test.words).outcome();
}

std::optional<Symptom> FaultOfTest(const Test& test, size_t input, const Freedoms& freedoms,
                                   const Outcome& own) {
  const bool makes_equal_writes_differ =
      test.is_mutant && own.is_data_race &&
      test.expectation->On(input, freedoms).outcome().has_equal_writes;
  if (own.kind == Outcome::Kind::kUndefinedBehaviour && !makes_equal_writes_differ) {
    return WrongResult(proto::OUR_FAULT, "the variant has undefined behaviour",
                       "the variant has " + Account(own), input);
  }
  if (!HasFinished(own)) {
    const std::string cause = "the interpreter cannot judge the variant";
    return WrongResult(proto::UNCONFIRMED, cause, absl::StrCat(cause, ": ", Account(own)), input);
  }
  if (test.is_mutant || Agrees(test, input, freedoms, own)) return std::nullopt;
  const std::string cause = "the variant differs on the interpreter";
  const Reference& reference = test.expectation->On(input, freedoms);
  return WrongResult(
      proto::OUR_FAULT, cause,
      absl::StrCat(cause, ": ", Describe(Compare(reference.test_case(), reference.outcome(), own))),
      input);
}

ResultVerdict WeighResult(const Test& test, size_t input, const Freedoms& freedoms,
                          const Outcome& actual, bool is_interpreted) {
  const Outcome own = OwnResult(test, input, freedoms);
  if (std::optional<Symptom> fault = FaultOfTest(test, input, freedoms, own)) return {{*fault}};
  const Outcome& right = test.is_mutant ? own : test.expectation->On(input, freedoms).outcome();
  if (!HasFinished(actual)) return {{UnfinishedOutput(test, input, right, own, actual)}, right};

  // The variant, and what was emitted, may leave more to a driver than the original does.
  ResultVerdict verdict = {{}, right};
  LoosenBy(own, actual, verdict.expected);
  const TestCase& test_case = test.expectation->inputs()[input];
  auto comparison = Compare(test_case, verdict.expected, actual);
  if (comparison.agrees()) return verdict;
  const std::string first_details = Describe(comparison);
  const auto unconfirmed = [&](const char* cause) {
    verdict.symptoms = {WrongResult(proto::UNCONFIRMED, cause, first_details, input)};
    return verdict;
  };
  if (is_interpreted) {
    LoosenBy(actual, right, verdict.expected);
    comparison = Compare(test_case, verdict.expected, actual);
    // The compiler may have made an exact value hang on a rounding, or only regrouped it in a way
    // that the test's tolerance does not foresee.
    if (comparison.agrees()) return unconfirmed("a value differs, which a rounding may explain");
  }
  // An operand that is only just within its domain may give poison once a compiler has rounded it.
  // That spreads even to `x * 0`, which is certain for an `x` that is merely fragile.
  if (right.took_fragile_branch || own.took_fragile_branch) {
    LoosenWhereUndefined(actual, verdict.expected);
    comparison = Compare(test_case, verdict.expected, actual);
    if (comparison.agrees())
      return unconfirmed("a value is undefined, which a rounding may explain");
  }
  const Symptom symptom = WrongResult(proto::CONFIRMED, kWrongResult, Describe(comparison), input);
  for (WrongOutput& output : test.program
                                 ? WrongProbes(*test.program, test_case, verdict.expected, actual)
                                 : WrongOutputs(test_case, verdict.expected, actual)) {
    verdict.symptoms.emplace_back(symptom).output = std::move(output);
  }
  return verdict;
}

std::vector<Symptom> CompareRoughly(const TestCase& test_case, const Outcome& earlier,
                                    const Outcome& actual) {
  for (size_t i = 0; i < actual.outputs.size(); ++i) {
    if (IsRoughlyEqual(test_case.resources[i], earlier.outputs[i].bytes, actual.outputs[i].bytes)) {
      continue;
    }
    const std::string cause = "the driver disagrees with itself, and the interpreter cannot judge";
    return {WrongResult(proto::UNCONFIRMED, cause,
                        Describe(Compare(test_case, earlier, actual)) + cause, 0)};
  }
  return {};
}

bool IsWrongAt(const WrongOutput& output, const TestCase& test_case, const Outcome& expected,
               const Outcome& actual) {
  for (uint32_t index = 0; index < actual.outputs.size(); ++index) {
    if (RoleOf(test_case, index) != output.role) continue;
    const std::vector<Agreement> verdicts =
        CompareBytes(expected.outputs[index], actual.outputs[index]);
    // Another byte of the same word may be the one that differs now.
    for (uint64_t byte = output.offset & ~uint64_t{3};
         byte <= (output.offset | 3) && byte < verdicts.size(); ++byte) {
      if (verdicts[byte] == Agreement::kDifferent) return true;
    }
  }
  return false;
}

}  // namespace morph::campaign
