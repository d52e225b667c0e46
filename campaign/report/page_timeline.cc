#include "campaign/report/page_timeline.h"

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/time/time.h"
#include "campaign/report/words.h"
#include "campaign/text.h"

namespace morph::campaign {

std::string DescribeSeconds(double seconds) {
  return seconds < 1 ? "0s"
                     : absl::FormatDuration(absl::Trunc(absl::Seconds(seconds), absl::Seconds(1)));
}

Timeline::Timeline(const proto::Summary& summary)
    : summary_(summary),
      has_times_(!summary.found_at().empty() &&
                 std::ranges::all_of(summary.findings(), [&](const proto::Finding& finding) {
                   return summary.found_at().contains(finding.id());
                 })) {}

double Timeline::MomentOf(const proto::Finding& finding) const {
  if (!has_times_) return static_cast<double>(finding.variant_number());
  const auto found = summary_.found_at().find(finding.id());
  return found == summary_.found_at().end() ? -1 : found->second;
}

std::string Timeline::Describe(double moment) const {
  if (moment < 0) return "";
  return has_times_ ? DescribeSeconds(moment) : absl::StrFormat("test %.0f", moment);
}

std::string Timeline::Chart() const {
  if (summary_.findings().empty()) return "";
  std::vector<const proto::Finding*> findings;
  for (const proto::Finding& finding : summary_.findings()) findings.push_back(&finding);
  std::ranges::stable_sort(findings, {}, [&](const auto* finding) { return MomentOf(*finding); });
  // The shards share the numbers out.
  const double stride = summary_.is_merge() ? 1 : std::max(summary_.shards(), 1U);
  const double end = std::max({has_times_ ? summary_.seconds() : stride * summary_.variants(),
                               MomentOf(*findings.back()), 1.0});
  std::string path = "M0 100", dots;
  for (size_t i = 0; i < findings.size(); ++i) {
    const proto::Finding& finding = *findings[i];
    const double x = 100 * MomentOf(finding) / end;
    const double y = 100 - 100 * static_cast<double>(i + 1) / static_cast<double>(findings.size());
    absl::StrAppendFormat(&path, "H%.2fV%.2f", x, y);
    absl::StrAppendFormat(
        &dots,
        R"(<a class=%s href="#%s" title="%s" tabindex=-1 style="left:%.2f%%;top:%.2f%%"></a>)",
        proto::Failure_Name(finding.verdict()), Html(finding.id()), Html(TitleOf(finding)), x, y);
  }
  return absl::StrFormat(
      "<figure id=timeline><figcaption>Findings over time</figcaption>\n<div "
      "class=plot><small>%d</small>"
      R"(<svg viewBox="0 0 100 100" preserveAspectRatio=none aria-hidden=true><path d="%sH100"/></svg>)"
      "%s</div>\n<div "
      "class=axis><small>%s</small><small>%s</small><small>%s</small></div></figure>\n",
      findings.size(), path, dots, Describe(0), Describe(end / 2), Describe(end));
}

}  // namespace morph::campaign
