#include "execution/reference.h"

#include <cstdint>
#include <map>
#include <optional>
#include <utility>

#include "core/io/status_macros.h"
#include "core/ir/decorations.h"
#include "execution/interpreter/interpreter.h"

namespace morph {
namespace {

constexpr uint64_t kMostSlowdown = 50;
// Every invocation runs what a variant adds, however short the original is. Passes keep to about
// this much: see CodeAllowance.
constexpr uint64_t kMostAddedPerInvocation = 30'000;

}  // namespace

Reference::Reference(TestCase test_case, const Freedoms& freedoms, uint64_t max_steps)
    : case_(std::move(test_case)),
      freedoms_(freedoms),
      max_steps_(max_steps),
      outcome_(Interpreter({.max_steps = max_steps, .freedoms = freedoms}).Run(case_)) {}

absl::StatusOr<Reference> Reference::Generate(absl::Span<const uint32_t> words,
                                              const proto::FactSequence& facts, uint64_t seed,
                                              const GenerationOptions& options,
                                              const Freedoms& freedoms) {
  MORPH_ASSIGN_OR_RETURN(TestCase test_case, GenerateTestCase(words, facts, seed, options));
  return Reference(std::move(test_case), freedoms);
}

Reference Reference::With(absl::Span<const uint32_t> words) const {
  return Reference(WithModule(case_, words), freedoms_, steps_for_others());
}

Outcome Reference::RunOutput(absl::Span<const uint32_t> words) const {
  return Interpreter(
             {.max_steps = steps_for_others(), .freedoms = freedoms_, .trusts_guards = true})
      .Run(WithModule(case_, words));
}

bool Reference::UsesUndefinedValues(absl::Span<const uint32_t> words) const {
  return Interpreter({.max_steps = steps_for_others(), .freedoms = freedoms_, .explains = true})
      .Run(WithModule(case_, words))
      .uses_undefined_values;
}

uint64_t Reference::steps_for_others() const {
  return kMostSlowdown * outcome_.steps + kMostAddedPerInvocation * outcome_.invocations +
         max_steps_;
}

std::optional<TestCase> WithSharedSpecialization(const TestCase& test_case,
                                                 absl::Span<const uint32_t> other_module) {
  const std::map<uint32_t, Bytes>& given = test_case.shaders.back().specialization;
  if (given.empty()) return std::nullopt;
  const absl::StatusOr<Module> other = Module::Parse(other_module);
  if (!other.ok()) return std::nullopt;
  std::map<uint32_t, Bytes> shared;
  for (Inst inst : other->globals()) {
    const std::optional<uint32_t> id = FindDecoration(inst, spv::Decoration::SpecId);
    if (id && given.contains(*id)) shared[*id] = given.at(*id);
  }
  if (shared.size() == given.size()) return std::nullopt;
  TestCase result = test_case;
  result.shaders.back().specialization = std::move(shared);
  return result;
}

}  // namespace morph
