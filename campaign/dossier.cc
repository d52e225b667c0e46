#include "campaign/dossier.h"

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "campaign/folder.h"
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
#include "execution/picture.h"
#include "execution/stored_case.h"
#include "google/protobuf/text_format.h"

namespace morph::campaign {
namespace {

using Files = std::map<std::string, std::string>;

void AddModule(const std::string& stem, absl::Span<const uint32_t> words, Files& files) {
  files[stem + ".spv"] = ModuleBytes(words);
  const absl::StatusOr<std::string> text = Disassemble(words);
  files[stem + ".spvasm"] = text.ok() ? *text : absl::StrCat("; ", text.status().message(), "\n");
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

void AddSteps(const proto::Finding& finding, const Evidence& evidence, Files& files) {
  const Subject& subject = evidence.judge.subject;
  proto::Provenance provenance;
  provenance.set_seed(finding.seed());
  provenance.set_input_checksum(ModuleChecksum(subject.words()));
  provenance.set_first_overflow_id(evidence.first_overflow_id);
  *provenance.mutable_fact() = subject.facts().fact();
  files["variant.transformations"] = SerializeSequence(evidence.steps, provenance);
  files["steps.txt"] = StepsInWords(evidence.steps);
  if (subject.facts().fact().empty()) return;
  files["original.facts"] = ToJson(subject.facts());
  files["variant.facts"] = ToJson(UniformFactsOf(subject.facts().fact()));
}

void AddPictures(const Reference& reference, const Outcome& actual, Files& files) {
  const std::optional<uint32_t> picture = PictureOf(*reference.test_case);
  if (!picture || !reference.is_defined()) return;
  const auto add = [&](const std::string& name, const absl::StatusOr<std::string>& png) {
    if (png.ok()) files[name] = *png;
  };
  const Resource& image = reference.test_case->resources[*picture];
  const Output& expected = reference.outcome.outputs[*picture];
  add("expected.png", EncodePng(image, expected));
  if (actual.outputs.empty()) return;
  add("actual.png", EncodePng(image, actual.outputs[*picture]));
  add("difference.png", EncodeDifferencePng(image, expected, actual.outputs[*picture]));
}

void AddCase(const proto::Finding& finding, const Evidence& evidence, Files& files) {
  const bool is_driver = evidence.judge.compiler.product() == Compiler::Product::kResult;
  if (!is_driver && finding.verdict() != proto::WRONG_RESULT) return;
  // The interpreter may not be given a variant that we have made invalid.
  const Reference reference = finding.standing() == proto::OUR_FAULT
                                  ? evidence.judge.subject.reference()
                                  : evidence.judge.ReferenceFor(evidence.variant);
  files["inputs.case"] = SerializeCase(*reference.test_case);
  AddPictures(reference, evidence.response.outcome, files);
  // It holds the module that goes wrong when run.
  const bool is_emitted = !evidence.response.emitted.empty();
  const absl::StatusOr<std::string> script = amber::WriteScript(
      WithModule(*reference.test_case, is_emitted ? evidence.response.emitted : evidence.variant),
      reference.is_defined() ? &reference.outcome : nullptr);
  if (script.ok()) files["case.amber"] = *script;
}

std::string ReproScript() {
  return absl::StrFormat(R"sh(#!/bin/sh
# Exits with 0 while the fault is there, with 1 once it is gone, and with 2 if it cannot tell.
# Pass --target=T to try another build. SPIRV_MORPH_CAMPAIGN may name the program to run.
found_by=%s
[ -x "$found_by" ] || found_by=spirv-morph-campaign
exec "${SPIRV_MORPH_CAMPAIGN:-$found_by}" --reproduce="$(dirname -- "$0")" "$@"
)sh",
                         ShellWord(std::filesystem::read_symlink(kThisProgram).string()));
}

std::string IssueText(const proto::Finding& finding, const Evidence& evidence, Files& files) {
  constexpr size_t kLongestDifference = 20'000;
  const Judge& judge = evidence.judge;
  std::string text = absl::StrCat(
      "### ", NameOf(finding.verdict()), "\n\n", MarkdownBlock(finding.message()), "\n",
      Explanation(finding.standing()), "\n\n#### Version\n\n",
      MarkdownBlock(absl::StrCat(finding.target().name(), "\n", finding.target().version())),
      "\n#### To reproduce\n\n",
      MarkdownBlock(judge.compiler.PlainCommand(judge.flags, judge.subject.target().env), "sh"),
      "\n#### What happens\n\n", MarkdownBlock(evidence.details));
  if (finding.steps() != 0 && files["difference.diff"].size() < kLongestDifference) {
    absl::StrAppend(&text, "\n#### From original.spv to variant.spv\n\n",
                    MarkdownBlock(files["difference.diff"], "diff"), "\n",
                    MarkdownBlock(files["steps.txt"]));
  }
  return absl::StrCat(text, "\nFound by spirv-morph ", kToolVersion, ".\n");
}

}  // namespace

Dossier MakeDossier(const proto::Finding& finding, const Evidence& evidence) {
  Files files = {{"finding.json", ToFullJson(finding)},
                 {"output.txt", evidence.details + "\n"},
                 {"repro.sh", ReproScript()}};
  AddModule("original", evidence.judge.subject.words(), files);
  AddModule("variant", evidence.variant, files);
  if (!evidence.response.emitted.empty()) AddModule("emitted", evidence.response.emitted, files);
  files["difference.diff"] =
      absl::StrCat("--- original.spvasm\n+++ variant.spvasm\n",
                   UnifiedText(Difference(files["original.spvasm"], files["variant.spvasm"])));
  AddSteps(finding, evidence, files);
  AddCase(finding, evidence, files);
  files["issue.md"] = IssueText(finding, evidence, files);
  return {finding, files};
}

}  // namespace morph::campaign
