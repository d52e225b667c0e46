#include "campaign/report/page_rows.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "campaign/report/builds.h"
#include "campaign/report/page_details.h"
#include "campaign/report/words.h"
#include "campaign/text.h"

namespace morph::campaign {
namespace {

using State = proto::Recheck::State;

constexpr std::string_view kColumns =
    "<div class=head><button value=verdict>Verdict</button><button value=title>Finding</button>"
    "<button value=stage>Stage</button><button value=targets>Targets</button><button "
    "value=status>Status</button>"
    "<button value=seen>Seen</button><button value=found>Found</button></div>\n";

// One of the filters' menus, with how many rows each choice leaves.
class Menu {
 public:
  void Count(const std::string& value, std::string_view label) {
    auto& [own_label, rows] = choices_[value];
    own_label = label;
    ++rows;
  }

  std::string Select(std::string_view name) const {
    std::string html =
        absl::StrFormat(R"(<select name=%1$s aria-label=%1$s><option value="">Any %1$s)", name);
    for (const auto& [value, choice] : choices_) {
      absl::StrAppendFormat(&html, R"(<option value="%s">%s (%d))", Html(value), Html(choice.first),
                            choice.second);
    }
    return html + "</select>\n";
  }

 private:
  std::map<std::string, std::pair<std::string, int>> choices_;
};

int RankOf(const proto::Finding& finding) {
  return static_cast<int>(std::ranges::find(kVerdicts, finding.verdict()) - kVerdicts.begin());
}

struct Row {
  const proto::Finding& finding;
  std::string id;
  std::string status;
  std::vector<State> builds;
  uint32_t occurrences;
  double moment;
  std::string details;
};

class Lists {
 public:
  Lists(const std::filesystem::path& folder, const proto::Summary& summary,
        const Timeline& timeline)
      : folder_(folder), summary_(summary), timeline_(timeline), names_(ShortNames(summary)) {}

  std::string Write() && {
    std::string bugs = RowsOf(proto::CONFIRMED);
    for (const proto::KnownBug& bug : summary_.known()) bugs += RowOf(bug);
    std::string html = List(proto::CONFIRMED, "", bugs);
    for (const auto& [standing, heading] : {std::pair{proto::OUR_FAULT, "faults of spirv-morph"},
                                            {proto::HELPER_FAILS, "faults of helpers"},
                                            {proto::ORIGINAL_FAILS, "originals that already fail"},
                                            {proto::UNCONFIRMED, "unconfirmed"}}) {
      html += List(
          standing,
          absl::StrCat("<h2>Set apart: ", heading, "</h2>\n<p>", Explanation(standing), "</p>\n"),
          RowsOf(standing));
    }
    if (html.empty()) return html;
    return absl::StrCat("<h2>Findings</h2>\n<form id=filters hidden>", verdicts_.Select("verdict"),
                        targets_.Select("target"), stages_.Select("stage"),
                        statuses_.Select("status"),
                        "<input type=search name=text placeholder=Search "
                        "aria-label=search><output></output></form>\n",
                        html);
  }

 private:
  static std::string List(proto::Standing standing, std::string_view opening,
                          std::string_view rows) {
    if (rows.empty()) return "";
    return absl::StrCat("<section class=list id=", proto::Standing_Name(standing), ">", opening,
                        kColumns, rows, "</section>\n");
  }

  std::string RowsOf(proto::Standing standing) {
    const bool is_confirmed = standing == proto::CONFIRMED;
    std::vector<const proto::Finding*> findings;
    for (const proto::Finding& finding :
         is_confirmed ? summary_.findings() : summary_.set_apart()) {
      if (finding.standing() == standing) findings.push_back(&finding);
    }
    std::ranges::stable_sort(findings, {}, [](const auto* finding) { return RankOf(*finding); });
    std::string html;
    for (const proto::Finding* finding : findings) {
      const bool is_fixed = finding->recheck().state() == proto::Recheck::FIXED;
      html += Markup({*finding, finding->id(),
                      !is_confirmed ? "set apart"
                      : is_fixed    ? "fixed"
                                    : "new",
                      BuildsOf(*finding, summary_), finding->occurrences(),
                      timeline_.MomentOf(*finding), FindingDetails(folder_, *finding)},
                     /*is_open=*/is_confirmed && findings.size() == 1);
    }
    return html;
  }

  std::string RowOf(const proto::KnownBug& bug) {
    const bool is_fixed = bug.state() == proto::Recheck::FIXED;
    return Markup({bug.finding(), "known-" + bug.finding().id(), is_fixed ? "fixed" : "known",
                   BuildsOf(bug, summary_), bug.occurrences(), -1, KnownBugDetails(bug)},
                  /*is_open=*/false);
  }

  std::string Markup(const Row& row, bool is_open) {
    const proto::Failure verdict = row.finding.verdict();
    const std::string rank = absl::StrCat(RankOf(row.finding)), stage = CulpritOf(row.finding),
                      title = Html(TitleOf(row.finding));
    verdicts_.Count(rank, NameOf(verdict));
    stages_.Count(stage, stage);
    statuses_.Count(row.status, row.status);
    std::vector<size_t> having;
    std::string builds;
    for (size_t i = 0; i < row.builds.size(); ++i) {
      if (row.builds[i] == proto::Recheck::STATE_UNKNOWN) continue;
      const bool has = row.builds[i] == proto::Recheck::STILL_THERE,
                 lacks = row.builds[i] == proto::Recheck::FIXED;
      absl::StrAppendFormat(&builds, R"(<span class="build %s">%s%s</span>)",
                            has     ? "has"
                            : lacks ? "lacks"
                                    : "unsure",
                            lacks ? "not " : "", Html(names_[i]));
      if (!has) continue;
      having.push_back(i);
      targets_.Count(absl::StrCat(i), names_[i]);
    }
    // The script compares runs of digits, so the moment is a whole number.
    const std::string data = absl::StrFormat(
        R"(data-verdict=%s data-title="%s" data-stage="%s" data-targets="%s" data-status="%s" data-seen=%d data-found=%.0f)",
        rank, title, Html(stage), absl::StrJoin(having, " "), row.status, row.occurrences,
        1000 * (row.moment + 1));
    return absl::StrFormat(
        R"(<details class=finding id="%s" %s%s><summary><span class="verdict %s">%s</span><span class=title>%s</span>)"
        "<span>%s</span><span>%s</span><span class=status>%s</span><span "
        "class=seen>%d</span><span%s>%s</span></summary>\n"
        "<div class=body>%s</div></details>\n",
        Html(row.id), data, is_open ? " open" : "", proto::Failure_Name(verdict), NameOf(verdict),
        title, Html(stage), builds, row.status, row.occurrences,
        row.moment < 0 ? "" : " class=found", timeline_.Describe(row.moment), row.details);
  }

  const std::filesystem::path& folder_;
  const proto::Summary& summary_;
  const Timeline& timeline_;
  const std::vector<std::string> names_;
  Menu verdicts_, targets_, stages_, statuses_;
};

}  // namespace

std::string FindingLists(const std::filesystem::path& folder, const proto::Summary& summary,
                         const Timeline& timeline) {
  return Lists(folder, summary, timeline).Write();
}

}  // namespace morph::campaign
