#include "testing/reference.h"

#include <cstdint>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/io/status_macros.h"
#include "core/ir/decorations.h"
#include "execution/comparison.h"
#include "proto/facts.pb.h"

namespace morph {
namespace {

// A shader that is written for a large picture may draw nothing in a small one.
const GenerationOptions kPicture = {.picture_size = 256, .draws_only_patches = true};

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

absl::StatusOr<Reference> IfDefined(Reference reference) {
  const Outcome& outcome = reference.outcome();
  if (reference.is_defined()) return reference;
  return outcome.kind == Outcome::Kind::kUnsupported ? absl::UnimplementedError(outcome.message)
                                                     : absl::InternalError(outcome.message);
}

absl::Status CheckOutcome(const Reference& reference, const Outcome& outcome) {
  if (outcome.kind != Outcome::Kind::kFinished) {
    return absl::InternalError(absl::StrCat("the variant does not finish: ", outcome.message));
  }
  const OutputComparison comparison = Compare(reference.test_case(), reference.outcome(), outcome);
  if (comparison.agrees()) return absl::OkStatus();
  return absl::InternalError(absl::StrCat("the variant differs: ", Describe(comparison)));
}

}  // namespace

absl::StatusOr<Reference> DefinedReference(const Context& original, uint64_t seed,
                                           const Freedoms& freedoms) {
  MORPH_ASSIGN_OR_RETURN(Reference reference,
                         Reference::Generate(original.module().Write(), UniformFacts(original),
                                             seed, kPicture, freedoms));
  return IfDefined(std::move(reference));
}

absl::StatusOr<Reference> DefinedMutant(const Reference& reference, const Module& mutant) {
  return IfDefined(reference.With(mutant.Write()));
}

absl::Status CheckAgrees(const Reference& reference, const Module& variant) {
  return CheckOutcome(reference, reference.With(variant.Write()).outcome());
}

absl::Status CheckAgrees(const Reference& reference, const Module& variant, Executor& executor) {
  return CheckOutcome(reference, executor.Run(WithModule(reference.test_case(), variant.Write())));
}

absl::Status CheckSameBehaviour(const Context& original, const Module& variant,
                                std::string_view why_not_run) {
  absl::Status obstacle;
  bool compared = false;
  for (uint64_t seed = 1; seed <= 4; ++seed) {
    const absl::StatusOr<Reference> reference = DefinedReference(original, seed);
    obstacle.Update(reference.status());
    if (!reference.ok()) continue;
    MORPH_RETURN_IF_ERROR(CheckAgrees(*reference, variant));
    compared = true;
  }
  if (compared) {
    return why_not_run.empty() ? absl::OkStatus()
                               : absl::InternalError("the test says that its shader cannot be run");
  }
  if (!why_not_run.empty() && absl::IsUnimplemented(obstacle) &&
      absl::StrContains(obstacle.message(), why_not_run)) {
    return absl::OkStatus();
  }
  return absl::InternalError(absl::StrCat("the original has no result: ", obstacle.message()));
}

}  // namespace morph
