#include "campaign/report/finding_files.h"

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "campaign/oracles/result.h"
#include "campaign/report/words.h"
#include "campaign/text.h"
#include "core/engine/replayer.h"
#include "core/engine/sequence_file.h"
#include "core/io/facts_file.h"
#include "core/io/json.h"
#include "core/io/line_diff.h"
#include "core/io/module_file.h"
#include "core/ir/assembly.h"
#include "execution/amber/writer.h"
#include "execution/inputs/generator.h"
#include "execution/interpreter/interpreter.h"
#include "execution/picture.h"
#include "execution/stored_case.h"
#include "execution/summary.h"
#include "google/protobuf/text_format.h"
#include "reducer/readable_assembly.h"

namespace morph::campaign {
namespace {

constexpr size_t kLongestListing = 20'000;

void AddModule(const std::string& stem, const Words& words, Files& files) {
  files[stem + ".spv"] = ModuleBytes(words);
  const absl::StatusOr<std::string> text = Disassemble(words);
  files[stem + ".spvasm"] = text.ok() ? *text : absl::StrCat("; ", text.status().message(), "\n");
}

// What each stage passed on. The last such module is STEM.spv, and an earlier one STEM.N.spv.
const Words* AddEmitted(const std::string& stem, const Judgement& judgement, Files& files) {
  const Words* last = nullptr;
  for (size_t stage = judgement.outputs.size(); stage > 0; --stage) {
    const Words& module = judgement.outputs[stage - 1].module;
    if (module.empty()) continue;
    AddModule(last == nullptr ? stem : absl::StrCat(stem, ".", stage), module, files);
    if (last == nullptr) last = &module;
  }
  return last;
}

std::string StepsInWords(const Recording& steps) {
  constexpr size_t kLongestMessage = 200;
  google::protobuf::TextFormat::Printer printer;
  printer.SetSingleLineMode(true);
  printer.SetUseShortRepeatedPrimitives(true);
  const proto::TransformationSequence sequence = ToSequence(steps);
  std::string text;
  for (int i = 0; i < sequence.transformation_size(); ++i) {
    const Step& step = *Unwrap(sequence.transformation(i));
    std::string fields;
    printer.PrintToString(step, &fields);
    if (fields.size() > kLongestMessage) fields = fields.substr(0, kLongestMessage) + "...";
    absl::StrAppendFormat(&text, "%d. %s: %s\n   %s\n", i + 1, Kind::Of(step)->name(),
                          Kind::Of(step)->summary(), fields);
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

// Nothing unless the interpreter finishes.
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

// Why values of the target's output are undefined. Empty if none is.
std::string UndefinedCauses(const TestCase& emitted, const Evidence& evidence,
                            const Target& target) {
  if (CountOutputs(emitted, evidence.judgement.actual).undefined == 0) return "";
  const Outcome explained =
      Interpreter({.freedoms = target.profile().freedoms, .explains = true}).Run(emitted);
  return HasFinished(explained) ? DescribeCauses(emitted, explained) : "";
}

// The names of one reproducer's files.
struct Names {
  std::string emitted, inputs, script, output;
};

void AddEvidence(const Evidence& evidence, const Names& names, const Target& target, Files& files) {
  files[names.output] = evidence.symptom.details + "\n";
  const Words* emitted = AddEmitted(names.emitted, evidence.judgement, files);
  if (!evidence.symptom.input) return;
  const TestCase& test_case = evidence.test.expectation->inputs()[*evidence.symptom.input];
  files[names.inputs] = SerializeCase(test_case);
  if (evidence.symptom.verdict == proto::INVALID_OUTPUT) emitted = nullptr;
  if (emitted != nullptr && evidence.symptom.output) {
    files[names.output] += UndefinedCauses(WithModule(test_case, *emitted), evidence, target);
  }
  const std::optional<Outcome> expected = ExpectedOf(evidence, target);
  // It holds the module that goes wrong when run.
  const absl::StatusOr<std::string> script =
      amber::WriteScript(WithModule(test_case, emitted != nullptr ? *emitted : evidence.test.words),
                         expected ? &*expected : nullptr);
  if (script.ok()) files[names.script] = *script;
}

std::string ReproScript() {
  return absl::StrFormat(R"sh(#!/bin/sh
# Exits with 0 while the fault is there, with 1 once it is gone, and with 2 if it cannot tell.
# Give it a module to judge that one instead, as a reducer's interestingness test does.
# Pass --target=T to try another build. SPIRV_MORPH_CAMPAIGN may name the program to run.
found_by=%s
[ -x "$found_by" ] || found_by=spirv-morph-campaign
exec "${SPIRV_MORPH_CAMPAIGN:-$found_by}" --reproduce="$(dirname -- "$0")" "$@"
)sh",
                         ShellWord(std::filesystem::read_symlink(kThisProgram).string()));
}

std::string IssueText(const proto::Finding& finding, const Reproducer& reproducer,
                      const Target& target, Files& files) {
  const Evidence& reduced = reproducer.reduced;
  const std::string commands = absl::StrJoin(
      target.PlainCommands(reduced.test.words, reduced.flags, reduced.test.validator).commands,
      "\n");
  std::string text = absl::StrCat(
      "### ", NameOf(finding.verdict()), "\n\n", MarkdownBlock(finding.message()), "\n",
      Explanation(finding.standing()), "\n\n#### Version\n\n",
      MarkdownBlock(absl::StrCat(finding.target().name(), "\n", finding.target().version())),
      "\n#### To reproduce\n\n", MarkdownBlock(commands, "sh"), "\n#### What happens\n\n",
      MarkdownBlock(files["reduced.txt"]));
  if (finding.is_flaky()) text += "\nIt happens on only some runs.\n";
  if (files["reduced.spvasm"].size() < kLongestListing) {
    absl::StrAppend(&text, "\n#### reduced.spvasm\n\n", MarkdownBlock(files["reduced.spvasm"]));
  }
  if (finding.steps() != 0 && finding.generators().empty() &&
      files["difference.diff"].size() < kLongestListing) {
    absl::StrAppend(&text, "\n#### How it was found: from original.spv to variant.spv\n\n",
                    MarkdownBlock(files["difference.diff"], "diff"), "\n",
                    MarkdownBlock(files["steps.txt"]));
  }
  return absl::StrCat(text, "\nFound by spirv-morph ", kToolVersion, ".\n");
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
  files["issue.md"] = IssueText(finding, reproducer, target, files);
  return files;
}

}  // namespace morph::campaign
