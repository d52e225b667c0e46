#include "campaign/report/issue.h"

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "campaign/report/disassembly.h"
#include "campaign/report/evidence.h"
#include "campaign/report/excerpt.h"
#include "campaign/report/reproduction.h"
#include "campaign/report/values.h"
#include "campaign/report/words.h"
#include "campaign/text.h"
#include "core/engine/sequence_file.h"
#include "execution/inputs/generator.h"
#include "execution/reference.h"

namespace morph::campaign {
namespace {

constexpr size_t kLongestCommands = 40'000, kLongestCode = 8'000, kLongestOutput = 4'000,
                 kLongestLine = 400;

// Within a line of Markdown. If it could be taken for markup or a mention, it becomes a code span.
std::string MarkdownText(std::string_view text) {
  std::string line = absl::StrReplaceAll(Clipped(text, kLongestLine), {{"\n", " "}});
  if (line.find_first_of("\\`*_[]<>&~|$@#") == std::string::npos && !absl::StrContains(line, "://"))
    return line;
  std::string ticks = "`";
  while (absl::StrContains(line, ticks)) ticks += '`';
  const std::string_view space = ticks.size() > 1 ? " " : "";
  return absl::StrCat(ticks, space, line, space, ticks);
}

std::string Section(std::string_view heading, std::string_view text, size_t longest,
                    std::string_view language = "") {
  if (text.empty()) return "";
  return absl::StrCat("\n## ", heading, "\n\n", MarkdownBlock(Clipped(text, longest), language));
}

std::string Opening(const proto::Finding& finding, const Evidence& reduced) {
  std::string text = absl::StrCat("# ", MarkdownText(TitleOf(finding)), "\n\n");
  if (finding.standing() != proto::CONFIRMED)
    return absl::StrCat(text, Explanation(finding.standing()), "\n");
  absl::StrAppend(&text, "The stage at fault is ", MarkdownText(CulpritOf(finding)),
                  ". The module is valid");
  if (finding.verdict() != proto::WRONG_RESULT) return text + ".\n";
  return absl::StrCat(
      text,
      ", and has no undefined behaviour on these inputs. The expected values are those of a "
      "reference interpreter",
      reduced.judgement.outputs.empty() || reduced.judgement.outputs.back().outcomes.empty()
          ? ", which also ran the emitted code.\n"
          : ".\n");
}

// What the target printed, without the frames of our own process that a stack has.
std::string WithoutOurFrames(std::string_view details) {
  std::vector<std::string_view> lines = absl::StrSplit(details, '\n');
  std::erase_if(lines, [](std::string_view line) { return line.starts_with("/proc/self/exe("); });
  return absl::StrJoin(lines, "\n");
}

// Of a module that goes wrong when it runs, or that leads to one that does.
std::string CodeOf(const Disassembly& code, const Words& words, const Evidence& reduced,
                   bool is_run) {
  if (const std::optional<WrongOutput>& output = reduced.symptom.output) {
    const TestCase test_case = WithModule(CaseThatRan(reduced), words);
    return Excerpt(code, WritersOf(*output, test_case, code.module()),
                   is_run ? "writes the wrong value" : "writes that value");
  }
  // The interpreter names the instruction at which it stopped before any other.
  std::vector<Inst> roots;
  const std::string& details = reduced.symptom.details;
  const size_t place = details.find(", at %");
  for (Id id :
       is_run&& place != std::string::npos ? IdsIn(details.substr(place)) : std::vector<Id>()) {
    if (roots.empty() && code.module().def(id).function()) roots.push_back(code.module().def(id));
  }
  return Excerpt(code, roots, "goes wrong here");
}

// What happens, on which inputs, and in which code.
std::vector<std::string> FaultSections(const Evidence& reduced, const Target& target) {
  const Symptom& symptom = reduced.symptom;
  const Words* emitted = LastEmitted(reduced);
  const bool is_invalid = symptom.verdict == proto::INVALID_OUTPUT;
  const bool is_wrong = symptom.verdict == proto::WRONG_RESULT && symptom.input;
  std::optional<Disassembly> given, made;
  if (auto code = Disassembly::Of(reduced.test.words); symptom.input && code.ok())
    given = *std::move(code);
  if (is_wrong && emitted != nullptr) {
    if (auto code = Disassembly::Of(*emitted); code.ok()) made = *std::move(code);
  }

  std::string happens = WithoutOurFrames(symptom.details), inputs;
  if (made) happens = made->WithNames(happens);
  if (given) {
    TestCase test_case = WithModule(CaseThatRan(reduced), reduced.test.words);
    if (made) test_case = WithSharedSpecialization(test_case, *emitted).value_or(test_case);
    inputs = DescribeInputs(test_case, *given);
    if (HasWrongValues(reduced)) {
      happens = DescribeWrongValues(test_case, *given, reduced.judgement.expected,
                                    reduced.judgement.actual);
      if (made) happens += made->WithNames(UndefinedCauses(reduced, target));
    }
  }
  std::vector<std::string> sections = {Section("What happens", happens, kLongestOutput),
                                       Section("Inputs", inputs, kLongestOutput)};
  if (is_wrong && given) {
    sections.push_back(Section("The module's code",
                               CodeOf(*given, reduced.test.words, reduced, !made), kLongestCode));
  }
  for (size_t stage = 0; stage < reduced.judgement.outputs.size(); ++stage) {
    const StageOutput& output = reduced.judgement.outputs[stage];
    const std::string heading = "Output of " + MarkdownText(target.stages()[stage]->label());
    if (output.text) {
      const bool is_language = std::ranges::all_of(output.text->extension, absl::ascii_isalnum);
      sections.push_back(Section(heading, output.text->bytes, kLongestCode,
                                 is_language ? output.text->extension : ""));
    } else if (&output.module == emitted && (made || is_invalid)) {
      sections.push_back(Section(heading,
                                 made ? CodeOf(*made, *emitted, reduced, true)
                                      : ExcerptOfInvalid(*emitted, symptom.details),
                                 kLongestCode));
    }
  }
  return sections;
}

std::string Instructions(const Reproduction& reproduction, Files& files) {
  const std::string& commands = reproduction.commands;
  const std::string block = MarkdownBlock(commands, "sh");
  const bool fits = block.size() <= kLongestCommands && Printable(commands) == commands;
  if (!fits) files["issue.sh"] = commands;
  std::string text =
      absl::StrCat("\n## To reproduce\n\n",
                   fits ? "Paste this into a shell, in an empty folder."
                        : "**The commands do not fit here, so attach `issue.sh`.** Run `sh "
                          "issue.sh` in an empty folder.",
                   reproduction.is_conclusive ? " It fails while the fault is there.\n" : "\n");
  if (!reproduction.notes.empty())
    absl::StrAppend(&text, "\n- ", absl::StrJoin(reproduction.notes, "\n- "), "\n");
  return fits ? absl::StrCat(text, "\n", block) : text;
}

}  // namespace

void AddIssue(const proto::Finding& finding, const Evidence& reduced, const Target& target,
              Files& files) {
  const Reproduction reproduction = ReproductionOf(finding, reduced, target);
  std::string start = Opening(finding, reduced), end = Instructions(reproduction, files);
  const std::string versions =
      Section("Versions",
              absl::StrCat("target    ", finding.target().name(), "\nversion   ",
                           finding.target().version(), "\nfound by  spirv-morph ", kToolVersion,
                           ", as ", finding.id()),
              kLongestOutput);
  // The commands come first, and then whatever else has room.
  const auto add = [&](const std::string& section, std::string& part) {
    if (start.size() + end.size() + versions.size() + section.size() <= kLongestIssue)
      part += section;
  };
  for (const std::string& section : FaultSections(reduced, target)) add(section, start);
  if (!reproduction.shows_module || files.contains("issue.sh")) {
    add(Section("The module", files["reduced.spvasm"], kLongestCode), end);
  }
  if (!finding.is_reduced() && finding.steps() != 0 && finding.generators().empty()) {
    add(Section("What was changed in the original shader", files["difference.diff"], kLongestCode,
                "diff"),
        end);
  }
  files["issue.md"] = absl::StrCat(start, end, versions);
}

}  // namespace morph::campaign
