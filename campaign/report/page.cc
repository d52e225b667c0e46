#include "campaign/report/page.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/time/time.h"
#include "campaign/folder/layout.h"
#include "campaign/report/counts.h"
#include "campaign/report/words.h"
#include "campaign/text.h"
#include "core/io/files.h"
#include "core/io/line_diff.h"
#include "generator/tally.h"

namespace morph::campaign {
namespace {

namespace fs = std::filesystem;

constexpr std::array kVerdicts = {proto::WRONG_RESULT, proto::CRASH, proto::INVALID_OUTPUT,
                                  proto::HANG, proto::REJECTION};

constexpr std::string_view kHead = R"(<!doctype html>
<html lang="en"><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>spirv-morph campaign</title>
<style>
:root { color-scheme: light dark; --line: #8885; --faint: #8882 }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 76rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
table { border-collapse: collapse }
th, td { padding: .3rem .7rem; text-align: left; vertical-align: top }
.counts { display: block; overflow-x: auto }
.counts tr { border-bottom: 1px solid var(--line) }
.counts :is(th, td):not(:first-child) { text-align: right; white-space: nowrap }
small { opacity: .75 }
details { border: 1px solid var(--line); border-radius: 6px; margin: .5rem 0; padding: .5rem .8rem }
summary { cursor: pointer }
.verdict { border-radius: 4px; padding: .05rem .45rem; color: #fff; background: #5b6270; white-space: nowrap }
.WRONG_RESULT { background: #b3261e } .CRASH { background: #a04a00 } .INVALID_OUTPUT { background: #6a3fb5 }
pre, code, .diff { font: 12.5px/1.4 ui-monospace, monospace }
pre { background: var(--faint); padding: .6rem; white-space: pre-wrap; max-height: 22rem; overflow-y: auto }
.diff { width: 100%; table-layout: fixed; border: 1px solid var(--line) }
.diff td { padding: 0 .5rem } .diff th { background: var(--faint); padding: .1rem .5rem }
.added { background: #2ea04340 } .removed { background: #f8514940 }
figure { display: inline-block; margin: .5rem 1rem .5rem 0 }
img { width: 192px; image-rendering: pixelated; border: 1px solid var(--line) }
</style>
<h1>spirv-morph campaign</h1>
)";

std::string Cell(const std::vector<std::string_view>& lines, size_t row, std::string_view style) {
  if (row >= lines.size()) return "<td></td>";
  return absl::StrFormat(R"(<td class="%s">%s</td>)", style,
                         Html(absl::StripAsciiWhitespace(lines[row])));
}

std::string SideBySide(std::string_view before, std::string_view after) {
  constexpr int kMostRows = 400;
  std::string html;
  int rows = 0;
  for (const Hunk& hunk : Difference(before, after)) {
    absl::StrAppendFormat(&html, "<tr><th>original, line %d<th>variant, line %d\n",
                          hunk.first_before, hunk.first_after);
    for (auto line = hunk.lines.begin(); line != hunk.lines.end();) {
      std::vector<std::string_view> left, right;
      const bool is_same = line->mark == ' ';
      for (; line != hunk.lines.end() && (line->mark == ' ') == is_same; ++line) {
        if (line->mark != '+') left.push_back(line->text);
        if (line->mark != '-') right.push_back(line->text);
      }
      for (size_t row = 0; row < std::max(left.size(), right.size()); ++row) {
        if (++rows > kMostRows) return html + "<tr><th colspan=2>The rest is in difference.diff.\n";
        absl::StrAppend(&html, "<tr>", Cell(left, row, is_same ? "" : "removed"),
                        Cell(right, row, is_same ? "" : "added"), "\n");
      }
    }
  }
  return html;
}

std::string Builds(const proto::Finding& finding) {
  std::string html;
  for (const proto::CampaignTarget& target : finding.targets()) {
    absl::StrAppend(&html, "<small>On ", Html(target.name()), ": ", Html(target.version()),
                    "</small><br>");
  }
  if (!finding.has_recheck()) return html;
  return absl::StrCat(html, "<b>Rechecked</b> on ", Html(finding.recheck().target().version()),
                      ": ", Html(Describe(finding.recheck())), "<br>");
}

std::string Entry(const fs::path& folder, const proto::Finding& finding, bool is_open) {
  constexpr size_t kLongestText = 10'000;
  const auto read = [&](std::string_view name) {
    return ReadFile(folder / PlaceOf(finding) / name).value_or("");
  };
  const auto block = [&](std::string_view name) {
    return absl::StrCat("<pre>", Html(read(name).substr(0, kLongestText)), "</pre>\n");
  };
  std::string html = absl::StrFormat(
      R"(<details id="%s"%s><summary><span class="verdict %s">%s</span> %s <small>seen %s</small></summary>)"
      "\n<p>In <code>%s</code>",
      Html(finding.id()), is_open ? " open" : "", proto::Failure_Name(finding.verdict()),
      NameOf(finding.verdict()), Html(finding.message()), Counted(finding.occurrences(), "time"),
      Html(finding.modules().empty() ? "" : finding.modules(0)));
  if (finding.modules_size() > 1)
    absl::StrAppend(&html, " and ", finding.modules_size() - 1, " more");
  if (!finding.flags().empty()) {
    absl::StrAppend(&html, ", with <code>", Html(absl::StrJoin(finding.flags(), " ")), "</code>");
  }
  if (finding.steps() != 0) {
    absl::StrAppendFormat(&html, ": %s of %d, %+d instructions%s", Counted(finding.steps(), "step"),
                          finding.steps_before_shrinking(), finding.added_instructions(),
                          finding.is_shrunk() ? "" : ", not fully shrunk");
  }
  absl::StrAppend(&html, ".<br>", Builds(finding));
  const std::string reduced = read("reduced.spvasm");
  for (std::string_view name : {"", "issue.md", "repro.sh", "variant.spvasm", "reduced.spvasm"}) {
    if (name == "reduced.spvasm" && reduced.empty()) continue;
    absl::StrAppendFormat(&html, R"(<a href="./%s">%s</a> &nbsp;)",
                          Html((PlaceOf(finding) / name).string()),
                          name.empty() ? Html(PlaceOf(finding).string()) : name);
  }
  absl::StrAppend(&html, "</p>\n", block("output.txt"));
  for (std::string_view picture : {"expected", "actual", "difference"}) {
    const std::string png = read(absl::StrCat(picture, ".png"));
    if (png.empty()) continue;
    absl::StrAppendFormat(
        &html,
        R"(<figure><img alt="%s" src="data:image/png;base64,%s"><figcaption>%s</figcaption></figure>)",
        picture, absl::Base64Escape(png), picture);
  }
  if (finding.is_reduced()) {
    absl::StrAppend(&html, "<p>Reduced to ", Counted(finding.reduced_instructions(), "instruction"),
                    ":</p>\n", block("reduced.spvasm"));
  }
  if (finding.steps() != 0 && finding.generators().empty()) {
    absl::StrAppend(&html, "<table class=diff>\n",
                    SideBySide(read("original.spvasm"), read("variant.spvasm")), "</table>\n",
                    block("steps.txt"));
  }
  return html + "</details>\n";
}

std::string Overview(const proto::Summary& summary) {
  const std::string shards =
      summary.is_merge()
          ? absl::StrCat(", on ", summary.merged_size(), " of ", Counted(summary.shards(), "shard"))
          : "";
  std::string html = absl::StrFormat(
      "<p><b>%s</b> and %d set apart, from %s in %s%s. <small>Seed %d, spirv-morph "
      "%s.</small></p>\n"
      "<table class=counts id=targets><tr><th>Target<th>Tests<th>Compiled<th>Run<th>Judged",
      Counted(summary.findings_size(), "finding"), summary.set_apart_size(), DescribeTests(summary),
      absl::FormatDuration(absl::Trunc(absl::Seconds(summary.seconds()), absl::Seconds(1))), shards,
      summary.seed(), Html(summary.tool_version()));
  for (proto::Failure verdict : kVerdicts) absl::StrAppend(&html, "<th>", NameOf(verdict));
  for (const proto::Summary::TargetRecord& record : summary.targets()) {
    absl::StrAppendFormat(&html, "\n<tr><td>%s<br><small>%s</small><td>%d<td>%d<td>%d<td>%d",
                          Html(record.target().name()), Html(record.target().version()),
                          record.variants(), record.compiled(), record.run(), record.judged());
    for (proto::Failure verdict : kVerdicts) {
      absl::StrAppend(&html, "<td>",
                      std::ranges::count_if(summary.findings(), [&](const auto& finding) {
                        return finding.verdict() == verdict &&
                               std::ranges::count(finding.targets(), record.target().name(),
                                                  &proto::CampaignTarget::name) != 0;
                      }));
    }
  }
  html += "\n</table>\n";
  for (const std::string& caveat : Caveats(summary)) {
    absl::StrAppend(&html, "<p><b>Warning:</b> ", Html(caveat), ".</p>\n");
  }
  return html;
}

std::string NotJudged(const proto::Summary& summary) {
  std::string html;
  for (int i = 0; i < summary.targets_size(); ++i) {
    std::string items;
    for (const proto::Summary::Shortfall& shortfall : summary.targets(i).shortfalls()) {
      absl::StrAppend(&items, "<li>", Counted(shortfall.variants(), NounForTests(summary)), ": ",
                      Html(shortfall.reason()), "\n");
    }
    for (const proto::Summary::Original& original : summary.originals()) {
      if (i >= original.records_size() || original.records(i).shortfall().empty()) continue;
      absl::StrAppend(&items, "<li><code>", Html(original.name()),
                      "</code>: ", Html(original.records(i).shortfall()), "\n");
    }
    if (items.empty()) continue;
    absl::StrAppend(&html, "<h3>", Html(summary.targets(i).target().name()), "</h3>\n<ul>", items,
                    "</ul>\n");
  }
  if (html.empty()) return html;
  return absl::StrCat(
      "<section id=not-judged><h2>Not judged</h2>\n<p>These were not checked for wrong "
      "results.</p>\n",
      html, "</section>\n");
}

std::string Section(const fs::path& folder, const proto::Summary& summary, proto::Standing standing,
                    std::string_view title) {
  const bool is_confirmed = standing == proto::CONFIRMED;
  std::string html;
  for (const proto::Summary::TargetRecord& record : summary.targets()) {
    std::string entries;
    for (proto::Failure verdict : kVerdicts) {
      for (const proto::Finding& finding :
           is_confirmed ? summary.findings() : summary.set_apart()) {
        if (finding.standing() == standing && finding.verdict() == verdict &&
            finding.target().name() == record.target().name()) {
          entries += Entry(folder, finding, is_confirmed && summary.findings_size() == 1);
        }
      }
    }
    if (!entries.empty())
      absl::StrAppend(&html, "<h3>", Html(record.target().name()), "</h3>\n", entries);
  }
  if (html.empty()) return html;
  return absl::StrFormat("<section id=%s><h2>%s</h2>\n<p>%s</p>\n%s</section>\n",
                         proto::Standing_Name(standing), title, Explanation(standing), html);
}

// A row for a pass or a generator. Those that led to findings come first.
class YieldTable {
 public:
  using NamesOf =
      const google::protobuf::RepeatedPtrField<std::string>& (proto::Finding::*)() const;

  YieldTable(const proto::Summary& summary, NamesOf names) : summary_(summary), names_(names) {}

  void Add(const std::string& name, uint64_t count) {
    std::string links;
    for (const proto::Finding& finding : summary_.findings()) {
      if (std::ranges::count((finding.*names_)(), name) == 0) continue;
      absl::StrAppendFormat(&links, R"(<a href="#%1$s">%1$s</a><br>)", Html(finding.id()));
    }
    absl::StrAppendFormat(links.empty() ? &others_ : &fruitful_, "<tr><td>%s<td>%d<td>%s\n",
                          Html(name), count, links);
  }
  std::string Rows() const { return absl::StrCat(fruitful_, others_, "</table>\n"); }

 private:
  const proto::Summary& summary_;
  NamesOf names_;
  std::string fruitful_, others_;
};

std::string Passes(const proto::Summary& summary) {
  if (summary.passes().empty()) return "";
  YieldTable table(summary, &proto::Finding::passes);
  for (const proto::Summary::PassRecord& pass : summary.passes())
    table.Add(pass.name(), pass.variants());
  return "<h2>Passes</h2>\n<table class=counts id=passes><tr><th>Pass<th>Variants<th>Led to\n" +
         table.Rows();
}

std::string Generators(const proto::Summary& summary) {
  if (summary.generators().empty()) return "";
  YieldTable table(summary, &proto::Finding::generators);
  std::string html = "<h2>Generators</h2>\n";
  for (const proto::GeneratorRecord& record : summary.generators()) {
    table.Add(record.name(), record.probes());
    if (record.aims() != 0)
      absl::StrAppend(&html, "<p>", Html(generator::DescribeAims(record)), "</p>\n");
  }
  return absl::StrCat(html,
                      "<table class=counts id=generators><tr><th>Generator<th>Probes<th>Led to\n",
                      table.Rows());
}

}  // namespace

absl::Status WriteReport(const fs::path& folder, const proto::Summary& summary) {
  return WriteFiles(
      {{folder / "report.html",
        absl::StrCat(kHead, Overview(summary),
                     Section(folder, summary, proto::CONFIRMED, "Findings"),
                     Section(folder, summary, proto::OUR_FAULT, "Faults of spirv-morph"),
                     Section(folder, summary, proto::ORIGINAL_FAILS, "Originals that already fail"),
                     Section(folder, summary, proto::UNCONFIRMED, "Unconfirmed"),
                     NotJudged(summary), Generators(summary), Passes(summary), "</html>\n")}});
}

}  // namespace morph::campaign
