#include "campaign/report/page.h"

#include <algorithm>
#include <filesystem>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "campaign/report/counts.h"
#include "campaign/report/junit.h"
#include "campaign/report/page_assets.h"
#include "campaign/report/page_rows.h"
#include "campaign/report/page_tables.h"
#include "campaign/report/page_timeline.h"
#include "campaign/text.h"
#include "core/io/files.h"

namespace morph::campaign {
namespace {

// The policy lets only our own script run, whatever a target has printed.
std::string Head() {
  return absl::StrCat(R"(<!doctype html>
<html lang="en"><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src 'sha256-)",
                      kPageScriptHash, R"('">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>spirv-morph campaign</title>
<style>
)",
                      kPageStyle, "</style>\n<h1>spirv-morph campaign</h1>\n");
}

std::string Overview(const proto::Summary& summary) {
  const auto fixed =
      std::ranges::count(summary.known(), proto::Recheck::FIXED, &proto::KnownBug::state);
  const std::string known =
      summary.known().empty()
          ? ""
          : absl::StrCat(", ", summary.known_size() - fixed, " known, ", fixed, " fixed");
  const std::string shards =
      summary.is_merge()
          ? absl::StrCat(", on ", summary.merged_size(), " of ", Counted(summary.shards(), "shard"))
          : "";
  std::string html = absl::StrFormat(
      "<p><b>%s</b>%s and %d set apart, from %s in %s%s. <small>Seed %d, spirv-morph "
      "%s.</small></p>\n",
      Counted(summary.findings_size(), known.empty() ? "finding" : "new finding"), known,
      summary.set_apart_size(), DescribeTests(summary), DescribeSeconds(summary.seconds()), shards,
      summary.seed(), Html(summary.tool_version()));
  for (const std::string& caveat : Caveats(summary)) {
    absl::StrAppend(&html, "<p class=warning><b>Warning:</b> ", Html(caveat), ".</p>\n");
  }
  return html;
}

}  // namespace

absl::Status WriteReport(const std::filesystem::path& folder, const proto::Summary& summary) {
  const Timeline timeline(summary);
  return WriteFiles(
      {{folder / "report.html",
        absl::StrCat(Head(), Overview(summary), TargetsTable(summary), timeline.Chart(),
                     FindingLists(folder, summary, timeline), NotJudged(summary),
                     YieldTables(summary), "<script>", kPageScript, "</script>\n</html>\n")},
       {folder / "junit.xml", JunitXml(summary)}});
}

}  // namespace morph::campaign
