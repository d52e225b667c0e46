#include "campaign/report/page_tables.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "campaign/report/builds.h"
#include "campaign/report/counts.h"
#include "campaign/report/words.h"
#include "campaign/text.h"
#include "generator/tally.h"

namespace morph::campaign {
namespace {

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
      absl::StrAppendFormat(&links, R"(<a href="#%1$s">%1$s</a> )", Html(finding.id()));
    }
    absl::StrAppendFormat(links.empty() ? &others_ : &fruitful_, "<tr><td>%s<td>%d<td>%s\n",
                          Html(name), count, links);
  }
  std::string Rows() const { return absl::StrCat(fruitful_, others_, "</table></details>\n"); }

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
  return "<details><summary>Passes</summary>\n<table class=\"counts yield\" "
         "id=passes><tr><th>Pass<th>Variants<th>Led to\n" +
         table.Rows();
}

std::string Generators(const proto::Summary& summary) {
  if (summary.generators().empty()) return "";
  YieldTable table(summary, &proto::Finding::generators);
  std::string html = "<details><summary>Generators</summary>\n";
  for (const proto::GeneratorRecord& record : summary.generators()) {
    table.Add(record.name(), record.probes());
    if (record.aims() != 0)
      absl::StrAppend(&html, "<p>", Html(generator::DescribeAims(record)), "</p>\n");
  }
  return absl::StrCat(
      html, "<table class=\"counts yield\" id=generators><tr><th>Generator<th>Probes<th>Led to\n",
      table.Rows());
}

}  // namespace

std::string TargetsTable(const proto::Summary& summary) {
  std::vector<std::map<proto::Failure, int>> findings(summary.targets_size());
  for (const proto::Finding& finding : summary.findings()) {
    const std::vector<proto::Recheck::State> builds = BuildsOf(finding, summary);
    for (size_t i = 0; i < builds.size(); ++i)
      findings[i][finding.verdict()] += builds[i] == proto::Recheck::STILL_THERE;
  }
  const std::vector<std::string> names = ShortNames(summary);
  std::string html =
      "<table class=counts "
      "id=targets><tr><th>Target<th>Tests<th>Compiled<th>Run<th>Judged<th>Share judged";
  for (proto::Failure verdict : kVerdicts) absl::StrAppend(&html, "<th>", NameOf(verdict));
  for (int i = 0; i < summary.targets_size(); ++i) {
    const proto::Summary::TargetRecord& record = summary.targets(i);
    const std::string name = Html(record.target().name()), short_name = Html(names[i]);
    // Rounded down, so that 100% means all.
    const uint64_t percent =
        uint64_t{100} * record.judged() / std::max({summary.variants(), record.judged(), 1U});
    absl::StrAppendFormat(
        &html, "\n<tr><td><b>%s</b>%s<br><small>%s</small><td>%d<td>%d<td>%d<td>%d", short_name,
        short_name == name ? "" : absl::StrCat(" <code>", name, "</code>"),
        Html(record.target().version()), record.variants(), record.compiled(), record.run(),
        record.judged());
    absl::StrAppendFormat(
        &html, R"(<td><span class=share><span style="width:%1$d%%"></span></span>%1$d%%)", percent);
    for (proto::Failure verdict : kVerdicts) absl::StrAppend(&html, "<td>", findings[i][verdict]);
  }
  return html + "\n</table>\n";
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

std::string YieldTables(const proto::Summary& summary) {
  const std::string tables = Generators(summary) + Passes(summary);
  return tables.empty() ? "" : "<h2>What led to findings</h2>\n" + tables;
}

}  // namespace morph::campaign
