#include "campaign/groups/key.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/crc/crc32c.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "campaign/folder/layout.h"
#include "campaign/groups/kinship.h"
#include "campaign/reduction/operations.h"
#include "campaign/reduction/steps.h"
#include "campaign/symptoms/traits.h"
#include "campaign/text.h"
#include "reducer/reducer.h"

namespace morph::campaign {
namespace {

std::string WhatIsLeft(const proto::Finding& finding) {
  if (finding.standing() == proto::OUR_FAULT) return absl::StrJoin(finding.kinds(), " ");
  if (finding.is_flaky()) return "flaky";
  if (finding.needs_size()) return "large";
  if (finding.is_cut_short() || (!finding.is_reduced() && finding.operations().empty())) {
    return "not reduced";
  }
  return absl::StrJoin(KinsOf(finding), " ");
}

void SetKey(proto::Grouping grouping, proto::Finding& finding) {
  std::vector<std::string> parts = {proto::Standing_Name(finding.standing()),
                                    proto::Failure_Name(finding.verdict()), finding.stage(),
                                    finding.signature()};
  if (grouping != proto::BY_SIGNATURE) parts.push_back(finding.blamed_pass());
  if (grouping == proto::BY_OPERATIONS) parts.push_back(WhatIsLeft(finding));
  std::erase(parts, "");
  finding.set_key(absl::StrJoin(parts, "; "));
  const std::string verdict = absl::AsciiStrToLower(proto::Failure_Name(finding.verdict()));
  finding.set_id(absl::StrFormat("%s-%08x", absl::StrReplaceAll(verdict, {{"_", "-"}}),
                                 static_cast<uint32_t>(absl::ComputeCrc32c(finding.key()))));
}

void DescribeSteps(const Reproducer& reproducer, proto::Finding& finding) {
  const Test& variant = reproducer.variant.test;
  finding.set_seed(variant.seed);
  finding.set_steps(variant.steps.size());
  finding.set_is_shrunk(reproducer.is_shrunk);
  finding.set_mutate(variant.is_mutant);
  finding.set_added_instructions(static_cast<int32_t>(InstructionCount(variant.words) -
                                                      InstructionCount(variant.origin->words)));
  // Hundreds of steps would name everything.
  if (!reproducer.is_shrunk) return;
  for (const std::string& kind : MainKinds(variant.steps)) finding.add_kinds(kind);
  if (const absl::StatusOr<Module> module = Module::Parse(variant.words); module.ok()) {
    for (const std::string& opcode : AddedOpcodes(variant.origin->context.module(), *module)) {
      finding.add_opcodes(opcode);
    }
  }
  for (uint32_t probe : variant.probes) {
    const std::string_view name = variant.program->probes()[probe].generator->name;
    if (std::ranges::count(finding.generators(), name) == 0) finding.add_generators(name);
  }
  for (const Pass* pass : variant.passes) {
    if (std::ranges::count(finding.passes(), pass->name) == 0) finding.add_passes(pass->name);
  }
}

}  // namespace

void DescribeFinding(const Reproducer& reproducer, proto::Finding& finding) {
  const Evidence &variant = reproducer.variant, &reduced = reproducer.reduced;
  finding.set_format_version(kCampaignFormatVersion);
  finding.set_standing(variant.symptom.standing);
  finding.set_verdict(variant.symptom.verdict);
  finding.set_stage(variant.symptom.stage);
  finding.set_needs_inputs(variant.symptom.input.has_value());
  finding.set_message(reproducer.signature.message);
  finding.set_signature(reproducer.signature.text);
  finding.mutable_flags()->Assign(variant.flags.begin(), variant.flags.end());
  finding.add_modules(variant.test.origin->name);
  finding.set_occurrences(1);
  DescribeSteps(reproducer, finding);
  if (reproducer.is_origin_wrong && reproducer.is_reduced &&
      finding.verdict() == proto::WRONG_RESULT) {
    finding.set_wrong_output(variant.symptom.output ? Printable(variant.symptom.output->name)
                                                    : "none");
  }
  // A pass is the same whatever its argument.
  finding.set_blamed_pass(reproducer.blamed_pass.substr(0, reproducer.blamed_pass.find('=')));
  if (const absl::StatusOr<Module> module = Module::Parse(reduced.test.words);
      variant.test.program && module.ok()) {
    finding.set_traits(TraitsOf(*module, {finding.blamed_pass()}));
  }
  finding.mutable_reduced_flags()->Assign(reduced.flags.begin(), reduced.flags.end());
  finding.set_reduced_instructions(InstructionCount(reduced.test.words));
  finding.mutable_operations()->Assign(reproducer.operations.begin(), reproducer.operations.end());
  finding.mutable_effects()->Assign(reproducer.effects.begin(), reproducer.effects.end());
  finding.set_is_reduced(reproducer.is_reduced);
  finding.set_is_cut_short(reproducer.is_cut_short);
  finding.set_needs_size(reproducer.needs_size);
  finding.set_is_flaky(reproducer.is_flaky);
  SetKey(reproducer.signature.grouping, finding);
}

}  // namespace morph::campaign
