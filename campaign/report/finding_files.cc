#include "campaign/report/finding_files.h"

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "campaign/report/emitted_diff.h"
#include "campaign/report/evidence.h"
#include "campaign/report/issue.h"
#include "campaign/text.h"
#include "core/engine/replayer.h"
#include "core/engine/sequence_file.h"
#include "core/io/facts_file.h"
#include "core/io/json.h"
#include "core/io/line_diff.h"
#include "core/io/module_file.h"
#include "core/ir/assembly.h"
#include "execution/amber/writer.h"
#include "execution/picture.h"
#include "execution/stored_case.h"
#include "google/protobuf/text_format.h"
#include "reducer/readable_assembly.h"

namespace morph::campaign {
namespace {

void AddModule(const std::string& stem, const Words& words, Files& files) {
  files[stem + ".spv"] = ModuleBytes(words);
  const absl::StatusOr<std::string> text = Disassemble(words);
  files[stem + ".spvasm"] = text.ok() ? *text : absl::StrCat("; ", text.status().message(), "\n");
}

// What each stage passed on. The last file of a kind is STEM.EXT, and an earlier one STEM.N.EXT.
void AddEmitted(const std::string& stem, const Judgement& judgement, Files& files) {
  const auto stem_for = [&](size_t stage, std::string_view extension) {
    return files.contains(absl::StrCat(stem, ".", extension)) ? absl::StrCat(stem, ".", stage)
                                                              : stem;
  };
  for (size_t stage = judgement.outputs.size(); stage > 0; --stage) {
    const Words& module = judgement.outputs[stage - 1].module;
    if (!module.empty()) AddModule(stem_for(stage, "spv"), module, files);
  }
  // These come second, so that a stage's own assembly text never replaces a module's.
  for (size_t stage = judgement.outputs.size(); stage > 0; --stage) {
    const std::optional<Text>& text = judgement.outputs[stage - 1].text;
    if (text)
      files[absl::StrCat(stem_for(stage, text->extension), ".", text->extension)] = text->bytes;
  }
}

std::string StepsInWords(const Recording& steps) {
  constexpr size_t kLongestMessage = 200;
  google::protobuf::TextFormat::Printer printer;
  printer.SetSingleLineMode(true);
  printer.SetUseShortRepeatedPrimitives(true);
  const proto::TransformationSequence sequence = ToSequence(steps);
  std::string text;
  for (int i = 0; i < sequence.transformation_size(); ++i) {
    const std::shared_ptr<const Step> step = Unwrap(sequence.transformation(i));
    std::string fields;
    printer.PrintToString(*step, &fields);
    if (fields.size() > kLongestMessage) fields = fields.substr(0, kLongestMessage) + "...";
    absl::StrAppendFormat(&text, "%d. %s: %s\n   %s\n", i + 1, Kind::Of(*step)->name(),
                          Kind::Of(*step)->summary(), fields);
  }
  return text;
}

void AddSteps(const Reproducer& reproducer, Files& files) {
  const Test& test = reproducer.variant.test;
  proto::Provenance provenance;
  provenance.set_seed(test.seed);
  provenance.set_input_checksum(ModuleChecksum(test.origin->words));
  provenance.set_first_overflow_id(reproducer.first_overflow_id);
  *provenance.mutable_fact() = test.origin->facts.fact();
  files["variant.transformations"] = SerializeSequence(test.steps, provenance);
  files["steps.txt"] = StepsInWords(test.steps);
  if (test.origin->facts.fact().empty()) return;
  files["original.facts"] = ToJson(test.origin->facts);
  files["variant.facts"] = ToJson(UniformFactsOf(test.origin->facts.fact()));
}

void AddPictures(const TestCase& test_case, const Outcome& expected, const Outcome& actual,
                 Files& files) {
  const std::optional<uint32_t> picture = PictureOf(test_case);
  if (!picture) return;
  const auto add = [&](const std::string& name, const absl::StatusOr<std::string>& png) {
    if (png.ok()) files[name] = *png;
  };
  const Resource& image = test_case.resources[*picture];
  add("expected.png", EncodePng(image, expected.outputs[*picture]));
  if (actual.outputs.empty()) return;
  add("actual.png", EncodePng(image, actual.outputs[*picture]));
  add("difference.png",
      EncodeDifferencePng(image, expected.outputs[*picture], actual.outputs[*picture]));
}

// The names of one reproducer's files.
struct Names {
  std::string emitted, inputs, script, output;
};

void AddEvidence(const Evidence& evidence, const Names& names, const Target& target, Files& files) {
  files[names.output] =
      absl::StrCat(evidence.symptom.details, "\n", UndefinedCauses(evidence, target));
  AddEmitted(names.emitted, evidence.judgement, files);
  if (!evidence.symptom.input) return;
  files[names.inputs] = SerializeCase(evidence.test.expectation->inputs()[*evidence.symptom.input]);
  const std::optional<Outcome> expected = ExpectedOf(evidence, target);
  const absl::StatusOr<std::string> script =
      amber::WriteScript(CaseThatRan(evidence), expected ? &*expected : nullptr);
  if (script.ok()) files[names.script] = *script;
}

std::string ReproScript() {
  return absl::StrFormat(R"sh(#!/bin/sh
# Exits with 0 while the fault is there, with 1 once it is gone, and with 2 if it cannot tell.
# Give it a module to judge that one instead, as a reducer's interestingness test does.
# Pass --target=T to try another build. SPIRV_MORPH_CAMPAIGN may name the program to run.
# With --bisect the exit codes are those of `git bisect run`: 0 good, 1 bad and 125 to skip.
found_by=%s
[ -x "$found_by" ] || found_by=spirv-morph-campaign
exec "${SPIRV_MORPH_CAMPAIGN:-$found_by}" --reproduce="$(dirname -- "$0")" "$@"
)sh",
                         ShellWord(std::filesystem::read_symlink(kThisProgram).string()));
}

}  // namespace

Files ReducedFiles(const Reproducer& reproducer, const Target& target) {
  Files files;
  const Words& words = reproducer.reduced.test.words;
  AddModule("reduced", words, files);
  if (reproducer.reduced.symptom.standing != proto::OUR_FAULT) {
    files["reduced.spvasm"] = ReadableAssembly(words).value_or(files["reduced.spvasm"]);
  }
  AddEvidence(reproducer.reduced,
              {"reduced.emitted", "reduced.case", "reduced.amber", "reduced.txt"}, target, files);
  if (const Words* emitted = LastEmitted(reproducer.reduced)) {
    files["reduced.diff"] = EmittedDiff(words, *emitted, reproducer.reduced.symptom.verdict);
  }
  return files;
}

Files FindingFiles(const proto::Finding& finding, const Reproducer& reproducer,
                   const Target& target) {
  const Evidence& variant = reproducer.variant;
  Files files = ReducedFiles(reproducer, target);
  files["repro.sh"] = ReproScript();
  AddModule("original", variant.test.origin->words, files);
  AddModule("variant", variant.test.words, files);
  files["difference.diff"] =
      absl::StrCat("--- original.spvasm\n+++ variant.spvasm\n",
                   UnifiedText(Difference(files["original.spvasm"], files["variant.spvasm"])));
  AddSteps(reproducer, files);
  AddEvidence(variant, {"emitted", "inputs.case", "case.amber", "output.txt"}, target, files);
  if (const std::optional<Outcome> expected =
          variant.symptom.input ? ExpectedOf(variant, target) : std::nullopt) {
    AddPictures(variant.test.expectation->inputs()[*variant.symptom.input], *expected,
                variant.judgement.actual, files);
  }
  AddIssue(finding, reproducer.reduced, target, files);
  return files;
}

}  // namespace morph::campaign
