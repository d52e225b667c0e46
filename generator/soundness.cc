#include "generator/soundness.h"

#include <cstdint>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/ir/assembly.h"
#include "execution/interpreter/interpreter.h"
#include "execution/summary.h"

namespace morph::generator {

absl::StatusOr<std::vector<Outcome>> ExpectedResults(const std::vector<TestCase>& inputs,
                                                     const Freedoms& freedoms) {
  const absl::Status valid = Validate(inputs[0].shaders.back().words, Program::validator());
  if (!valid.ok()) return absl::InternalError(absl::StrCat("it is invalid: ", valid.message()));
  std::vector<Outcome> outcomes;
  for (const TestCase& input : inputs) {
    const Outcome& outcome = outcomes.emplace_back(Interpreter({.freedoms = freedoms}).Run(input));
    if (outcome.kind != Outcome::Kind::kFinished) {
      return absl::InternalError(absl::StrCat(NameOf(outcome.kind), ": ", outcome.message));
    }
    const OutputCounts counts = CountOutputs(input, outcome);
    if (counts.fragile + counts.undefined != 0 || outcome.took_fragile_branch) {
      const Outcome explained = Interpreter({.freedoms = freedoms, .explains = true}).Run(input);
      return absl::InternalError("it is not certain: " + DescribeCauses(input, explained));
    }
  }
  return outcomes;
}

absl::Status CheckProgram(const Program& program) {
  const Freedoms& freedoms = program.features().freedoms;
  absl::Status whole = ExpectedResults(program.Inputs(program.all()), freedoms).status();
  if (whole.ok()) return whole;
  for (uint32_t probe : program.all()) {
    const absl::Status alone = ExpectedResults(program.Inputs({probe}), freedoms).status();
    if (alone.ok()) continue;
    return absl::InternalError(
        absl::StrCat("probe ", probe, ", from ", program.probes()[probe].generator->name, ": ",
                     alone.message(), "\n", Disassemble(program.Link({probe})).value_or("")));
  }
  // It needs several, so all go that can.
  Selection needed = program.all();
  for (uint32_t probe : program.all()) {
    Selection fewer = needed;
    std::erase(fewer, probe);
    if (!ExpectedResults(program.Inputs(fewer), freedoms).ok()) needed = fewer;
  }
  return absl::InternalError(
      absl::StrCat(whole.message(), "\n", Disassemble(program.Link(needed)).value_or("")));
}

}  // namespace morph::generator
