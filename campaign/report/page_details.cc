#include "campaign/report/page_details.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "campaign/folder/layout.h"
#include "campaign/report/emitted_diff.h"
#include "campaign/report/words.h"
#include "campaign/text.h"
#include "core/io/files.h"
#include "core/io/module_file.h"

namespace morph::campaign {
namespace {

namespace fs = std::filesystem;

constexpr size_t kLongestCode = 12'000, kLongestOutput = 4'000;

// The browser drops a line feed that follows <pre>, so one is given for it to drop.
std::string Pane(std::string_view heading, std::string_view html) {
  return absl::StrCat("<div><h4>", Html(heading), "</h4><pre>\n", html, "</pre></div>");
}

std::string Pair(std::string_view left, std::string_view right) {
  return absl::StrCat("<div class=pair>", left, right, "</div>\n");
}

std::string Folded(std::string_view heading, std::string_view html) {
  return absl::StrCat("<details><summary>", heading, "</summary>", html, "</details>\n");
}

// The two sides of a unified diff, with blank lines to keep them level.
std::string SideBySide(std::string_view diff, std::string_view left_heading,
                       std::string_view right_heading) {
  const std::string text =
      Html(Clipped(diff.substr(std::min(diff.find("@@"), diff.size())), kLongestCode));
  std::string left, right;
  // How many more lines the left has.
  int lead = 0;
  for (std::string_view line : absl::StrSplit(text, '\n', absl::SkipEmpty())) {
    const std::string_view rest = line.substr(1);
    if (line[0] == '-') {
      absl::StrAppend(&left, "<del>", rest, "</del>\n");
      ++lead;
    } else if (line[0] == '+') {
      absl::StrAppend(&right, "<ins>", rest, "</ins>\n");
      --lead;
    } else if (!line.starts_with("@@ -1,")) {
      (lead < 0 ? left : right).append(std::abs(std::exchange(lead, 0)), '\n');
      for (std::string* side : {&left, &right})
        absl::StrAppend(side, line[0] == ' ' ? rest : "...", "\n");
    }
  }
  return Pair(Pane(left_heading, left), Pane(right_heading, right));
}

std::string Origins(const proto::Finding& finding) {
  const std::string name = Html(finding.modules().empty() ? "" : finding.modules(0));
  std::string html =
      name == kGeneratedProgram ? "In " + name : absl::StrCat("In <code>", name, "</code>");
  if (finding.modules_size() > 1)
    absl::StrAppend(&html, " and ", finding.modules_size() - 1, " more");
  const auto& flags = finding.is_reduced() ? finding.reduced_flags() : finding.flags();
  if (!flags.empty())
    absl::StrAppend(&html, ", with <code>", Html(absl::StrJoin(flags, " ")), "</code>");
  if (finding.steps() != 0 && finding.generators().empty()) {
    absl::StrAppendFormat(&html, ": %s of %d, %+d instructions%s", Counted(finding.steps(), "step"),
                          finding.steps_before_shrinking(), finding.added_instructions(),
                          finding.is_shrunk() ? "" : ", not fully shrunk");
  }
  absl::StrAppend(&html,
                  finding.is_reduced()
                      ? ". Reduced to " + Counted(finding.reduced_instructions(), "instruction")
                      : ". Not fully reduced",
                  finding.is_flaky() ? ". It shows on only some runs." : ".");
  return html;
}

std::string Versions(const proto::Finding& finding) {
  std::string html;
  for (const proto::CampaignTarget& target : finding.targets()) {
    absl::StrAppend(&html, "<br><small>On ", Html(target.name()), ": ", Html(target.version()),
                    "</small>");
  }
  for (const proto::Recheck& build : finding.builds()) {
    const std::string& name = build.target().name();
    if (std::ranges::count(finding.targets(), name, &proto::CampaignTarget::name) != 0) continue;
    absl::StrAppend(&html, "<br><small>Tried on ", Html(name), ", ", Html(build.target().version()),
                    ": ",
                    build.state() == proto::Recheck::FIXED         ? "it does not have this bug"
                    : build.state() == proto::Recheck::STILL_THERE ? "it has this bug too"
                                                                   : Html(Describe(build)),
                    "</small>");
  }
  if (!finding.has_recheck()) return html;
  return absl::StrCat(html, "<br><b>Rechecked</b> on ", Html(finding.recheck().target().version()),
                      ": ", Html(Describe(finding.recheck())));
}

// Reads what it shows from a finding's folder. Older folders lack some of the files.
class FolderView {
 public:
  FolderView(const fs::path& folder, const proto::Finding& finding)
      : finding_(finding), path_(folder / PlaceOf(finding)) {
    std::error_code error;
    for (fs::directory_iterator entry(path_, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
      const std::string name = entry->path().filename().string();
      names_.insert(name);
      if (name.starts_with("reduced.emitted.") && !name.ends_with(".spv") &&
          !name.ends_with(".spvasm"))
        sources_.insert(name);
    }
  }

  std::string Links() const {
    const std::string place = Html(PlaceOf(finding_).string());
    std::string html = absl::StrFormat(R"(<p class=links><a href="./%1$s/">%1$s</a>)", place);
    for (const char* name : {"issue.md", "repro.sh", "variant.spvasm", "reduced.spvasm"}) {
      if (names_.contains(name))
        absl::StrAppendFormat(&html, R"(<a href="./%1$s/%2$s">%2$s</a>)", place, name);
    }
    return html + "</p>\n";
  }

  std::string Symptom() const {
    const std::string text = Read(names_.contains("reduced.txt") ? "reduced.txt" : "output.txt");
    std::string html = absl::StrCat(
        "<pre>",
        Html(Clipped(text.empty() ? finding_.message() : absl::StripTrailingAsciiWhitespace(text),
                     kLongestOutput)),
        "</pre>\n");
    for (const char* picture : {"expected", "actual", "difference"}) {
      const std::string png = Read(absl::StrCat(picture, ".png"));
      if (png.empty()) continue;
      absl::StrAppendFormat(
          &html,
          R"(<figure><img alt=%1$s src="data:image/png;base64,%2$s"><figcaption>%1$s</figcaption></figure>)",
          picture, absl::Base64Escape(png));
    }
    return html;
  }

  // A translator's source says more than the module that a helper has made of it.
  std::string Code() const {
    const std::string diff = Diff();
    std::string modules =
        diff.empty() ? "" : SideBySide(diff, "reduced.spv", "reduced.emitted.spv");
    if (!diff.empty() && sources_.empty()) return modules;
    std::string panes = Assembly();
    for (const std::string& name : sources_) panes += PaneOf(name);
    if (sources_.empty()) return panes;
    return Pair(panes, "") +
           (diff.empty() ? "" : Folded("The last module of the pipeline", modules));
  }

  std::string Steps() const {
    if (finding_.steps() == 0 || !finding_.generators().empty()) return "";
    return Folded(
        "How the original was changed",
        SideBySide(Read("difference.diff"), "original.spv", "variant.spv") + PaneOf("steps.txt"));
  }

 private:
  std::string Read(const std::string& name) const {
    return names_.contains(name) ? ReadFile(path_ / name).value_or("") : "";
  }

  std::string PaneOf(const std::string& name) const {
    return names_.contains(name) ? Pane(name, Html(Clipped(Read(name), kLongestCode))) : "";
  }

  std::string Assembly() const {
    const std::string text = Clipped(Read("reduced.spvasm"), kLongestCode);
    std::string unindented;
    for (std::string_view line : absl::StrSplit(text, '\n', absl::SkipEmpty()))
      absl::StrAppend(&unindented, absl::StripLeadingAsciiWhitespace(line), "\n");
    return text.empty() ? "" : Pane("reduced.spv", Html(unindented));
  }

  std::string Diff() const {
    if (names_.contains("reduced.diff") || !names_.contains("reduced.emitted.spv"))
      return Read("reduced.diff");
    const absl::StatusOr<Words> reduced = ReadModuleFile(path_ / "reduced.spv"),
                                emitted = ReadModuleFile(path_ / "reduced.emitted.spv");
    return reduced.ok() && emitted.ok() ? EmittedDiff(*reduced, *emitted, finding_.verdict()) : "";
  }

  const proto::Finding& finding_;
  fs::path path_;
  std::set<std::string> names_;
  // The files that stages made of the reduced module, other than SPIR-V.
  std::set<std::string> sources_;
};

}  // namespace

std::string FindingDetails(const fs::path& folder, const proto::Finding& finding) {
  const FolderView view(folder, finding);
  return absl::StrCat("<p>", Origins(finding), Versions(finding), "</p>\n", view.Links(),
                      view.Symptom(), view.Code(), view.Steps());
}

std::string KnownBugDetails(const proto::KnownBug& bug) {
  return absl::StrCat("<p>", Html(Describe(bug)), " Its id is <code>", Html(bug.finding().id()),
                      "</code>.", Versions(bug.finding()), "</p>\n<pre>",
                      Html(bug.finding().message()), "</pre>\n");
}

}  // namespace morph::campaign
