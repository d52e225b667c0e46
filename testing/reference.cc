#include "testing/reference.h"

#include <cstdint>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/io/status_macros.h"
#include "core/ir/decorations.h"
#include "execution/comparison.h"
#include "execution/inputs/generator.h"
#include "execution/interpreter/interpreter.h"
#include "proto/facts.pb.h"

namespace morph {
namespace {

constexpr uint64_t kMostOriginalSteps = 20'000'000;

// A shader that is written for a large picture may draw nothing in a small one.
const GenerationOptions kPicture = {.picture_size = 256, .draws_only_patches = true};

// A variant may be slower than its original, but not without end.
uint64_t MostVariantSteps(uint64_t original_steps) { return 200 * original_steps + 20'000'000; }

proto::FactSequence UniformFacts(const Context& context) {
  proto::FactSequence facts;
  for (const KnownUniform& uniform : context.facts().uniforms()) {
    proto::FactConstantUniform& fact = *facts.add_fact()->mutable_constant_uniform_fact();
    proto::UniformBufferElementDescriptor& element =
        *fact.mutable_uniform_buffer_element_descriptor();
    const Inst variable = context.module().def(uniform.variable);
    element.set_descriptor_set(FindDecoration(variable, spv::Decoration::DescriptorSet).value());
    element.set_binding(FindDecoration(variable, spv::Decoration::Binding).value());
    element.mutable_index()->Add(uniform.path.begin(), uniform.path.end());
    fact.mutable_constant_word()->Add(uniform.words.begin(), uniform.words.end());
  }
  return facts;
}

}  // namespace

absl::StatusOr<Reference> Reference::Of(const Context& original, uint64_t seed) {
  MORPH_ASSIGN_OR_RETURN(
      TestCase test_case,
      GenerateTestCase(original.module().Write(), UniformFacts(original), seed, kPicture));
  Outcome outcome = Interpreter({.max_steps = kMostOriginalSteps}).Run(test_case);
  if (outcome.kind != Outcome::Kind::kFinished)
    return absl::FailedPreconditionError(outcome.message);
  return Reference(std::move(test_case), std::move(outcome));
}

absl::StatusOr<Reference> Reference::ForMutant(const Module& mutant) const {
  TestCase test_case = WithModule(case_, mutant.Write());
  Outcome outcome = Interpreter({.max_steps = MostVariantSteps(outcome_.steps)}).Run(test_case);
  if (outcome.kind != Outcome::Kind::kFinished) return absl::InternalError(outcome.message);
  return Reference(std::move(test_case), std::move(outcome));
}

absl::Status Reference::Check(const Module& variant) const {
  Interpreter interpreter({.max_steps = MostVariantSteps(outcome_.steps)});
  return Check(variant, interpreter);
}

absl::Status Reference::Check(const Module& variant, Executor& executor) const {
  const Outcome outcome = executor.Run(WithModule(case_, variant.Write()));
  if (outcome.kind != Outcome::Kind::kFinished) {
    return absl::InternalError(absl::StrCat("the variant does not finish: ", outcome.message));
  }
  const OutputComparison comparison = Compare(case_, outcome_, outcome);
  if (comparison.agrees()) return absl::OkStatus();
  return absl::InternalError(absl::StrCat("the variant differs: ", Describe(comparison)));
}

absl::Status CheckSameBehaviour(const Context& original, const Module& variant) {
  absl::Status obstacle;
  bool compared = false;
  for (uint64_t seed = 1; seed <= 4; ++seed) {
    const absl::StatusOr<Reference> reference = Reference::Of(original, seed);
    obstacle.Update(reference.status());
    if (!reference.ok()) continue;
    MORPH_RETURN_IF_ERROR(reference->Check(variant));
    compared = true;
  }
  if (compared || absl::IsUnimplemented(obstacle)) return absl::OkStatus();
  return absl::InternalError(absl::StrCat("the original has no result: ", obstacle.message()));
}

}  // namespace morph
